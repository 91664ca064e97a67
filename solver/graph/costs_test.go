package graph_test

import (
	"math"
	"testing"

	"segmentd/solver/graph"
)

func TestCostsByHand(t *testing.T) {
	path := graph.FromEdges(3, []graph.Edge{{A: 0, B: 1, Weight: 1}, {A: 1, B: 2, Weight: 3}, {A: 2, B: 1, Weight: 1}})
	got, want := path.Costs([]int32{0, 1, 1}, 2), graph.Costs{Cut: 1, NCut: (1 + 1.0/9) / 2, CCNCut: (1 + 1.0/3) / 2}
	if math.Abs(got.Cut-want.Cut)+math.Abs(got.NCut-want.NCut)+math.Abs(got.CCNCut-want.CCNCut) > 1e-12 {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// cheapest tries every partition into three parts, and counts the lone nodes in the best under each cost.
func cheapest(g *graph.Graph) (lone [3]int) {
	best := [3]float64{math.Inf(1), math.Inf(1), math.Inf(1)}
	part := make([]int32, g.Nodes())
	for code := range int(math.Pow(3, float64(g.Nodes()-1))) {
		var sizes [3]int
		for i := range part {
			part[i], code = int32(code%3), code/3
			sizes[part[i]]++
		}
		if min(sizes[0], sizes[1], sizes[2]) == 0 {
			continue
		}
		costs := g.Costs(part, 3)
		for n, cost := range []float64{costs.Cut, costs.NCut, costs.CCNCut} {
			if cost < best[n] {
				best[n], lone[n] = cost, 1/sizes[0]+1/sizes[1]+1/sizes[2]
			}
		}
	}
	return lone
}

// As in Figure 2 of Hayes (2017): three triangles in a chain, and a node hung on each end by the weight α.
func TestCostsPreferDifferentPartitions(t *testing.T) {
	for alpha, want := range map[float32][3]int{0.1: {2, 0, 2}, 0.42: {2, 0, 1}, 0.99: {2, 0, 0}} {
		edges := []graph.Edge{{A: 2, B: 3, Weight: 1}, {A: 5, B: 6, Weight: 1}, {A: 9, B: 0, Weight: alpha}, {A: 10, B: 8, Weight: alpha}}
		for i := range int32(9) {
			edges = append(edges, graph.Edge{A: i, B: i/3*3 + (i+1)%3, Weight: 1})
		}
		if got := cheapest(graph.FromEdges(11, edges)); got != want {
			t.Errorf("α %g: Cut, NCut and CCNCut leave %v nodes alone, not %v", alpha, got, want)
		}
	}
}
