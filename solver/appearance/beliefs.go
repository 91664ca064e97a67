package appearance

import (
	"slices"

	"segmentd/solver/graph"
)

// Beliefs holds, for each group, the probability that each region belongs to it. Nil knows nothing.
type Beliefs [][]float32

// Ties joins each region to the groups that it may belong to, by its area and the probability.
// Together they weigh about total.
func (b Beliefs) Ties(areas []float32, total float32) (ties []graph.Edge) {
	const negligible = 0.02
	perArea := total / float32(graph.Total(areas))
	for group, belief := range b {
		for node, p := range belief {
			if p > negligible {
				ties = append(ties, graph.Edge{A: int32(node), B: int32(group), Weight: perArea * areas[node] * p})
			}
		}
	}
	return ties
}

// Seed gives each empty group of the links its likeliest region and, if widely, every other that is
// almost surely its own. The links must leave a must-linked set free for each such group.
func (b Beliefs) Seed(nodes int, links graph.Links, widely bool) {
	const sure = 0.9
	linked := make([]bool, nodes)
	for _, pair := range slices.Concat(links.Must, links.Cannot) {
		linked[pair[0]], linked[pair[1]] = true, true
	}
	var seeded []int
	for group := range links.Groups {
		if len(links.Groups[group]) == 0 {
			links.Groups[group], seeded = []int32{b.likeliest(group, links, linked)}, append(seeded, group)
		}
	}
	for _, node := range slices.Concat(links.Groups...) {
		linked[node] = true
	}
	for i := 0; widely && b != nil && i < len(seeded); i++ {
		for node, p := range b[seeded[i]] {
			if p > sure && !linked[node] {
				links.Groups[seeded[i]] = append(links.Groups[seeded[i]], int32(node))
			}
		}
	}
}

// likeliest picks a region that is joined to no group. One that ends a pair comes last, since a seed
// there could make the cannot-links unsatisfiable.
func (b Beliefs) likeliest(group int, links graph.Links, linked []bool) (seed int32) {
	links.Groups = slices.DeleteFunc(slices.Clone(links.Groups), func(nodes []int32) bool { return len(nodes) == 0 })
	set, sets := links.Sets(len(linked))
	taken := make([]bool, sets)
	for _, nodes := range links.Groups {
		taken[set[nodes[0]]] = true
	}
	best := float32(-2)
	for node := range linked {
		score := -truth(linked[node])
		if b != nil {
			score += b[group][node]
		}
		if !taken[set[node]] && score > best {
			best, seed = score, int32(node)
		}
	}
	return seed
}
