// Package kmeans rounds an embedding to labels by k-means (Lloyd 1982).
//
// The centres are seeded by greedy k-means++ and iterated on a weighted sample, a lightweight coreset
// (Bachem, Lucic and Krause 2018), which keeps the few far points that a small segment has. One pass
// then labels every node, at O(n·k·dims). The result does not depend on the number of threads.
package kmeans

import (
	"context"
	"math/rand/v2"
	"slices"

	"segmentd/solver/embedding"
	"segmentd/solver/graph"
	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/pages"
	"segmentd/solver/numeric/parallel"
)

// Settings says which clusters to find.
type Settings struct {
	// K is at least 1 and the number of Groups, and at most the number of nodes and kernel.MaxCentres.
	K int
	// Groups, if any, start the first clusters at their means. Cluster i keeps the mean of group i.
	Groups [][]int32
	// Weights, if given, holds each node's size.
	Weights []float32
	Seed    uint64
}

// Cluster returns each node's cluster. Every one of [0, K) is used.
func Cluster(ctx context.Context, rows *embedding.Rows, s Settings) ([]int32, error) {
	return cluster(ctx, rows, s, effort{sample: max(2048, 64*s.K), restarts: restarts(s), steps: 100})
}

// Quantize is a quick, rough Cluster, for making a vocabulary of k words.
func Quantize(ctx context.Context, rows *embedding.Rows, k int) ([]int32, error) {
	return cluster(ctx, rows, Settings{K: k}, effort{sample: 16 * k, restarts: 1, steps: 5})
}

type effort struct{ sample, restarts, steps int }

func cluster(ctx context.Context, rows *embedding.Rows, s Settings, e effort) ([]int32, error) {
	if rows.Dims == 0 {
		rows = embedding.NewRows(rows.Nodes, 1)
	}
	sample := draw(ctx, rows, s.Weights, e.sample, rand.New(rand.NewPCG(s.Seed, 0)))
	anchors := means(rows, s.Groups)
	fits := make([]fit, e.restarts)
	parallel.Each(len(fits), func(i int) {
		centres := sample.seed(ctx, anchors, s.K, rand.New(rand.NewPCG(s.Seed, uint64(i+1))))
		fits[i] = sample.iterate(ctx, centres, anchors, e.steps)
	})
	best := fits[0]
	for _, f := range fits {
		if f.cost < best.cost {
			best = f
		}
	}
	matches := assign(ctx, rows, list(best.centres))
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return partition(matches, s.K), nil
}

// restarts is fewer where each costs more and, with many centres, one bad seed matters less.
func restarts(s Settings) int {
	switch {
	case s.K == len(s.Groups) || s.K > 64:
		return 1
	case s.K > 16:
		return 2
	}
	return 4
}

// Sign splits a one-dimensional embedding at zero. Cluster 0 is the side of the first group, if there is one.
// It reports false if all nodes are on one side.
func Sign(rows *embedding.Rows, groups [][]int32) ([]int32, bool) {
	flip := float32(1)
	if centres := means(rows, groups); len(groups) > 0 && centres.Data[0] < 0 {
		flip = -1
	}
	part := pages.Scratch[int32](rows.Nodes)
	parallel.Ranges(rows.Nodes, graph.Grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			if part[i] = 0; flip*rows.Data[i*rows.Stride] < 0 {
				part[i] = 1
			}
		}
	})
	return part, slices.Contains(part, 0) && slices.Contains(part, 1)
}

func means(rows *embedding.Rows, groups [][]int32) *embedding.Rows {
	centres := embedding.NewRows(len(groups), rows.Dims)
	for g, nodes := range groups {
		sum := make([]float64, rows.Dims)
		for _, node := range nodes {
			accumulate(sum, rows.Row(int(node)), 1)
		}
		setMean(centres.Row(g), sum, float64(len(nodes)))
	}
	return centres
}

func accumulate(sum []float64, row []float32, weight float64) {
	sum = sum[:len(row)]
	for c, v := range row {
		sum[c] += weight * float64(v)
	}
}

func setMean(centre []float32, sum []float64, weight float64) {
	for c := range centre {
		centre[c] = float32(sum[c] / weight)
	}
}

// assign finds each row's nearest centre, unless the context ends first.
func assign(ctx context.Context, rows *embedding.Rows, centres [][]float32) []kernel.Match {
	matches := pages.Zeros[kernel.Match](rows.Nodes)
	parallel.Ranges(rows.Nodes, graph.Grain, func(lo, hi int) {
		if ctx.Err() == nil {
			kernel.Nearest(matches[lo:hi], rows.Data[lo*rows.Stride:], rows.Stride, centres)
		}
	})
	return matches
}

func list(rows *embedding.Rows) [][]float32 {
	points := make([][]float32, rows.Nodes)
	for i := range points {
		points[i] = rows.Row(i)
	}
	return points
}

// partition reads the clusters off the matches. It gives each empty cluster the node that is farthest
// from its centre, and not alone there.
func partition(matches []kernel.Match, k int) []int32 {
	part := pages.Scratch[int32](len(matches))
	parallel.Ranges(len(part), 4*graph.Grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			part[i] = int32(matches[i].Centre())
		}
	})
	sizes := graph.Sizes(part, k)
	for empty := slices.Index(sizes, 0); empty >= 0; empty = slices.Index(sizes, 0) {
		farthest := -1
		for i, cluster := range part {
			if sizes[cluster] > 1 && (farthest < 0 || matches[i] > matches[farthest]) {
				farthest = i
			}
		}
		sizes[part[farthest]]--
		part[farthest], sizes[empty] = int32(empty), 1
	}
	return part
}
