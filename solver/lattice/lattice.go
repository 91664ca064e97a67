// Package lattice makes a node of each visible pixel of a picture, or of each cell of a downsampled one.
package lattice

import (
	"slices"

	"segmentd/solver/picture"
)

// Lattice numbers the visible cells in reading order. Nodes that Split adds come after them.
type Lattice struct {
	// Small has a pixel for each cell.
	Small *picture.Picture

	full   *picture.Picture
	factor int
	// nodeOf holds each cell's node, or -1. It is nil where every cell is visible, and its own node.
	nodeOf []int32
	cells  int
	// pieces holds, for the node of a split cell, the node of each of the cell's pixels.
	pieces map[int32][]int32
	// parents holds the cell's node for each added node.
	parents []int32
}

// New lays cells of factor×factor pixels over the picture.
func New(pic *picture.Picture, factor int) *Lattice {
	l := &Lattice{Small: pic.Downsample(factor), full: pic, factor: factor}
	l.cells = l.Small.Width*l.Small.Height - l.Small.Hidden
	if l.Small.Hidden == 0 {
		return l
	}
	l.nodeOf = slices.Repeat([]int32{-1}, l.Small.Width*l.Small.Height)
	var next int32
	for cell := range l.nodeOf {
		if l.Small.Visible(cell) {
			l.nodeOf[cell] = next
			next++
		}
	}
	return l
}

// Nodes is the number of nodes.
func (l *Lattice) Nodes() int { return l.cells + len(l.parents) }

// Cell is the node of the cell in column x and row y, or -1 if that is transparent.
func (l *Lattice) Cell(x, y int) int32 {
	if l.nodeOf == nil {
		return int32(y*l.Small.Width + x)
	}
	return l.nodeOf[y*l.Small.Width+x]
}

// At is the node of a visible pixel of the full picture.
func (l *Lattice) At(x, y int) int32 {
	if l.factor == 1 {
		return l.Cell(x, y)
	}
	node := l.Cell(x/l.factor, y/l.factor)
	if pieces := l.pieces[node]; pieces != nil {
		return pieces[y%l.factor*l.factor+x%l.factor]
	}
	return node
}

// Span calls visit with the node of each visible pixel from left up to right in row y.
func (l *Lattice) Span(y, left, right int, visit func(node int32, pixels int)) {
	for x := left; x < right; x++ {
		visit(l.At(x, y), 1)
	}
}

// Paint gives each pixel of the full picture its node's label, and 0 where it is transparent.
// Where the pixels are the nodes, that is labelOf itself.
func (l *Lattice) Paint(labelOf []uint16) []uint16 {
	width, height := l.full.Width, l.full.Height
	if l.factor == 1 && l.nodeOf == nil {
		return labelOf
	}
	labels := make([]uint16, width*height)
	picture.Rows(width, height, func(top, bottom int) {
		for y := top; y < bottom; y++ {
			for x := range width {
				if i := y*width + x; l.full.Visible(i) {
					labels[i] = labelOf[l.At(x, y)]
				}
			}
		}
	})
	return labels
}
