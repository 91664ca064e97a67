package graph

import (
	"slices"

	"segmentd/solver/parallel"
)

// With returns g grown to so many nodes, with the edges added. It costs one copy of g.
func (g *Graph) With(nodes int, edges []Edge) *Graph {
	if nodes == g.Nodes() && len(edges) == 0 {
		return g
	}
	extra := FromEdges(nodes, edges)
	size := len(g.Adj) + len(extra.Adj)
	sum := &Graph{Start: make([]int32, nodes+1), Adj: make([]int32, 0, size), Weight: make([]float32, 0, size)}
	for i := range nodes {
		added, addedWeight := extra.Row(i)
		if i < g.Nodes() {
			adj, weight := g.Row(i)
			for e, j := range adj {
				if at, repeated := slices.BinarySearch(added, j); repeated {
					addedWeight[at] += weight[e]
				} else {
					sum.Adj, sum.Weight = append(sum.Adj, j), append(sum.Weight, weight[e])
				}
			}
		}
		if len(added) > 0 {
			sum.Adj, sum.Weight = append(sum.Adj, added...), append(sum.Weight, addedWeight...)
		}
		sum.Start[i+1] = int32(len(sum.Adj))
	}
	return sum
}

// Upper lists each edge once, in the row of its lower end.
func (g *Graph) Upper() *Graph {
	upper := &Graph{Start: make([]int32, g.Nodes()+1)}
	upper.Adj, upper.Weight = make([]int32, 0, len(g.Adj)/2), make([]float32, 0, len(g.Adj)/2)
	for i := range g.Nodes() {
		adj, weight := g.Row(i)
		for e, j := range adj {
			if int(j) > i {
				upper.Adj, upper.Weight = append(upper.Adj, j), append(upper.Weight, weight[e])
			}
		}
		upper.Start[i+1] = int32(len(upper.Adj))
	}
	return upper
}

// Reweighted shares the edges of g, with the weights that weigh gives for each edge's index and weight.
func (g *Graph) Reweighted(weigh func(e int, w float32) float32) *Graph {
	weights := make([]float32, len(g.Weight))
	parallel.Ranges(len(weights), 4*Grain, func(lo, hi int) {
		for e := lo; e < hi; e++ {
			weights[e] = weigh(e, g.Weight[e])
		}
	})
	return &Graph{Start: g.Start, Adj: g.Adj, Weight: weights}
}

// Components numbers the connected components in the order of their first nodes.
func (g *Graph) Components() (component []int32, count int) {
	component = slices.Repeat([]int32{-1}, g.Nodes())
	var stack []int32
	for root := range component {
		if component[root] >= 0 {
			continue
		}
		component[root] = int32(count)
		for stack = append(stack, int32(root)); len(stack) > 0; {
			adj, _ := g.Row(int(stack[len(stack)-1]))
			stack = stack[:len(stack)-1]
			for _, j := range adj {
				if component[j] < 0 {
					component[j], stack = int32(count), append(stack, j)
				}
			}
		}
		count++
	}
	return component, count
}
