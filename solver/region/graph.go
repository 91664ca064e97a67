package region

import (
	"unsafe"

	"segmentd/solver/cue"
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
	return &Graph{Width: m.Width, Height: m.Height, Nodes: describeNodes(m, cues), Borders: describeBorders(m, cues)}
}
