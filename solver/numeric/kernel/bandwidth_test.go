package kernel

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"segmentd/solver/graph"
)

// These benchmarks run on one thread, and count the bytes that must cross the memory bus at least once.
// The large grid is far beyond the caches, and the small one shows the arithmetic's own limit.

func grid(side int) *graph.Graph {
	var edges []graph.Edge
	for i := range int32(side * side) {
		if int(i)%side > 0 {
			edges = append(edges, graph.Edge{A: i - 1, B: i, Weight: 1})
		}
		if int(i) >= side {
			edges = append(edges, graph.Edge{A: i - int32(side), B: i, Weight: 1})
		}
	}
	return graph.FromEdges(side*side, edges)
}

func measure(b *testing.B, name string, bytes int, pass func()) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		b.SetBytes(int64(bytes))
		for b.Loop() {
			pass()
		}
	})
}

// BenchmarkBandwidth is the limit: the library's copy, reading one large array and writing another.
func BenchmarkBandwidth(b *testing.B) {
	from, to := random[float32](rand.New(rand.NewPCG(1, 1)), 1<<26), make([]float32, 1<<26)
	copy(to, from)
	measure(b, "copy", 8*len(from), func() { copy(to, from) })
}

func BenchmarkKernels(b *testing.B) {
	for _, size := range []struct {
		name        string
		side, width int
	}{{"cached-8", 49, 8}, {"memory-8", 1449, 8}, {"cached-32", 33, 32}, {"memory-32", 1025, 32}} {
		a, n, w := Laplacian{Graph: grid(size.side)}, size.side*size.side, size.width
		rng := rand.New(rand.NewPCG(1, 1))
		x, y, square := random[float32](rng, n*w), random[float32](rng, n*w), make([]float32, w*w)
		coarse, inverse, parent := make([]float32, (n/4+1)*w), make([]float32, n), make([]int32, n)
		for i := range parent {
			parent[i], inverse[i] = int32(i/4), 0.2
		}
		tour := Tour{Order: make([]int32, n), Hi: n}
		a.Runs = FindRuns(a.Graph, 0, n)
		PlanTour(tour.Order, a, 0, n)
		blockBytes, graphBytes := 4*n*w, 4*len(a.Adj)
		name := func(kernel string) string { return fmt.Sprint(kernel, "/", size.name) }
		measure(b, name("Apply"), 2*blockBytes+graphBytes, func() { Apply(y, a, x, w, 0, n) })
		measure(b, name("Sweep"), 3*blockBytes+graphBytes+8*n, func() { Sweep(x, a, inverse, y, w, tour) })
		measure(b, name("Restrict"), 5*blockBytes/2+graphBytes+4*n, func() { Restrict(coarse, parent, a, x, y, w, tour) })
		measure(b, name("Prolong"), 9*blockBytes/4+4*n, func() { Prolong(x, 0, coarse, parent, w) })
		measure(b, name("Gram"), 2*blockBytes, func() {
			for lo := 0; lo < n*w; lo += 2048 {
				Gram(square, x[lo:min(n*w, lo+2048)], y[lo:], w)
			}
		})
		clear(square)
		measure(b, name("Multiply"), 3*blockBytes, func() { Multiply(y, x, square, w) })
	}
}
