package solver

import (
	"context"

	"segmentd/solver/affinity/intensity"
	"segmentd/solver/graph"
	"segmentd/solver/picture"
)

// affinity is a value of Options.Affinity.
type affinity struct {
	// pixels weights the graph of the visible pixels of a picture that is already downsampled.
	pixels func(*job, context.Context, *picture.Picture) (*graph.Graph, error)
}

var affinities = map[string]affinity{
	"intensity": {pixels: (*job).intensityOnPixels},
	"contour":   {pixels: (*job).intensityOnPixels},
	"gpb":       {pixels: (*job).intensityOnPixels},
}

func (j *job) intensityScale() intensity.Scale {
	return intensity.Scale{Sigma: j.options.Sigma, OfMean: methods[j.options.Method].sigma}
}

func (j *job) intensityOnPixels(_ context.Context, pic *picture.Picture) (g *graph.Graph, _ error) {
	g, j.options.Sigma = intensity.Pixels(pic, j.intensityScale())
	return g, nil
}
