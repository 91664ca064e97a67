// Package neural runs and fits the small convolutional networks of the default path.
//
// Every layer, gradient and optimizer step is one kind of matrix product.
package neural

// Tensor holds Channels numbers for each cell of a grid: a multiple of 16, or of 8 in a network's input.
// Cells are stored row by row inside a frame of zeros one cell wide, so that a 3×3 window
// is three contiguous runs and needs no test for the grid's edge.
type Tensor struct {
	Width, Height, Channels int
	data                    []float32
}

// slack is the number of cells past the frame that the last tile of a product may touch.
const slack = 2 * tileRows

// Resize gives the tensor a shape and keeps its memory if it can. The cells' values are arbitrary.
func (t *Tensor) Resize(width, height, channels int) {
	t.Width, t.Height, t.Channels = width, height, channels
	size := ((width+2)*(height+2) + slack) * channels
	if cap(t.data) < size {
		t.data = make([]float32, size)
	}
	t.data = t.data[:size]
	t.clearFrame()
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
	return first, (cells + tileRows - 1) / tileRows * tileRows
}

func (t *Tensor) clearFrame() {
	clear(t.data[:t.index(0, 0)*t.Channels])
	for y := range t.Height - 1 {
		clear(t.data[t.index(t.Width, y)*t.Channels:][:2*t.Channels])
	}
	clear(t.data[t.index(t.Width, t.Height-1)*t.Channels:])
}

// addBlocks adds to each cell of coarse scale times the sum of its 2×2 cells in fine.
func addBlocks(coarse, fine *Tensor, scale float32, y int) {
	n := coarse.Channels
	for x := range coarse.Width {
		dst := coarse.At(x, y)[:n]
		a, b := fine.At(2*x, 2*y)[:n], fine.At(2*x+1, 2*y)[:n]
		c, d := fine.At(2*x, 2*y+1)[:n], fine.At(2*x+1, 2*y+1)[:n]
		for i := range dst {
			dst[i] += scale * (a[i] + b[i] + c[i] + d[i])
		}
	}
}

// addEnlarged sets row y of dst to that of fine plus scale times the cells of coarse that cover it.
func addEnlarged(dst, fine, coarse *Tensor, scale float32, y int) {
	n := coarse.Channels
	for x := range coarse.Width {
		src := coarse.At(x, y/2)[:n]
		left, right := dst.At(2*x, y)[:n], dst.At(2*x+1, y)[:n]
		a, b := fine.At(2*x, y)[:n], fine.At(2*x+1, y)[:n]
		for i, v := range src {
			left[i], right[i] = a[i]+scale*v, b[i]+scale*v
		}
	}
}
