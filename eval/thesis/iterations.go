package thesis

import (
	"context"
	"fmt"
	"strconv"

	"segmentd/eval"
	"segmentd/eval/table"
	"segmentd/solver"
)

// The outer iterations of SOC's first stage that section 6.4 compares.
const shortOuter, longOuter = 10, 200

func (m method) withOuter(affinity string, outer int) solver.Options {
	o := m.options(affinity)
	if outer != shortOuter {
		o.SOCOuter = outer
	}
	return o
}

// longSOC asks whether SOC depends on its start only because its first stage stops early.
func longSOC(ctx context.Context, r eval.Runner) ([]*table.Table, error) {
	var p plan
	var rows []namedColumn
	for _, affinity := range affinities {
		for _, outer := range []int{shortOuter, longOuter} {
			add := func(name string, measure probe) {
				rows = append(rows, namedColumn{[]string{affinity, strconv.Itoa(outer), name}, p.add(measure)})
			}
			add(socL.name, scored(dynamic, socL.withOuter(affinity, outer)))
			add(socG.name, scored(dynamic, socG.withOuter(affinity, outer)))
			add("agreement of the two", agreement(socL.withOuter(affinity, outer)))
		}
	}
	if err := p.run(ctx, r); err != nil {
		return nil, err
	}
	title := fmt.Sprintf("Section 6.4: SOC with more outer iterations, dynamic k, %d pictures", len(r.Tasks))
	return []*table.Table{meansTable(title, []string{"Graph", "Outer iterations", "Method"}, rows)}, nil
}

// timeAgainstK takes one picture at a time, so that each solve has the machine to itself.
func timeAgainstK(ctx context.Context, r eval.Runner) ([]*table.Table, error) {
	requests := []solver.Options{irrqL.options("gpb"), socL.options("gpb"), socL.withOuter("gpb", longOuter)}
	var p plan
	columns := make([][]column, len(eval.DynamicK))
	for i, k := range eval.DynamicK {
		for _, o := range requests {
			o.K = solver.Count(k)
			columns[i] = append(columns[i], p.add(func(ctx context.Context, t *eval.Trial) (eval.Outcome, error) {
				return t.TimeEmbedding(ctx, o)
			}))
		}
	}
	r.Jobs = 1
	if err := p.run(ctx, r); err != nil {
		return nil, err
	}
	title := fmt.Sprintf("Figure 9: seconds for the embedding, gPb graph, mean of %d pictures", len(r.Tasks))
	t := table.New(title, "k", "IRRQ", "SOC, 10 outer", "SOC, 200 outer")
	for i, k := range eval.DynamicK {
		row := []string{strconv.Itoa(k)}
		for _, outcomes := range columns[i] {
			row = append(row, fmt.Sprintf("%.2f", eval.Mean(outcomes(), func(o eval.Outcome) float64 { return o.Seconds })))
		}
		t.Add(row...)
	}
	return []*table.Table{t}, nil
}
