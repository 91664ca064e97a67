package merge

import (
	"slices"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/neural"
	"segmentd/solver/numeric/parallel"
)

// weightJudge prices a merge by how weak the edges between the clusters are, how far the embedding
// jumps along them, and how large the clusters are. It serves pixels and graphs that are no picture.
type weightJudge struct {
	// weakness is -log(weight / the greatest weight), against its mean over all edges.
	weakness []mean
}

func mergerOfGraph(p Problem) *merger {
	g := p.Graph
	j := &weightJudge{weakness: make([]mean, 0, len(g.Adj)/2)}
	m := &merger{judge: j, sizes: make([]float32, g.Nodes()), neighbours: make([]pair, 0, len(g.Adj)/2)}
	var greatest float32
	if len(g.Weight) > 0 {
		greatest = neural.Log2(slices.Max(g.Weight))
	}
	for i := range m.sizes {
		m.sizes[i] = 1 / float32(g.Nodes())
		adj, weights := g.Row(i)
		for e, other := range adj {
			if int32(i) < other {
				m.neighbours = append(m.neighbours, pair{int32(i), other})
				j.weakness = append(j.weakness, mean{greatest - neural.Log2(weights[e]), 1})
			}
		}
	}
	normalize(j.weakness)
	return m.begin(p)
}

func (j *weightJudge) price(m *merger, listed []int32) []price {
	const (
		jumpShare = 0.25
		// evenOdds is the cost of a border that is as likely real as not: five times the mean edge's height
		// round a hundredth of the graph.
		evenOdds = 1.6
		// leastHeight lets size decide on flat ground.
		leastHeight = 0.02
	)
	prices := make([]price, len(listed))
	parallel.Ranges(len(listed), graph.Grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			e := listed[i]
			height := j.weakness[e].value()
			if m.guide.dims > 0 {
				height += jumpShare * (m.guide.jump(e) - height)
			}
			size := balance(m.sizes[m.neighbours[e][0]], m.sizes[m.neighbours[e][1]])
			cost := (height + leastHeight) * root(root(size))
			prices[i] = price{cost: cost, same: 1 / (1 + cost*cost/(evenOdds*evenOdds))}
		}
	})
	return prices
}

func (*weightJudge) gap(m *merger, a, b int32) float32 { return m.guide.distance(m.sizes, a, b) }

func (j *weightJudge) contract(c contraction) {
	j.weakness = gather(j.weakness, c.neighbours, (*mean).add)
}
