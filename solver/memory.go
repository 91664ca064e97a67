package solver

import (
	"segmentd/solver/constraint"
	"segmentd/solver/cue"
	"segmentd/solver/embedding"
	"segmentd/solver/graph"
	"segmentd/solver/numeric/kernel"
	"segmentd/solver/picture"
)

// The figures in this file, and those of the methods, affinities and roundings, are fitted to lie above the server's
// peak resident memory on a thousand random requests. They leave room for a solve that must go on in float64.

// footprint is the bytes that a method needs for each node and arc, and for each column of its vectors there.
type footprint struct {
	node, nodeColumn, arc, arcColumn int64
	// These are the garbage that its iterations leave: for each node, and for each entry of a small square matrix.
	nodeGarbage, squareGarbage int64
}

// need is the memory that some work holds, and the garbage that it would leave if none were collected.
type need struct{ held, garbage int64 }

func (n need) plus(m need) need   { return need{n.held + m.held, n.garbage + m.garbage} }
func (n need) times(m int64) need { return need{m * n.held, m * n.garbage} }

// mostGarbage is where the collector starts. Beyond it, garbage is a share of what is held, and is counted with that.
const mostGarbage = 39_000_000

// EstimateMemory bounds the bytes that Segment needs at its peak, the image's own 4 a pixel among them.
// For options that Check refuses it is 0.
func EstimateMemory(width, height int, o Options) int64 {
	o, marks, err := resolve(width, height, o)
	if err != nil {
		return 0
	}
	const base, perPixel, perBoxedPixel, perMark = 4_500_000, 12, 6, 280
	s := shape{options: o, marks: marks}
	work := s.onRegions()
	if o.Graph == "pixels" {
		work = s.onPixels()
	}
	bytes := base + perPixel*s.cells(1) + perMark*int64(len(marks.Runs)+len(marks.Ends)) + work.held + min(work.garbage, mostGarbage)
	if marks.Box != nil {
		bytes += perBoxedPixel * s.cells(1)
	}
	return bytes
}

// shape is what decides a job's memory.
type shape struct {
	options Options
	marks   *constraint.Marks
}

func (s shape) cells(factor int) int64 {
	return int64(picture.Reduced(s.marks.Width, factor)) * int64(picture.Reduced(s.marks.Height, factor))
}

// workingPixels is the size at which contours are found in the picture reduced by a factor.
func (s shape) workingPixels(factor int) int64 {
	return s.cells(factor * cue.Factor(picture.Reduced(s.marks.Width, factor), picture.Reduced(s.marks.Height, factor)))
}

// contours is the fitted models, and their work on the picture reduced by a factor.
func (s shape) contours(factor int) need {
	return need{held: 6_000_000}.plus(need{88, 90}.times(s.workingPixels(factor)))
}

func (s shape) superpixels() int64 { return min(s.cells(1), 1100+int64(len(s.marks.Ends))) }

// regions is the work from the picture to its described superpixels, and to their looks if those are judged.
func (s shape) regions(factor int, judged bool) need {
	n := s.contours(factor).plus(need{garbage: min(85*s.cells(1), 15_000_000) + 4300*s.superpixels()})
	if judged {
		n.held += 4_000_000 + 25*s.workingPixels(factor)
	}
	return n
}

// seeded is whether a group has no marks, and gets them from the appearance model.
func (s shape) seeded() bool { return len(s.marks.Labels) == 1 || s.marks.Box != nil }

func (s shape) onRegions() need {
	const arcs = 6
	o := s.options
	judged := s.seeded() || len(s.marks.Labels) > 0 && methods[o.Method].contrastive
	n := s.regions(o.Downsample, judged).plus(s.solving(s.superpixels(), arcs))
	if o.K == 0 && !roundings[o.Rounding].choosesK && o.Downsample > 1 {
		n = n.plus(s.contours(1))
	}
	return n.plus(affinities[o.Affinity].detector.times(s.workingPixels(o.Downsample)))
}

func (s shape) onPixels() need {
	affinity := affinities[s.options.Affinity]
	nodes, arcs := s.cells(s.options.Downsample), 4
	if affinity.arcs != nil {
		arcs = affinity.arcs(s.options)
	}
	// The detector, with the graph that it fills, is gone before the solve peaks.
	n, detector := s.solving(nodes, int64(arcs)), affinity.detector.times(max(nodes, 1024))
	n = need{max(n.held+roundings[s.options.Rounding].perNode.held*nodes, detector.held*9/4), n.garbage + detector.garbage}
	switch {
	case s.options.K == 0 || s.seeded():
		return n.plus(s.regions(1, true))
	case affinity.cued:
		return n.plus(s.contours(1))
	}
	return n
}

// solving is the graph and its embedding, with the garbage of its rounding.
func (s shape) solving(nodes, arcs int64) need {
	const perSquaredColumn, perLinkedNode, perLinkedArc, columnGarbage = 2000, 28, 10, 15
	// Beyond this width, the small dense matrices are collected as fast as they grow.
	const mostColumns = 160
	f, columns := methods[s.options.Method].footprint, int64(s.columns())
	node := need{
		held:    f.node + f.nodeColumn*columns + arcs*(f.arc+f.arcColumn*columns),
		garbage: f.nodeGarbage + columnGarbage*columns + roundings[s.options.Rounding].perNode.garbage,
	}
	// Wide blocks take more iterations, so their garbage comes nearer to all that the collector allows.
	node.held += node.held * min(columns, 128) / 256
	if !s.marks.Empty() {
		node.held += perLinkedNode + arcs*perLinkedArc
	}
	n := node.times(nodes).plus(need{perSquaredColumn, f.squareGarbage}.times(min(columns, mostColumns) * min(columns, mostColumns)))
	if s.options.Embedding {
		n.held += 8 * columns * max(nodes, s.workingPixels(s.options.Downsample))
	}
	return n
}

// columns is the width of the solver's blocks of float32, or of the same room.
func (s shape) columns() int {
	c := cutting{options: s.options, links: graph.Links{Groups: make([][]int32, len(s.marks.Labels))}}
	if c.options.K == 0 {
		c.options.K = mostScouted
	}
	dims := roundings[s.options.Rounding].size(&c)
	switch {
	case methods[s.options.Method].keepsStart && s.options.Init == "gmm":
		return 4
	case !methods[s.options.Method].contrastive:
		return kernel.Width[float32](dims + embedding.Guards(dims))
	case dims == len(s.marks.Labels):
		return 2 * kernel.Width[float64](dims-1)
	case s.marks.Empty():
		return kernel.Width[float32](dims - 1 + embedding.Guards(dims-1))
	}
	return 2 * kernel.Width[float64](dims-1+embedding.Guards(dims-1))
}
