package graphfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"segmentd/solver/graph"
)

var errNoEdges = errors.New("the file has no edges")

// edgeReader gathers an edge list, with its nodes numbered as they appear.
type edgeReader struct {
	columns
	weights weightReader
	numbers map[string]int32
	names   []string
	arcs    []graph.Edge
}

func readEdgeList(text string, hasHeader bool) (*Network, error) {
	t := newTable(text)
	head, err := t.head()
	if err != nil || len(head) == 0 {
		return nil, cmp.Or(err, errNoEdges)
	}
	layout, head, notes, err := findColumns(head, hasHeader)
	if err != nil {
		return nil, err
	}
	e := edgeReader{columns: layout, numbers: map[string]int32{}}
	for {
		var r row
		if len(head) > 0 {
			r, head = head[0], head[1:]
		} else if r, err = t.next(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if err := e.add(r); err != nil {
			return nil, fmt.Errorf("line %d: %w", r.line, err)
		}
	}
	if len(e.names) == 0 {
		return nil, errNoEdges
	}
	if t.hashLine != 0 && slices.ContainsFunc(e.names, func(name string) bool { return name[0] == '#' }) {
		return nil, fmt.Errorf("line %d starts with # as a comment does, but so do some nodes; put their names in quotes", t.hashLine)
	}
	network := newNetwork(e.sortNodes(), e.arcs)
	network.Notes = slices.Concat(notes, network.Notes, suspects(network.Names))
	return network, e.weights.check()
}

func (e *edgeReader) add(r row) (err error) {
	switch {
	case slices.Equal(r.cells, e.header): // Files were joined.
		return nil
	case len(r.cells) > e.count:
		return fmt.Errorf("it has %d columns where the first row has %d", len(r.cells), e.count)
	case r.cell(e.source) == "" || r.cell(e.target) == "":
		return fmt.Errorf("%.80q lacks a source or a target", strings.Join(r.cells, " "))
	case strings.Contains(r.cell(e.source), "\n") || strings.Contains(r.cell(e.target), "\n"):
		return errors.New("a quote is not closed")
	}
	weight := 1.0
	if e.weight >= 0 {
		if r.cell(e.weight) == "" {
			return errors.New("the weight is missing")
		}
		if weight, err = e.weights.read(r.cell(e.weight), r.line); err != nil {
			return err
		}
	}
	e.arcs = append(e.arcs, graph.Edge{A: e.node(r.cell(e.source)), B: e.node(r.cell(e.target)), Weight: float32(weight)})
	if len(e.names) > MaxNodes {
		return fmt.Errorf("there are more nodes than the limit of %d", MaxNodes)
	}
	return nil
}

func (e *edgeReader) node(name string) int32 {
	name = canonicalName(name)
	number, known := e.numbers[name]
	if !known {
		number = int32(len(e.names))
		e.numbers[name], e.names = number, append(e.names, name)
	}
	return number
}

// sortNodes renumbers the nodes in the order of their names, by value if all are whole numbers.
func (e *edgeReader) sortNodes() []string {
	sorted := slices.Sorted(slices.Values(e.names))
	if !slices.ContainsFunc(sorted, isWord) {
		slices.SortStableFunc(sorted, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	}
	renumbered := make([]int32, len(sorted))
	for i, name := range sorted {
		renumbered[e.numbers[name]] = int32(i)
	}
	for i, arc := range e.arcs {
		e.arcs[i].A, e.arcs[i].B = renumbered[arc.A], renumbered[arc.B]
	}
	return sorted
}

func isWord(name string) bool { return strings.Trim(name, "0123456789") != "" }

// suspects tells of names that may be slips: a stray word among numbers, or two that differ
// only in case, width or a final stop. They stay distinct nodes, since an id is exact.
func suspects(names []string) []string {
	words, seen := 0, map[string]string{}
	for _, name := range names {
		if !isWord(name) {
			continue
		}
		words++
		plain := strings.ToLower(strings.TrimRight(norm.NFKC.String(name), "."))
		if other, alike := seen[plain]; alike {
			return []string{fmt.Sprintf("%.40q and %.40q look alike, but were taken as two nodes", other, name)}
		}
		seen[plain] = name
	}
	if words > 0 && 5*words < len(names) {
		return []string{fmt.Sprintf("most nodes are numbers, but %.40q was taken as a node too", names[slices.IndexFunc(names, isWord)])}
	}
	return nil
}
