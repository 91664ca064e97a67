package contour

import (
	"math"

	"segmentd/solver/cue"
	"segmentd/solver/numeric/neural"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/picture"
)

// Model is a U-shaped convolutional network that finds boundaries and describes textures.
// It works on cells of 2×2 pixels, and looks at them again at 4, 8 and 16 pixels to a cell.
type Model struct {
	*neural.Network
	// Boundary has, for pixel (x, y), the log-odds of a boundary in channel Corner(x, y) of cell (x/2, y/2).
	Boundary neural.Layer
	// Texture has a cue.Texture in the first channels of each cell.
	Texture neural.Layer
}

// coarsestCell is the number of pixels across a cell of the deepest layers.
const coarsestCell = 16

// Corner numbers the four pixels of a cell.
func Corner(x, y int) int { return y&1*2 + x&1 }

// NewModel returns the network without weights.
func NewModel() *Model {
	n := neural.New(16)
	stack := func(l neural.Layer, depth, channels int) neural.Layer {
		for range depth {
			l = n.Rectified(l, 3, channels)
		}
		return l
	}
	at2 := stack(neural.Input, 1, 32)
	at4 := stack(n.Halve(at2), 2, 32)
	at8 := stack(n.Halve(at4), 2, 48)
	at16 := stack(n.Halve(at8), 3, 48)
	at8 = stack(n.Join(at8, at16), 1, 32)
	at4 = stack(n.Join(at4, at8), 1, 32)
	at2 = stack(n.Join(n.Rectified(at2, 1, 16), n.Rectified(at4, 1, 16)), 1, 16)
	return &Model{Network: n, Boundary: n.Linear(at2, 16), Texture: n.Linear(at4, 16)}
}

// SetInput gives the network each pixel's lightness, two colour channels and gradient.
// The last row and column repeat up to whole cells.
func SetInput(input *neural.Tensor, lab *picture.Lab) {
	padded := func(side int) int { return picture.Reduced(side, coarsestCell) * coarsestCell }
	width, height := lab.Width, lab.Height
	input.Resize(padded(width)/2, padded(height)/2, 16)
	parallel.Ranges(padded(height), coarsestCell, func(top, bottom int) {
		down, across := make([]float32, width), make([]float32, width)
		for y := top; y < bottom; y++ {
			cells, row := input.Row(y / 2)[4*Corner(0, y):], min(y, height-1)*width
			last := row + width - 1
			cue.SquaredContrasts(down, lab, max(0, row-width), min(row+width, (height-1)*width))
			if width > 2 {
				cue.SquaredContrasts(across[1:width-1], lab, row, row+2)
			}
			across[0], across[width-1] = cue.SquaredContrast(lab, row, min(last, row+1)), cue.SquaredContrast(lab, max(row, last-1), last)
			l, a, b := lab.L[row:][:width], lab.A[row:][:width], lab.B[row:][:width]
			for x := range padded(width) {
				i := min(x, width-1)
				*(*[4]float32)(cells[x>>1*16+4*Corner(x, 0):]) = [4]float32{
					(l[i] - 50) * (1.0 / 20), a[i] * (1.0 / 12), b[i] / 16, root(root(down[i]+across[i]))/2 - 1.2,
				}
			}
		}
	})
}

func root(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Fill computes the maps' strengths and Textures.
func (m *Model) Fill(maps *cue.Maps) {
	m.Evaluate(func(input *neural.Tensor) { SetInput(input, maps.Lab) }, func(values neural.Values) {
		readStrength(maps.Strength, maps.Lab, &values[m.Boundary])
		parallel.Ranges(maps.Height, cue.TextureCell, func(y, _ int) {
			for x := 0; x < maps.Width; x += cue.TextureCell {
				*maps.Texture(x, y) = cue.Texture(values[m.Texture].At(x/cue.TextureCell, y/cue.TextureCell))
			}
		})
	})
	half := maps.Picture.Downsample(2).Lab()
	broad := make([]float32, len(half.L))
	m.Evaluate(func(input *neural.Tensor) { SetInput(input, half) }, func(values neural.Values) { readStrength(broad, half, &values[m.Boundary]) })
	picture.Rows(maps.Width, maps.Height, func(top, bottom int) {
		for y := top; y < bottom; y++ {
			row, coarse := maps.Broad[y*maps.Width:][:maps.Width], broad[y/2*half.Width:]
			for x := range row {
				row[x] = coarse[x/2]
			}
		}
	})
}

func readStrength(strength []float32, lab *picture.Lab, boundary *neural.Tensor) {
	picture.Rows(lab.Width, lab.Height, func(top, bottom int) {
		for y := top; y < bottom; y++ {
			odds := boundary.Row(y / 2)
			for x := range lab.Width {
				strength[y*lab.Width+x] = neural.Sigmoid(odds[x/2*16+Corner(x, y)])
			}
		}
	})
}
