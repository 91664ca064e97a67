package solver_test

import (
	"testing"

	"segmentd/solver"
	"segmentd/solver/graph"
)

func TestOutliersJoinTheirNeighbours(t *testing.T) {
	const side, nodes = 24, 24 * 24
	for _, faint := range []float32{1e-8, 1e-12, 1e-25} {
		edges := []graph.Edge{{A: nodes, B: 0, Weight: faint}, {A: nodes + 1, B: nodes - 1, Weight: faint}}
		for i := range int32(nodes) {
			if (i+1)%side > 0 {
				edges = append(edges, graph.Edge{A: i, B: i + 1, Weight: 1})
			}
			if weight := float32(1); i+side < nodes {
				if (i/side+1)%(side/3) == 0 {
					weight = 0.01
				}
				edges = append(edges, graph.Edge{A: i, B: i + side, Weight: weight})
			}
		}
		for _, method := range values("method") {
			c, err := solver.Cluster(t.Context(), graph.FromEdges(nodes+2, edges), graph.Links{}, solver.Options{Method: method, K: 3})
			if err != nil {
				t.Fatal(err)
			}
			if l := c.Labels; l[nodes] != l[0] || l[nodes+1] != l[nodes-1] || l[0] == l[nodes/2] || l[nodes/2] == l[nodes-1] {
				t.Errorf("%s, weight %g: the bands have %d, %d and %d, and the outliers %v", method, faint, l[0], l[nodes/2], l[nodes-1], l[nodes:])
			}
		}
	}
}
