// Package ncut is the relaxed Normalized Cut of Shi and Malik (2000).
package ncut

import (
	"context"

	"segmentd/solver/embedding"
	"segmentd/solver/numeric/spectrum"
)

// Embed finds the K smallest non-trivial pairs of L y = λ D y, with YᵀDY = I.
// Constraints change L and D as embedding.Contracted describes. It costs O(K·edges + K²·nodes).
func Embed(ctx context.Context, p embedding.Problem) (embedding.Result, error) {
	contracted := p.Contract()
	problem := contracted.Eigenmaps(p.K, p.Seed)
	problem.Observe = p.Watch(problem.Tolerance)
	modes, err := spectrum.Lowest(ctx, problem)
	if err != nil {
		return embedding.Result{}, err
	}
	return embedding.Spectral(contracted.Expand(modes.Vectors, len(modes.Values)), modes), nil
}
