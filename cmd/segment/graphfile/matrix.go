package graphfile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"segmentd/solver/graph"
)

const banner = "MatrixMarket"

// matrixReader reads a Matrix Market file (Boisvert, Pozo and Remington 1996) line by line.
type matrixReader struct {
	dense, pattern, symmetric bool
	nodes, expected, seen     int
	// row and column are where a dense matrix's next value goes.
	row, column int
	arcs        []graph.Edge
}

func readMatrixMarket(text string) (*Network, error) {
	var m matrixReader
	read, number := m.readBanner, 0
	for line := range strings.Lines(text) {
		number++
		fields := strings.Fields(line)
		if len(fields) == 0 || m.expected != 0 && strings.HasPrefix(fields[0], "%") {
			continue
		}
		if err := read(fields); err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		if read = m.readEntry; m.nodes == 0 {
			read = m.readSize
		}
	}
	if m.nodes == 0 {
		return nil, errors.New("the file ends before the matrix's size")
	}
	if m.seen != m.expected {
		return nil, fmt.Errorf("the file has %d entries where its header says %d; is it truncated?", m.seen, m.expected)
	}
	names := make([]string, m.nodes)
	for i := range names {
		names[i] = strconv.Itoa(i + 1)
	}
	return newNetwork(names, m.arcs), nil
}

func (m *matrixReader) readBanner(fields []string) error {
	words := strings.Fields(strings.ToLower(strings.TrimLeft(strings.Join(fields, " "), "% ")))
	if len(words) < 5 || words[1] != "matrix" || !slices.Contains([]string{"coordinate", "array"}, words[2]) ||
		!slices.Contains([]string{"real", "double", "integer", "unsigned-integer", "pattern"}, words[3]) ||
		!slices.Contains([]string{"general", "symmetric"}, words[4]) {
		return fmt.Errorf("%.80q is no graph; it takes a real, integer or pattern matrix, general or symmetric", strings.Join(fields, " "))
	}
	m.dense, m.pattern, m.symmetric = words[2] == "array", words[3] == "pattern", words[4] == "symmetric"
	m.expected = -1
	return nil
}

func (m *matrixReader) readSize(fields []string) error {
	var size [3]int
	for i, field := range fields[:min(len(fields), len(size))] {
		size[i], _ = strconv.Atoi(field) // A word gives 0, which is refused below.
	}
	switch {
	case size[0] < 1 || size[2] < 0 || len(fields) != 3 && !m.dense:
		return fmt.Errorf("%.80q should give the rows, the columns and the number of entries", strings.Join(fields, " "))
	case size[0] != size[1]:
		return fmt.Errorf("the matrix is %d by %d; a graph's matrix is square", size[0], size[1])
	case size[0] > MaxNodes:
		return fmt.Errorf("%d nodes are over the limit of %d", size[0], MaxNodes)
	}
	m.nodes, m.expected = size[0], size[2]
	if m.dense && m.symmetric {
		m.expected = m.nodes * (m.nodes + 1) / 2
	} else if m.dense {
		m.expected = m.nodes * m.nodes
	}
	return nil
}

func (m *matrixReader) readEntry(fields []string) error {
	if m.dense {
		for _, field := range fields {
			if err := m.add(m.row, m.column, field); err != nil {
				return err
			}
			m.advance()
		}
		return nil
	}
	if m.pattern && len(fields) == 2 {
		fields = append(fields, "1")
	}
	if len(fields) != 3 {
		return fmt.Errorf("%.80q should be a row, a column and a weight", strings.Join(fields, " "))
	}
	var ends [2]int
	for i := range ends {
		if ends[i], _ = strconv.Atoi(canonicalName(fields[i])); ends[i] < 1 || ends[i] > m.nodes {
			return fmt.Errorf("the index %.40q is not from 1 to %d", fields[i], m.nodes)
		}
	}
	return m.add(ends[0]-1, ends[1]-1, fields[2])
}

// advance goes down a dense matrix's columns. A symmetric one stores its lower triangle.
func (m *matrixReader) advance() {
	if m.row++; m.row == m.nodes {
		m.row, m.column = 0, m.column+1
		if m.symmetric {
			m.row = m.column
		}
	}
}

func (m *matrixReader) add(row, column int, value string) error {
	if m.seen++; m.seen > m.expected {
		return fmt.Errorf("there are more entries than the %d in the header", m.expected)
	}
	weight, err := strconv.ParseFloat(value, 64)
	if err != nil {
		return fmt.Errorf("the weight %.40q is not a number", value)
	}
	if row == column || weight == 0 {
		return nil
	}
	m.arcs = append(m.arcs, graph.Edge{A: int32(row), B: int32(column), Weight: float32(weight)})
	return checkWeight(weight)
}
