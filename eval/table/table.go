// Package table writes Markdown tables.
package table

import (
	"fmt"
	"strings"
)

// Table is a titled grid of text.
type Table struct {
	Title   string
	Columns []string
	Rows    [][]string
}

// New returns a table with no rows.
func New(title string, columns ...string) *Table {
	return &Table{Title: title, Columns: columns}
}

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

var plain = strings.NewReplacer("|", `\|`, "\n", " ")

func (t *Table) String() string {
	var text strings.Builder
	row := func(cells []string) {
		for _, cell := range cells {
			fmt.Fprintf(&text, "| %s ", plain.Replace(cell))
		}
		text.WriteString("|\n")
	}
	fmt.Fprintf(&text, "### %s\n\n", t.Title)
	row(t.Columns)
	text.WriteString(strings.Repeat("|---", len(t.Columns)) + "|\n")
	for _, cells := range t.Rows {
		row(cells)
	}
	return text.String()
}
