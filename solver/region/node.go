package region

import (
	"runtime"

	"segmentd/solver/cue"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/picture"
)

// Bins is the length of the histogram of one Lab channel.
const Bins = 12

// Node holds sums over a region, so that the node of a union is the sum of its parts' nodes.
type Node struct {
	Area int
	// The bounding box is [Left, Right) × [Top, Bottom).
	Left, Top, Right, Bottom int32
	// Frame is the length along which the region meets the picture's edge.
	Frame      float32
	sumX, sumY float64

	// Samples is the number of working pixels that the sums below are taken over.
	Samples            float32
	Colour, Squares    [3]float32 // of Lab
	Histograms         [3][Bins]float32
	Strength           float32
	Texture            cue.Texture
	SquaredTextureNorm float32
}

// Mean is the mean colour in Lab.
func (n *Node) Mean() [3]float32 {
	return [3]float32{n.Colour[0] / n.Samples, n.Colour[1] / n.Samples, n.Colour[2] / n.Samples}
}

// Centre is the centre of mass. That of pixel (0, 0) is (0.5, 0.5).
func (n *Node) Centre() (x, y float32) {
	return float32(n.sumX / float64(n.Area)), float32(n.sumY / float64(n.Area))
}

// Descriptor is the mean texture descriptor.
func (n *Node) Descriptor() (mean cue.Texture) {
	scale := 1 / n.Samples
	for i := range mean {
		mean[i] = scale * n.Texture[i]
	}
	return mean
}

// Add makes n the node of both regions.
func (n *Node) Add(o *Node) {
	n.Area += o.Area
	n.Left, n.Top, n.Right, n.Bottom = min(n.Left, o.Left), min(n.Top, o.Top), max(n.Right, o.Right), max(n.Bottom, o.Bottom)
	n.Frame += o.Frame
	n.sumX += o.sumX
	n.sumY += o.sumY
	n.Samples += o.Samples
	n.Strength += o.Strength
	n.SquaredTextureNorm += o.SquaredTextureNorm
	for c := range 3 {
		n.Colour[c] += o.Colour[c]
		n.Squares[c] += o.Squares[c]
		for b := range Bins {
			n.Histograms[c][b] += o.Histograms[c][b]
		}
	}
	for i := range n.Texture {
		n.Texture[i] += o.Texture[i]
	}
}

// describeNodes gives each thread some of the regions. Their sums do not depend on how they are shared out.
func describeNodes(m *Map, cues *cue.Maps) []Node {
	const mostThreads = 4 // Each walks all the runs.
	nodes := make([]Node, m.Count)
	share := max(1, picture.Reduced(m.Count, min(mostThreads, runtime.GOMAXPROCS(0))))
	parallel.Ranges(m.Count, share, func(lo, hi int) { describeSome(nodes[lo:hi], int32(lo), m, cues) })
	return nodes
}

// describeSome samples the cues under the middle pixel of each cell, and for a region that has none, under its first.
func describeSome(nodes []Node, lowest int32, m *Map, cues *cue.Maps) {
	first, factor := make([]span, len(nodes)), int32(cues.Factor)
	for s := range m.spans {
		i := int(s.Region - lowest)
		if i < 0 || i >= len(nodes) {
			continue
		}
		n := &nodes[i]
		if n.Area == 0 {
			n.Left, n.Top, first[i] = s.from, s.y, s
		}
		n.addShape(s, m)
		if s.y == min(s.y/factor*factor+factor/2, int32(m.Height-1)) {
			n.addCues(cues, int((s.from+(factor-1)/2)/factor), int((s.End+(factor-1)/2)/factor), int(s.y/factor))
		}
	}
	for i, s := range first {
		if nodes[i].Samples == 0 {
			nodes[i].addCues(cues, int(s.from/factor), int(s.from/factor)+1, int(s.y/factor))
		}
	}
}

func (n *Node) addShape(s span, m *Map) {
	length := s.End - s.from
	n.Area += int(length)
	n.Left, n.Right, n.Bottom = min(n.Left, s.from), max(n.Right, s.End), s.y+1
	n.sumX += float64(length) * float64(s.from+s.End) / 2
	n.sumY += float64(length) * (float64(s.y) + 0.5)
	if s.y == 0 || int(s.y) == m.Height-1 {
		n.Frame += float32(length)
	} else if s.from == 0 || int(s.End) == m.Width {
		n.Frame++
	}
}

// addCues adds working pixels [from, to) of row y.
func (n *Node) addCues(cues *cue.Maps, from, to, y int) {
	lo, hi := y*cues.Width+from, y*cues.Width+to
	ls, as, bs, strengths := cues.Lab.L[lo:hi], cues.Lab.A[lo:hi], cues.Lab.B[lo:hi], cues.Strength[lo:hi]
	// The sums of a run stay in registers.
	var sumL, sumA, sumB, squaresL, squaresA, squaresB, strength float32
	for i, l := range ls {
		a, b := as[i], bs[i]
		sumL, sumA, sumB, strength = sumL+l, sumA+a, sumB+b, strength+strengths[i]
		squaresL, squaresA, squaresB = squaresL+l*l, squaresA+a*a, squaresB+b*b
		n.Histograms[0][min(Bins-1, max(0, int(l*(Bins/100.0))))]++
		n.Histograms[1][chromaBin[uint8(int(a+128))]]++
		n.Histograms[2][chromaBin[uint8(int(b+128))]]++
	}
	n.Colour = [3]float32{n.Colour[0] + sumL, n.Colour[1] + sumA, n.Colour[2] + sumB}
	n.Squares = [3]float32{n.Squares[0] + squaresL, n.Squares[1] + squaresA, n.Squares[2] + squaresB}
	n.Strength += strength
	n.Samples += float32(to - from)
	for x := from; x < to; {
		next := min(to, (x/cue.TextureCell+1)*cue.TextureCell)
		weight := float32(next - x)
		var squared float32
		for i, v := range cues.Texture(x, y) {
			n.Texture[i] += weight * v
			squared += v * v
		}
		n.SquaredTextureNorm += weight * squared
		x = next
	}
}

// chromaBin bins a+128 or b+128. Bins are narrow near grey, where most colours of photographs lie.
var chromaBin = func() (table [256]uint8) {
	for _, bound := range [Bins - 1]int{-32, -19, -11, -6, -2, 2, 6, 11, 18, 28, 42} {
		for i := 128 + bound; i < len(table); i++ {
			table[i]++
		}
	}
	return table
}()
