package thesis

import (
	"slices"
	"strings"
	"testing"

	"segmentd/eval"
	"segmentd/eval/evaltest"
	"segmentd/solver/score"
)

func TestRankSums(t *testing.T) {
	var low, high []eval.Outcome
	for i := range 5 {
		v := float64(i)
		low = append(low, eval.Outcome{Scores: score.Scores{Covering: v, PRI: 2 * v, VI: 1}})
		high = append(high, eval.Outcome{Scores: score.Scores{Covering: v + 5, PRI: 2*v + 1, VI: 1}})
	}
	// Of the 252 ways to split ten ranks, 2 are as far apart as the first measure, and 174 as the second.
	if got := rankSums(low, high); !slices.Equal(got[:2], []string{"**8e-03**", "0.69"}) || !strings.Contains(got[2], "equal") {
		t.Errorf("p-values = %q", got)
	}
}

func TestEveryPartFillsItsTables(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes over a hundred solves")
	}
	tasks, err := eval.Tasks(evaltest.Folder(t, map[string]evaltest.Painter{
		"images/a.png": evaltest.Square(230, 40), "truth/a_1.png": evaltest.Square(1, 2),
	}))
	if err != nil {
		t.Fatal(err)
	}
	for part, wantRows := range map[string][]int{"dynamic": {5, 10, 5, 10, 4}, "fixed": {5, 10, 5, 10}, "long": {12}, "time": {5}} {
		tables, err := Run(t.Context(), eval.Runner{Tasks: tasks}, part)
		var rows []int
		for _, table := range tables {
			rows = append(rows, len(table.Rows))
			if len(table.Rows[0]) != len(table.Columns) || strings.Contains(table.String(), "NaN") {
				t.Errorf("%s:\n%s", part, table)
			}
		}
		if err != nil || !slices.Equal(rows, wantRows) {
			t.Errorf("%s: tables of %v rows, %v", part, rows, err)
		}
	}
}
