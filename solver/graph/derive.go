package graph

import (
	"slices"

	"segmentd/solver/numeric/pages"
	"segmentd/solver/numeric/parallel"
)

// With returns g grown to so many nodes, with the edges added. It costs one copy of g.
func (g *Graph) With(nodes int, edges []Edge) *Graph {
	if nodes == g.Nodes() && len(edges) == 0 {
		return g
	}
	extra := FromEdges(nodes, edges)
	own := &Graph{Start: slices.Concat(g.Start, slices.Repeat(g.Start[g.Nodes():], nodes-g.Nodes())), Adj: g.Adj, Weight: g.Weight}
	sum := &Graph{Start: pages.Zeros[int32](nodes + 1)}
	parallel.Ranges(nodes, Grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			added, addedWeight := extra.Row(i)
			sum.Start[i+1] = own.Start[i+1] - own.Start[i] + int32(len(added))
			for e := own.Start[i]; len(added) > 0 && e < own.Start[i+1]; e++ {
				if at, repeated := slices.BinarySearch(added, own.Adj[e]); repeated {
					addedWeight[at] += own.Weight[e]
					sum.Start[i+1]--
				}
			}
		}
	})
	sum.allocateRows()
	parallel.Ranges(nodes, Grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			untouched := i
			for i < hi && extra.Start[i] == extra.Start[i+1] {
				i++
			}
			copy(sum.Adj[sum.Start[untouched]:], own.Adj[own.Start[untouched]:own.Start[i]])
			copy(sum.Weight[sum.Start[untouched]:], own.Weight[own.Start[untouched]:own.Start[i]])
			if i < hi {
				sum.join(i, own, extra)
			}
		}
	})
	return sum
}

// join fills row i with those arcs of own that extra lacks, and then with all of extra's.
func (g *Graph) join(i int, own, extra *Graph) {
	adj, weight := g.Row(i)
	added, addedWeight := extra.Row(i)
	at := 0
	for e := own.Start[i]; e < own.Start[i+1]; e++ {
		if _, repeated := slices.BinarySearch(added, own.Adj[e]); !repeated {
			adj[at], weight[at] = own.Adj[e], own.Weight[e]
			at++
		}
	}
	copy(adj[at:], added)
	copy(weight[at:], addedWeight)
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
	weights := pages.Scratch[float32](len(g.Weight))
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
