// Package neural runs and fits the small convolutional networks of the default path.
//
// Every layer, gradient and optimizer step is one kind of matrix product.
package neural

import (
	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/pages"
)

// Tensor holds Channels numbers for each cell of a grid: a multiple of 16, or of 8 in a network's input.
// Cells are stored row by row inside a frame of zeros one cell wide, so that a 3×3 window
// is three contiguous runs and needs no test for the grid's edge.
type Tensor struct {
	Width, Height, Channels int
	data                    []float32
}

// slack is the number of cells past the frame that the last tile of a product may touch.
const slack = 2 * kernel.TileRows

// Resize gives the tensor a shape and keeps its memory if it can. The cells' values are arbitrary.
func (t *Tensor) Resize(width, height, channels int) {
	t.reshape(width, height, channels)
	t.clearFrame()
}

// reshape leaves the frame arbitrary too.
func (t *Tensor) reshape(width, height, channels int) {
	t.Width, t.Height, t.Channels = width, height, channels
	size := ((width+2)*(height+2) + slack) * channels
	if cap(t.data) < size {
		t.data = pages.Scratch[float32](size)
	}
	t.data = t.data[:size]
}

// Row is the cells of row y, one after another.
func (t *Tensor) Row(y int) []float32 {
	return t.data[t.index(0, y)*t.Channels:][:t.Width*t.Channels]
}

// At is the channels of cell (x, y).
func (t *Tensor) At(x, y int) []float32 {
	return t.data[t.index(x, y)*t.Channels:][:t.Channels]
}

func (t *Tensor) index(x, y int) int { return (y+1)*(t.Width+2) + x + 1 }

// span is the first cell, and the number of cells, in whole tiles, from there to the last.
func (t *Tensor) span() (first, cells int) {
	first = t.index(0, 0)
	cells = t.index(t.Width, t.Height-1) - first
	return first, (cells + kernel.TileRows - 1) / kernel.TileRows * kernel.TileRows
}

func (t *Tensor) clearFrame() {
	clear(t.data[:t.index(0, 0)*t.Channels])
	for y := range t.Height - 1 {
		clear(t.data[t.index(t.Width, y)*t.Channels:][:2*t.Channels])
	}
	clear(t.data[t.index(t.Width, t.Height-1)*t.Channels:])
}

// every is the cells of row y from column x on, step apart.
func (t *Tensor) every(step, x, y int) kernel.Strided {
	return kernel.Strided{Data: t.Row(y)[x*t.Channels:], Stride: step * t.Channels}
}

// addBlocks adds to each cell in row y of coarse scale times the sum of its 2×2 cells in fine.
func addBlocks(coarse, fine *Tensor, scale float32, y int) {
	sums := coarse.every(1, 0, y)
	for corner := range 4 {
		kernel.AddScaled(sums, sums, scale, fine.every(2, corner%2, 2*y+corner/2), coarse.Width, coarse.Channels)
	}
}

// addEnlarged sets row y of dst to that of fine plus scale times the cells of coarse that cover it.
func addEnlarged(dst, fine, coarse *Tensor, scale float32, y int) {
	for x := range 2 {
		kernel.AddScaled(dst.every(2, x, y), fine.every(2, x, y), scale, coarse.every(1, 0, y/2), coarse.Width, coarse.Channels)
	}
}
