// Package fastge is the constrained spectral method of Cucuringu et al. (2016), solved as the
// regularized definite pencil of Jiang, Xie and Bai (2017).
//
// The pencil is L_G x = λ L_H x, where G is the graph with its must-links and H holds the cannot-links.
// A solve costs O(K·edges + K²·nodes), however many nodes are marked.
package fastge

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"segmentd/solver/embedding"
	"segmentd/solver/graph"
	"segmentd/solver/numeric/block"
	"segmentd/solver/numeric/pages"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/numeric/spectrum"
)

// DefaultMu is the authors' μ.
const DefaultMu = 1e-3

// Settings are the method's parameters. Zero stands for the default.
type Settings struct {
	// Mu regularizes the pencil: K = -L_H and M = L_G + μ L_H + z zᵀ. The eigenvectors do not depend on it.
	Mu float64
}

// Embed returns the K-1 lowest eigenvectors, each scaled to unit length and then each row,
// with the λ of the original pencil.
func Embed(ctx context.Context, p embedding.Problem, s Settings) (embedding.Result, error) {
	result, err := eigenvectors(ctx, p, s)
	if err == nil {
		renormalize(result.Rows)
	}
	return result, err
}

// eigenvectors are orthogonal to z, as those of the definite pencil are.
func eigenvectors(ctx context.Context, p embedding.Problem, s Settings) (embedding.Result, error) {
	problem := newPencil(p).problem()
	problem.Shift, problem.Observe = cmp.Or(s.Mu, DefaultMu), p.Watch(problem.Tolerance)
	modes, err := spectrum.Lowest(ctx, problem)
	if err != nil {
		return embedding.Result{}, err
	}
	var shares *embedding.Rows
	if groups := len(p.Links.Groups); len(p.Ties) > 0 && groups == p.K && groups > 1 && len(modes.Values) == groups-1 {
		shares = sharesOf(modes.Vectors, p.Graph.Nodes(), groups)
	}
	rows := embedding.RowsOf(modes.Vectors, p.Graph.Nodes(), len(modes.Values))
	centre(rows)
	result := embedding.Spectral(rows, modes)
	result.Shares = shares
	return result, nil
}

// centre leaves out the rows at the origin: they are components that no constraint reaches, and part of z.
func centre(rows *embedding.Rows) {
	reached := pages.Zeros[float32](rows.Nodes)
	parallel.Ranges(rows.Nodes, graph.Grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			for _, v := range rows.Row(i) {
				if v != 0 {
					reached[i] = 1
				}
			}
		}
	})
	if total := graph.Total(reached); total > 0 {
		x := blockOf(rows)
		x.Centre(reached, total)
		x.ScaleRows(reached)
	}
}

func blockOf(rows *embedding.Rows) *block.Block[float32] {
	return &block.Block[float32]{Nodes: rows.Nodes, Width: rows.Stride, Data: rows.Data}
}

func renormalize(rows *embedding.Rows) {
	x := blockOf(rows)
	scales := x.Reduce(rows.Dims, 0, func(t block.Tile[float32]) {
		for i := t.Lo; i < t.Hi; i++ {
			for c, v := range rows.Row(i) {
				t.Sums[c] += v * v
			}
		}
	})
	for c, squares := range scales {
		scales[c] = 1 / math.Sqrt(squares)
	}
	parallel.Ranges(rows.Nodes, graph.Grain, func(lo, hi int) {
		point := make([]float64, rows.Dims)
		for i := lo; i < hi; i++ {
			row := rows.Row(i)
			for c, v := range row {
				point[c] = float64(v) * scales[c]
			}
			if length := math.Sqrt(floats.Dot(point, point)); length > 0 {
				for c, v := range point {
					row[c] = float32(v / length)
				}
			}
		}
	})
}
