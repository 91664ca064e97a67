package intensity

import (
	"segmentd/solver/graph"
	"segmentd/solver/numeric/pages"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/picture"
)

// gridEdges holds a value for the edge to the right of pixel i at 2i, and for the one below it at 2i+1.
type gridEdges struct {
	squares []float32
	// sum and edges cover the edges between visible pixels.
	sum   float64
	edges int
}

// differences converts a band of rows at a time, so that no Lab picture is ever held.
func differences(pic *picture.Picture) gridEdges {
	const bandPixels = 16384
	width, band := pic.Width, max(8, bandPixels/pic.Width)
	d := gridEdges{squares: pages.Scratch[float32](2 * width * pic.Height)}
	bands := make([]gridEdges, parallel.Pieces(pic.Height, band))
	parallel.Ranges(pic.Height, band, func(top, bottom int) {
		row, below := newLabRow(width), newLabRow(width)
		below.read(pic, top)
		for y := top; y < bottom; y++ {
			row, below = below, row
			below.read(pic, min(y+1, pic.Height-1))
			squares := d.squares[2*y*width:][:2*width]
			row.differ(squares, below)
			bands[top/band].count(pic, y, squares)
		}
	})
	for _, b := range bands {
		d.sum, d.edges = d.sum+b.sum, d.edges+b.edges
	}
	return d
}

type labRow struct{ l, a, b []float32 }

// newLabRow has one entry to spare, which repeats the last pixel.
func newLabRow(width int) labRow {
	return labRow{make([]float32, width+1), make([]float32, width+1), make([]float32, width+1)}
}

func (r labRow) read(pic *picture.Picture, y int) {
	w := pic.Width
	picture.ToLab(r.l[:w], r.a, r.b, pic.Pix[4*y*w:])
	r.l[w], r.a[w], r.b[w] = r.l[w-1], r.a[w-1], r.b[w-1]
}

func (r labRow) differ(squares []float32, below labRow) {
	for x := range len(r.l) - 1 {
		l, a, b := r.l[x], r.a[x], r.b[x]
		squares[2*x] = square(l-r.l[x+1], a-r.a[x+1], b-r.b[x+1])
		squares[2*x+1] = square(l-below.l[x], a-below.a[x], b-below.b[x])
	}
}

func (d *gridEdges) count(pic *picture.Picture, y int, squares []float32) {
	var sum float64
	if pic.Hidden == 0 {
		// The edges that would leave the picture are 0.
		for i := 0; i+1 < len(squares); i += 2 {
			sum += float64(squares[i] + squares[i+1])
		}
		d.edges += pic.Width - 1 + min(1, pic.Height-1-y)*pic.Width
	}
	for x := 0; pic.Hidden > 0 && x < pic.Width; x++ {
		i := y*pic.Width + x
		if pic.Visible(i) && x+1 < pic.Width && pic.Visible(i+1) {
			sum, d.edges = sum+float64(squares[2*x]), d.edges+1
		}
		if pic.Visible(i) && y+1 < pic.Height && pic.Visible(i+pic.Width) {
			sum, d.edges = sum+float64(squares[2*x+1]), d.edges+1
		}
	}
	d.sum += sum
}

func assemble(pic *picture.Picture, d gridEdges) *graph.Graph {
	if pic.Hidden > 0 {
		return assembleMasked(pic, d)
	}
	width, height := pic.Width, pic.Height
	g := &graph.Graph{Start: pages.Zeros[int32](width*height + 1), Adj: pages.Scratch[int32](2 * d.edges), Weight: pages.Scratch[float32](2 * d.edges)}
	picture.Rows(width, height, func(top, bottom int) {
		adj, weight, weights := g.Adj, g.Weight, d.squares
		// Each row above has its sideways and downward arcs, and all but the first its upward ones.
		at := top*(3*width-2) + max(0, top-1)*width
		for y := top; y < bottom; y++ {
			for x, i := 0, y*width; x < width; x, i = x+1, i+1 {
				if y > 0 {
					adj[at], weight[at], at = int32(i-width), weights[2*(i-width)+1], at+1
				}
				if x > 0 {
					adj[at], weight[at], at = int32(i-1), weights[2*i-2], at+1
				}
				if x+1 < width {
					adj[at], weight[at], at = int32(i+1), weights[2*i], at+1
				}
				if y+1 < height {
					adj[at], weight[at], at = int32(i+width), weights[2*i+1], at+1
				}
				g.Start[i+1] = int32(at)
			}
		}
	})
	return g
}

// assembleMasked builds the whole grid, then closes it up over the transparent pixels.
func assembleMasked(pic *picture.Picture, d gridEdges) *graph.Graph {
	pixels := pic.Width * pic.Height
	d.edges = 2*pixels - pic.Width - pic.Height
	g := assemble(&picture.Picture{Width: pic.Width, Height: pic.Height}, d)
	nodeOf := make([]int32, pixels+1)
	for i := range pixels {
		if nodeOf[i+1] = nodeOf[i]; pic.Visible(i) {
			nodeOf[i+1]++
		}
	}
	var from, to int32
	for i := range pixels {
		for end := g.Start[i+1]; from < end; from++ {
			if j := g.Adj[from]; pic.Visible(i) && pic.Visible(int(j)) {
				g.Adj[to], g.Weight[to], to = nodeOf[j], g.Weight[from], to+1
			}
		}
		g.Start[nodeOf[i+1]] = to
	}
	return &graph.Graph{Start: g.Start[:nodeOf[pixels]+1], Adj: g.Adj[:to], Weight: g.Weight[:to]}
}
