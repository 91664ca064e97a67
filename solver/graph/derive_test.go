package graph_test

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"segmentd/solver/graph"
	"segmentd/solver/graph/graphtest"
)

func expectWeights(t *testing.T, g *graph.Graph, want *mat.Dense) {
	t.Helper()
	arcs := 0
	for _, w := range want.RawMatrix().Data {
		if w > 0 {
			arcs++
		}
	}
	if len(g.Adj) != arcs || !mat.EqualApprox(graphtest.Weights(g), want, 1e-5) {
		t.Errorf("%d arcs, want %d with the weights of the dense sum", len(g.Adj), arcs)
	}
}

func TestContractionSumsDampedWeights(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	const nodes, parents = 3000, 1100
	g, parent, resistance := graphtest.Random(rng, nodes, 2, 10), make([]int32, nodes), make([]float32, nodes)
	for i := range parent {
		parent[i], resistance[i] = rng.Int32N(parents), rng.Float32()
	}
	plain, damped := mat.NewDense(parents, parents, nil), mat.NewDense(parents, parents, nil)
	for i, p := range parent {
		adj, weight := g.Row(i)
		for e, j := range adj {
			if q, w := int(parent[j]), float64(weight[e]); q != int(p) {
				plain.Set(int(p), q, plain.At(int(p), q)+w)
				damped.Set(int(p), q, damped.At(int(p), q)+max(w/2.5, 1/(1/w+float64(resistance[i]+resistance[j]))))
			}
		}
	}
	expectWeights(t, g.Contract(graph.Merger{Parent: parent, Nodes: parents}), plain)
	expectWeights(t, g.Contract(graph.Merger{Parent: parent, Nodes: parents, Resistance: resistance}), damped)
}

func TestWithAddsNewAndRepeatedEdges(t *testing.T) {
	g := graphtest.Photo(20, 15, 1)
	edges := []graph.Edge{{A: 0, B: 1, Weight: 2}, {A: 7, B: 299, Weight: 3}, {A: 8, B: 301, Weight: 4}, {A: 301, B: 8, Weight: 1}}
	want := mat.NewDense(303, 303, nil)
	want.Copy(graphtest.Weights(g))
	for _, e := range edges {
		sum := want.At(int(e.A), int(e.B)) + float64(e.Weight)
		want.Set(int(e.A), int(e.B), sum)
		want.Set(int(e.B), int(e.A), sum)
	}
	expectWeights(t, g.With(303, edges), want)
}
