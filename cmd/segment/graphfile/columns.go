package graphfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// columns are the places of an edge's cells in a row.
type columns struct {
	source, target int
	// weight is -1 in a graph without weights.
	weight int
	// count is the most cells that a row may have.
	count  int
	header []string
}

var (
	sourceName = regexp.MustCompile(`^((source|src|from|start|origin|head)(node)?(id|name)?|(node|vertex|id)[1a]|u|i|row)$`)
	targetName = regexp.MustCompile(`^((target|dst|dest|destination|to|end|tail)(node)?(id|name)?|(node|vertex|id)[2b]|v|j|col|column)$`)
	weightName = regexp.MustCompile(`^(edge)?(weights?|w|value|similarity|affinity|strength|score|count)$`)
	notLetters = regexp.MustCompile(`[^a-z0-9]`)
)

func findColumn(r row, name *regexp.Regexp) int {
	return slices.IndexFunc(r.cells, func(cell string) bool {
		return name.MatchString(notLetters.ReplaceAllString(strings.ToLower(cell), ""))
	})
}

// findColumns returns the layout of a table that starts with the given rows, and those of them that are edges.
func findColumns(rows []row, hasHeader bool) (c columns, edges []row, notes []string, err error) {
	for i, r := range rows {
		c = columns{findColumn(r, sourceName), findColumn(r, targetName), findColumn(r, weightName), len(r.cells), r.cells}
		if c.source >= 0 && c.target >= 0 && (hasHeader || c.names(r, rows[i+1:])) {
			if c.weight < 0 && c.count > 2 {
				notes = c.guessWeight(rows[i+1:])
			}
			return c, rows[i+1:], notes, nil
		}
		full := len(r.cells) > 1 && !slices.Contains(r.cells, "") && i+1 < len(rows) && len(r.cells) == len(rows[i+1].cells)
		if full || isNumber(r.cell(2)) || isNumber(r.cell(0)) && isNumber(r.cell(1)) {
			break // Only titles may stand above a header, and this is an edge.
		}
	}
	c = columns{0, 1, -1, len(rows[0].cells), nil}
	if c.count == 3 {
		c.weight = 2
	}
	if c.count != 2 && c.count != 3 {
		return c, nil, nil, fmt.Errorf("line %d has %d columns; an edge list has a source, a target and perhaps a weight, "+
			"or a header that names its columns source, target and weight", rows[0].line, c.count)
	}
	if hasHeader || len(rows) > 1 && c.looksLikeHeader(rows[0], rows[1:]) {
		c.header = rows[0].cells
		return c, rows[1:], []string{fmt.Sprintf("line %d was taken as a header", rows[0].line)}, nil
	}
	return c, rows, nil, nil
}

// names reports whether a row with a header's words is one. It may be an edge between nodes u and v.
func (c columns) names(r row, below []row) bool {
	if c.weight >= 0 || len(r.cell(c.source)) > 1 {
		return !isNumber(r.cell(2))
	}
	return c.looksLikeHeader(r, below)
}

// looksLikeHeader reports whether a row has words where the rows below have numbers, and names no node of theirs.
func (c columns) looksLikeHeader(r row, below []row) bool {
	ends := []string{r.cell(c.source), r.cell(c.target)}
	if slices.ContainsFunc(r.cells, isNumber) || slices.ContainsFunc(below, func(other row) bool {
		return slices.Contains(ends, other.cell(c.source)) || slices.Contains(ends, other.cell(c.target))
	}) {
		return false
	}
	return numeric(below, 2) || numeric(below, c.source) && numeric(below, c.target)
}

func numeric(rows []row, column int) bool {
	return !slices.ContainsFunc(rows, func(r row) bool { return !isNumber(r.cell(column)) })
}

// guessWeight takes a column of numbers after the two nodes for the weight, if there is no other.
func (c *columns) guessWeight(rows []row) (notes []string) {
	last := c.count - 1
	if last == max(c.source, c.target)+1 && numeric(rows, last) {
		c.weight = last
		return []string{fmt.Sprintf("the column %.40q was taken as the weight, which is a likeness and not a distance", c.header[last])}
	}
	return []string{"no column is named weight, so every edge weighs 1"}
}
