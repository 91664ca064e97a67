package region

import (
	"unsafe"

	"segmentd/solver/cue"
	"segmentd/solver/numeric/parallel"
)

// Graph describes the regions of a Map and the borders between them.
// Lengths, areas and places are in pixels of the full-size picture.
type Graph struct {
	Width, Height int
	Nodes         []Node
	// Borders has one entry for each pair of regions that touch.
	Borders []Border
}

// Bytes is the memory that the graph holds.
func (g *Graph) Bytes() int64 {
	return int64(cap(g.Nodes))*int64(unsafe.Sizeof(Node{})) + int64(cap(g.Borders))*int64(unsafe.Sizeof(Border{}))
}

// Describe measures each region and border on the cues.
func Describe(m *Map, cues *cue.Maps) *Graph {
	g := &Graph{Width: m.Width, Height: m.Height}
	jobs := []func(){
		func() { g.Nodes = describeNodes(m, cues) },
		func() { g.Borders = describeBorders(m, cues) },
	}
	parallel.Each(len(jobs), func(i int) { jobs[i]() })
	return g
}
