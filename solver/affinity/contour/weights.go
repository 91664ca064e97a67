package contour

import (
	"math"

	"segmentd/solver/affinity/intensity"
	"segmentd/solver/cue"
	"segmentd/solver/graph"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/picture"
	"segmentd/solver/region"
)

const (
	// falloff is the rise in boundary strength that divides a weight by e.
	falloff = 0.15
	// textureStrength is the boundary strength that a distance of 1 between textures counts for.
	textureStrength = 0.15
	// floor keeps a graph connected across the strongest boundary.
	floor = 1e-4
	// pixelGain stands in for the textures, which change too slowly to tell pixels apart.
	pixelGain = 1.5
	// colourSigma is the squared step in Lab that divides a weight between pixels by e.
	colourSigma = 600
	// typicalBorder is the length of a border between superpixels, in a picture of unit area.
	typicalBorder = 0.02
)

func decay(strength float32) float32 { return float32(math.Exp(float64(-strength / falloff))) }

// RegionGraph weighs each border by its length, its mean strength, and how far apart the textures on its sides are.
// The weights are about 1 inside a segment, at any size of picture.
func RegionGraph(g *region.Graph) *graph.Graph {
	unit := float32(typicalBorder * math.Sqrt(float64(g.Width)*float64(g.Height)))
	edges := make([]graph.Edge, len(g.Borders))
	descriptors := make([]cue.Texture, len(g.Nodes))
	for i := range descriptors {
		descriptors[i] = g.Nodes[i].Descriptor()
	}
	for i := range g.Borders {
		b := &g.Borders[i]
		strength := b.MeanStrength() + textureStrength*cue.Distance(descriptors[b.A][:], descriptors[b.B][:])
		edges[i] = graph.Edge{A: b.A, B: b.B, Weight: b.Length / unit * (decay(strength) + floor)}
	}
	return graph.FromEdges(len(g.Nodes), edges)
}

// PixelGraph joins each visible pixel to its four neighbours. small is the cues' picture reduced by downsample,
// and the nodes are its visible pixels in reading order.
func PixelGraph(cues *cue.Maps, small *picture.Picture, downsample int) *graph.Graph {
	// An edge's weight is the product of a factor for each end: that of the mean of their strengths.
	factors := make([]float32, 0, small.Width*small.Height-small.Hidden)
	for i, strength := range gridStrength(cues, small.Width, small.Height, downsample) {
		if small.Visible(i) {
			factors = append(factors, decay(pixelGain*strength/2))
		}
	}
	// A wide colour term puts a cut on the very pixel where the colour steps, within the broader ridge of strength.
	g, _ := intensity.Pixels(small, intensity.Scale{Sigma: colourSigma})
	parallel.Ranges(g.Nodes(), graph.Grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			adj, weights := g.Row(i)
			for e, j := range adj {
				weights[e] = weights[e]*(factors[i]*factors[j]) + floor
			}
		}
	})
	return g
}

// gridStrength returns the boundary strength on a grid that covers the picture with cells of
// downsample×downsample pixels. It interpolates where the grid is finer than the working size,
// and takes the strongest working pixel of each cell where it is coarser.
func gridStrength(cues *cue.Maps, width, height, downsample int) []float32 {
	if downsample == cues.Factor {
		return cues.Strength
	}
	sample := interpolate
	if downsample > cues.Factor {
		sample = strongest
	}
	scale := float32(downsample) / float32(cues.Factor)
	strength := make([]float32, width*height)
	picture.Rows(width, height, func(top, bottom int) {
		for y := top; y < bottom; y++ {
			for x := range width {
				strength[y*width+x] = sample(cues, float32(x)*scale, float32(y)*scale, scale)
			}
		}
	})
	return strength
}

// interpolate gives the strength at the centre of a square, which is placed in working pixels.
func interpolate(cues *cue.Maps, left, top, side float32) float32 {
	between := func(corner float32, pixels int) (before, after int, share float32) {
		at := min(max(corner+side/2-0.5, 0), float32(pixels-1))
		return int(at), min(int(at)+1, pixels-1), at - float32(int(at))
	}
	x0, x1, right := between(left, cues.Width)
	y0, y1, down := between(top, cues.Height)
	upper, lower := cues.Strength[y0*cues.Width:], cues.Strength[y1*cues.Width:]
	return (1-down)*((1-right)*upper[x0]+right*upper[x1]) + down*((1-right)*lower[x0]+right*lower[x1])
}

func strongest(cues *cue.Maps, left, top, side float32) (most float32) {
	for y := int(top); y < min(cues.Height, int(top+side)); y++ {
		for x := int(left); x < min(cues.Width, int(left+side)); x++ {
			most = max(most, cues.Strength[y*cues.Width+x])
		}
	}
	return most
}
