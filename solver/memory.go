package solver

import (
	"segmentd/solver/constraint"
	"segmentd/solver/cue"
	"segmentd/solver/embedding"
	"segmentd/solver/graph"
	"segmentd/solver/numeric/kernel"
	"segmentd/solver/picture"
)

// footprint is the bytes that a method needs for each node and arc, and for each column of its vectors there.
//
// Like every figure in this file, it is about 1.4 times the measured peak of resident memory,
// which includes the garbage that the default GOGC allows. The benchmarks compare the two.
type footprint struct {
	node, nodeColumn, arc, arcColumn int
	// garbage is what a method that allocates in every iteration leaves before the first collection.
	garbage int
}

// EstimateMemory bounds the bytes that Segment needs at its peak, the image's own 4 a pixel among them.
// For options that Check refuses it is 0.
func EstimateMemory(width, height int, o Options) int64 {
	o, marks, err := resolve(width, height, o)
	if err != nil {
		return 0
	}
	const base, perPixel, perBoxedPixel, perMark = 4 << 20, 13, 6, 280
	s := shape{options: o, marks: marks}
	bytes := base + perPixel*s.cells(1) + perMark*int64(len(marks.Runs)+len(marks.Ends))
	if o.Graph == "regions" {
		bytes += s.onRegions()
	} else {
		bytes += s.onPixels()
	}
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

// perContourPixel is the bytes for each pixel that the contour network looks at.
const perContourPixel = 390

func (s shape) cells(factor int) int64 {
	return int64(picture.Reduced(s.marks.Width, factor)) * int64(picture.Reduced(s.marks.Height, factor))
}

// workingPixels is the size at which contours are found in the picture reduced by a factor.
func (s shape) workingPixels(factor int) int64 {
	return s.cells(factor * cue.Factor(picture.Reduced(s.marks.Width, factor), picture.Reduced(s.marks.Height, factor)))
}

func (s shape) onRegions() int64 {
	const superpixels, perRegion, perTiedPixel, arcs = 1100, 3000, 50, 6
	working := s.workingPixels(s.options.Downsample)
	nodes := min(s.cells(1), superpixels+int64(len(s.marks.Ends)))
	bytes := perContourPixel*working + nodes*perRegion + s.solving(nodes, arcs)
	if len(s.marks.Labels) > 0 {
		bytes += perTiedPixel * working
	}
	return bytes + affinities[s.options.Affinity].detector*working
}

func (s shape) onPixels() int64 {
	affinity, rounding := affinities[s.options.Affinity], roundings[s.options.Rounding]
	nodes, arcs := s.cells(s.options.Downsample), 4
	if affinity.arcs != nil {
		arcs = affinity.arcs(s.options)
	}
	// The detector's garbage is gone before the solve peaks.
	bytes := max(s.solving(nodes, arcs), affinity.detector*nodes*12/7) + rounding.perNode*nodes
	scouted := s.options.K == 0 && !rounding.choosesK || len(s.marks.Labels) == 1 || s.marks.Box != nil
	if scouted || affinity.cued {
		// The solve reuses some of the room that finding the contours took.
		contours := perContourPixel * s.workingPixels(1)
		bytes = max(bytes, contours) + min(bytes, contours)*2/3
	}
	return bytes
}

// solving is the memory of the graph and its embedding.
func (s shape) solving(nodes int64, arcs int) int64 {
	const perSquaredColumn, perLinkedNode, perLinkedArc = 2000, 60, 12
	// Beyond this width, the small dense matrices are collected as fast as they grow.
	const mostColumns = 160
	f, columns := methods[s.options.Method].footprint, s.columns()
	perNode := f.node + f.nodeColumn*columns + arcs*(f.arc+f.arcColumn*columns)
	// Wide blocks take more iterations, so their garbage comes nearer to all that the collector allows.
	perNode += perNode * min(columns, 128) / 256
	if !s.marks.Empty() {
		perNode += perLinkedNode + arcs*perLinkedArc
	}
	bytes := nodes*int64(perNode) + int64(f.garbage+perSquaredColumn*min(columns, mostColumns)*min(columns, mostColumns))
	if s.options.Embedding {
		bytes += 4 * int64(columns) * max(nodes, s.workingPixels(s.options.Downsample))
	}
	return bytes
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
