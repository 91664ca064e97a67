// Package contour finds the boundaries that people would draw, with a small fitted network,
// and turns them into the weights of a graph of regions or of pixels.
package contour

import (
	"context"
	_ "embed"
	"sync"

	"segmentd/solver/cue"
	"segmentd/solver/numeric/neural"
	"segmentd/solver/picture"
)

// weights are written by cmd/fit.
//
//go:embed weights.bin
var weights []byte

// Fitted returns the model with the built-in weights.
var Fitted = sync.OnceValue(func() *Model { return neural.Load(NewModel(), weights) })

// Detect computes a picture's cues at its working size. They never change afterwards.
func Detect(ctx context.Context, p *picture.Picture) (*cue.Maps, error) {
	cues := cue.New(p)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	Fitted().Fill(cues)
	return cues, nil
}
