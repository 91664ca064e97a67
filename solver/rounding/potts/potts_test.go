package potts_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"segmentd/solver/graph"
	"segmentd/solver/rounding/potts"
)

// No expansion may lower the cost of the result, which with two parts makes it the least of all.
func TestAgainstBruteForce(t *testing.T) {
	const nodes = 9
	for seed := range uint64(60) {
		random, parts := rand.New(rand.NewPCG(seed, 0)), 2+int32(seed%2)
		var edges []graph.Edge
		for range 2 * nodes {
			edges = append(edges, graph.Edge{A: random.Int32N(nodes), B: random.Int32N(nodes), Weight: random.Float32() / 2})
		}
		costs, part := make([]float32, nodes*parts), make([]int32, nodes)
		for i := range costs {
			costs[i], part[i%nodes] = random.Float32(), random.Int32N(parts)
		}
		p := potts.Problem{
			Graph: graph.FromEdges(nodes, edges), Parts: int(parts), Fixed: append([]bool{true}, make([]bool, nodes-1)...),
			Cost: func(node, part int32) float32 { return costs[node*parts+part] },
		}
		total := func(part []int32) float64 {
			sum := p.Graph.Costs(part, p.Parts).Cut
			for node, own := range part {
				sum += float64(p.Cost(int32(node), own))
			}
			return sum
		}
		fixed := part[0]
		if err := potts.Improve(t.Context(), p, part); err != nil || part[0] != fixed {
			t.Fatalf("seed %d: %v, and the fixed node went from %d to %d", seed, err, fixed, part[0])
		}
		for choice := range parts << (nodes - 1) {
			other := slices.Clone(part)
			for node := 1; node < nodes; node++ {
				if choice>>(node-1)&1 == 1 {
					other[node] = choice >> (nodes - 1)
				}
			}
			if total(other) < total(part)-1e-5 {
				t.Fatalf("seed %d: %v costs less than %v", seed, other, part)
			}
		}
	}
}
