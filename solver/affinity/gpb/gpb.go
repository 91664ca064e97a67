// Package gpb builds the graph of (4.14) in Hayes (2017), on the globalized probability of boundary
// of Arbeláez, Maire, Fowlkes and Malik (2011).
//
// Local cues compare the halves of a disc by brightness, colour and texture, at 3 scales and
// 8 orientations. The leading eigenvectors of a graph on those cues add their gradients, weighted
// by 1/√λ. Two pixels are then alike if no strong contour lies between them.
// Time and memory are linear in the pixels, and the graph's in the square of its radius.
package gpb

import (
	"context"

	"segmentd/solver/numeric/parallel"
	"segmentd/solver/picture"
)

// The defaults, like this package's other constants, were chosen on BSDS500 train, at quarter size.
const (
	DefaultRadius = 2
	DefaultRho    = 0.05
)

// Boundaries is a picture's boundary strength, from 0 to 1. Pixel (x, y) is at y*Width+x.
type Boundaries struct {
	Width, Height int
	Strength      []float32
	nodes         *nodeMap
}

// Bytes is the memory that b holds.
func (b *Boundaries) Bytes() int64 { return 12 * int64(len(b.Strength)) }

// Detect finds the boundaries of p, at p's own size. The edge of a transparent area is not one.
func Detect(ctx context.Context, p *picture.Picture) (*Boundaries, error) {
	nodes := newNodeMap(p)
	b := &Boundaries{Width: p.Width, Height: p.Height, Strength: make([]float32, p.Width*p.Height), nodes: nodes}
	if len(nodes.pixel) == 0 {
		return b, nil
	}
	cues := halfDiscs(ctx, encode(ctx, p.Lab(), nodes), nodes)
	b.setStrongest(ctx, cues)
	if err := addSpectral(ctx, cues, b); err != nil {
		return nil, err
	}
	b.setStrongest(ctx, cues)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return b, nil
}

const orientations = 8

// oriented holds the strength of a boundary whose normal is at the angle o·π/8 from the x axis.
type oriented [orientations]float32

// flank weakens a pixel beside a ridge. Zeroing it, as thinning does, would leave gaps for the cut to leak through.
const flank = 0.7

// setStrongest takes each pixel's best orientation, and squashes it into [0, 1).
func (b *Boundaries) setStrongest(ctx context.Context, cues []oriented) {
	normals := [orientations][2]int{{1, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 1}, {0, 1}, {-1, 1}, {1, 0}}
	eachRow(ctx, b.Width, b.Height, func(y int) {
		for x := range b.Width {
			own, best := &cues[y*b.Width+x], 0
			for o, v := range own {
				if v > own[best] {
					best = o
				}
			}
			v, n := own[best], normals[best]
			if v < cues[b.nodes.clamp(x+n[0], y+n[1])][best] || v < cues[b.nodes.clamp(x-n[0], y-n[1])][best] {
				v *= flank
			}
			b.Strength[y*b.Width+x] = v / (1 + v)
		}
	})
}

// eachRow runs body on the rows in parallel, and leaves the rest undone once ctx ends.
func eachRow(ctx context.Context, width, height int, body func(y int)) {
	const bandPixels = 1024
	parallel.Ranges(height, max(1, bandPixels/width), func(top, bottom int) {
		for y := top; y < bottom && ctx.Err() == nil; y++ {
			body(y)
		}
	})
}
