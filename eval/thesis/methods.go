package thesis

import (
	"context"
	"fmt"
	"slices"

	"github.com/aclements/go-moremath/stats"

	"segmentd/eval"
	"segmentd/eval/table"
)

// published holds the covering, PRI and VI of Tables 4 and 5, by scheme, graph and method.
var published = map[string][2][5][3]float64{
	fixed: {
		{{0.27, 0.74, 3.04}, {0.30, 0.74, 2.87}, {0.42, 0.75, 2.59}, {0.31, 0.73, 2.90}, {0.31, 0.71, 2.86}},
		{{0.27, 0.74, 3.04}, {0.39, 0.75, 2.40}, {0.43, 0.74, 2.30}, {0.29, 0.73, 2.95}, {0.30, 0.73, 2.95}},
	},
	dynamic: {
		{{0.38, 0.75, 2.56}, {0.40, 0.76, 2.43}, {0.52, 0.79, 2.20}, {0.41, 0.75, 2.42}, {0.43, 0.75, 2.35}},
		{{0.39, 0.75, 2.50}, {0.47, 0.78, 2.13}, {0.51, 0.78, 2.04}, {0.42, 0.76, 2.37}, {0.42, 0.76, 2.37}},
	},
}

func compareMethods(ctx context.Context, r eval.Runner, scheme string) ([]*table.Table, error) {
	var p plan
	scores := make([][]column, len(affinities))
	var starts []namedColumn
	for a, affinity := range affinities {
		for _, m := range methods {
			scores[a] = append(scores[a], p.add(scored(scheme, m.options(affinity))))
		}
		if scheme == dynamic {
			starts = append(starts,
				namedColumn{[]string{affinity, "SOC"}, p.add(agreement(socL.options(affinity)))},
				namedColumn{[]string{affinity, "IRRQ"}, p.add(agreement(irrqL.options(affinity)))})
		}
	}
	if err := p.run(ctx, r); err != nil {
		return nil, err
	}
	var tables []*table.Table
	for a, affinity := range affinities {
		subject := fmt.Sprintf("%s graph, %s k, %d pictures", affinity, scheme, len(r.Tasks))
		tables = append(tables,
			scoreTable(fmt.Sprintf("Table %d: %s", 4+a, subject), scores[a], published[scheme][a]),
			rankSumTable(fmt.Sprintf("Table %d: %s", 6+a, subject), scores[a]))
	}
	if starts != nil {
		tables = append(tables, meansTable("Figure 10: agreement between the two starts", []string{"Graph", "Method"}, starts))
	}
	return tables, nil
}

func scoreTable(title string, scores []column, thesis [5][3]float64) *table.Table {
	t := table.New(title, "Method", "Covering", "Thesis", "PRI", "Thesis", "VI", "Thesis")
	for m, method := range methods {
		row := []string{method.name}
		for i, cell := range meanCells(scores[m]()) {
			row = append(row, cell, fmt.Sprintf("%.2f", thesis[m][i]))
		}
		t.Add(row...)
	}
	return t
}

func rankSumTable(title string, scores []column) *table.Table {
	t := table.New(title, "p-value between", "Covering", "PRI", "VI")
	for i, first := range methods {
		for j := i + 1; j < len(methods); j++ {
			t.Add(append([]string{first.name + ", " + methods[j].name}, rankSums(scores[i](), scores[j]())...)...)
		}
	}
	return t
}

// rankSums gives the two-sided Wilcoxon rank-sum test's p-value for each measure, in bold below 0.05.
func rankSums(a, b []eval.Outcome) []string {
	var cells []string
	for _, measure := range eval.Measures {
		var x, y []float64
		for i := range a {
			x, y = append(x, measure.Of(a[i])), append(y, measure.Of(b[i]))
		}
		switch test, err := stats.MannWhitneyUTest(x, y, stats.LocationDiffers); {
		case err != nil:
			cells = append(cells, err.Error())
		case test.P < 0.05:
			cells = append(cells, fmt.Sprintf("**%.0e**", test.P))
		default:
			cells = append(cells, fmt.Sprintf("%.2f", min(1, test.P)))
		}
	}
	return cells
}

type namedColumn struct {
	names    []string
	outcomes column
}

func meansTable(title string, headings []string, rows []namedColumn) *table.Table {
	t := table.New(title, slices.Concat(headings, []string{"Covering", "PRI", "VI"})...)
	for _, row := range rows {
		t.Add(slices.Concat(row.names, meanCells(row.outcomes()))...)
	}
	return t
}
