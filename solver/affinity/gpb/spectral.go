package gpb

import (
	"context"
	"fmt"
	"math"

	"segmentd/solver/embedding"
	"segmentd/solver/embedding/ncut"
)

const (
	eigenvectors = 12
	// The graph whose eigenvectors are taken joins each pixel to its 8 neighbours.
	spectralRadius, spectralRho = 1.5, 0.1
	// The weights of the two terms in the final sum.
	localWeight, spectralWeight = 0.7, 6
)

// nullEigenvalue is where an eigenvector only tells islands apart, and has no gradient.
const nullEigenvalue = 1e-10

// addSpectral mixes into cues the oriented gradients of the eigenvectors of the local boundaries' graph.
func addSpectral(ctx context.Context, cues []oriented, local *Boundaries) error {
	g, err := local.Graph(ctx, spectralRadius, spectralRho)
	if err != nil {
		return err
	}
	spectrum, err := ncut.Embed(ctx, embedding.Problem{Graph: g, K: eigenvectors})
	if err != nil {
		return fmt.Errorf("gPb's spectral term: %w", err)
	}
	var cos, sin oriented
	for o := range orientations {
		s, c := math.Sincos(float64(o) * math.Pi / orientations)
		cos[o], sin[o] = float32(c), float32(s)
	}
	weights, nodes := vectorWeights(spectrum), local.nodes
	eachRow(ctx, local.Width, local.Height, func(y int) {
		for x := range local.Width {
			at := func(dx, dy int) []float32 { return spectrum.Rows.Row(int(nodes.node(x+dx, y+dy))) }
			left, right, up, down := at(-1, 0), at(1, 0), at(0, -1), at(0, 1)
			own := &cues[y*local.Width+x]
			for o := range own {
				own[o] *= localWeight
			}
			for v, weight := range weights {
				dx, dy := weight*(right[v]-left[v]), weight*(down[v]-up[v])
				for o := range own {
					own[o] += abs(cos[o]*dx + sin[o]*dy)
				}
			}
		}
	})
	return nil
}

// vectorWeights brings each eigenvector to a range of 1, and weights it by its share of Σ 1/√λ.
func vectorWeights(spectrum embedding.Result) []float32 {
	rows := spectrum.Rows
	low, high := make([]float32, rows.Dims), make([]float32, rows.Dims)
	for i := range rows.Nodes {
		for v, value := range rows.Row(i) {
			low[v], high[v] = min(low[v], value), max(high[v], value)
		}
	}
	weights := make([]float32, rows.Dims)
	var total float64
	for v, lambda := range spectrum.Eigenvalues[:rows.Dims] {
		if lambda > nullEigenvalue && high[v] > low[v] {
			total += 1 / math.Sqrt(lambda)
			weights[v] = float32(spectralWeight/math.Sqrt(lambda)) / (high[v] - low[v])
		}
	}
	for v := range weights {
		if total > 0 {
			weights[v] /= float32(total)
		}
	}
	return weights
}
