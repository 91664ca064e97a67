// Package solver segments pictures, and clusters graphs, by spectral and CCNCut embeddings.
//
// A picture becomes a graph, whose nodes are its pixels or superpixels and whose weights come from
// an affinity. A method embeds the graph under the user's constraints, and a rounding turns the
// embedding into labels. Each stage has its own sub-packages; this one chooses among them by Options.
//
// The same request gives the same labels on the same machine, whatever the number of threads.
package solver

import (
	"context"
	"image"
	"time"
)

// Segment labels every pixel of the image. It returns an *InputError if the request is at fault,
// and the context's error soon after the context ends.
func Segment(ctx context.Context, img image.Image, o Options) (*Result, error) {
	return Prepare(img).Segment(ctx, o)
}

// The stages that Options.Progress is told of, in order.
const (
	StageGraph     = "graph"
	StageEmbedding = "embedding"
	StageRounding  = "rounding"
)

// step is one piece of the work on a job of type J.
type step[J any] struct {
	stage string
	run   func(J, context.Context) error
}

// pipeline takes a picture to its labels.
var pipeline = []step[*job]{
	{StageGraph, (*job).chooseK},
	{StageGraph, (*job).seedPixels},
	{StageGraph, (*job).buildGraph},
	{StageGraph, (*job).applyAppearance},
	{StageEmbedding, (*job).embed},
	{StageRounding, (*job).round},
	{StageRounding, (*job).paint},
}

// follow runs the steps in order, and times their stages.
func follow[J any](ctx context.Context, steps []step[J], j J, o Options) (Seconds, error) {
	seconds := map[string]float64{}
	for _, s := range steps {
		if err := ctx.Err(); err != nil {
			return Seconds{}, err
		}
		if _, begun := seconds[s.stage]; !begun {
			o.report(s.stage, 0)
		}
		start := time.Now()
		if err := s.run(j, ctx); err != nil {
			return Seconds{}, err
		}
		seconds[s.stage] += time.Since(start).Seconds()
	}
	o.report(StageRounding, 1)
	return Seconds{Graph: seconds[StageGraph], Embedding: seconds[StageEmbedding], Rounding: seconds[StageRounding]}, nil
}

func (o *Options) report(stage string, fraction float64) {
	if o.Progress != nil {
		o.Progress(stage, fraction)
	}
}
