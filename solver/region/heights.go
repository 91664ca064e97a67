package region

import (
	"math"

	"segmentd/solver/cue"
)

// An edge's height is the sum of its pixels' strengths and of these terms.
const (
	contrastWeight = 0.01 // per unit of Lab
	// gridWeight tilts flat ground towards the centres of a grid, so that it breaks into squares and not into rows.
	gridWeight = 0.0015
	gridSide   = 12

	levels        = 1 << 13
	levelsPerUnit = 1500
	noEdge        = levels
)

// terrain gives a height to each edge between visible working pixels. Edge 2i leads right from pixel i, and 2i+1 down.
// Edges are ordered by height, and then by number.
type terrain struct {
	*cue.Maps
	thin []bool
}

// edge holds its height above its number, so that it sorts as a number.
type edge uint64

func newEdge(height uint16, number int) edge { return edge(height)<<32 | edge(number) }

// ends are the edge's pixels, in a picture of the given width.
func (e edge) ends(width int) (a, b int32) {
	number := int32(e)
	return number >> 1, number>>1 + 1 + number&1*int32(width-1)
}

// heights returns those of the edges from the pixels of rows [top, bottom).
func (t terrain) heights(top, bottom int) []uint16 {
	heights, offCentre := make([]uint16, 2*t.Width*(bottom-top)), make([]float32, max(t.Width, t.Height))
	for at := range offCentre {
		offCentre[at] = float32(max(at%gridSide-gridSide/2, gridSide/2-at%gridSide))
	}
	contrasts := make([]float32, t.Width)
	for y := top; y < bottom; y++ {
		row := heights[2*t.Width*(y-top):][:2*t.Width]
		row[len(row)-2] = noEdge
		t.measure(row, y*t.Width, 1, offCentre[:t.Width-1], offCentre[y], contrasts)
		if y+1 < t.Height {
			t.measure(row[1:], y*t.Width, t.Width, offCentre[:t.Width], offCentre[y], contrasts)
			continue
		}
		for x := range t.Width {
			row[2*x+1] = noEdge
		}
	}
	return heights
}

// measure writes to every other place the height between a pixel, from first on, and the one a step further.
func (t terrain) measure(dst []uint16, first, step int, across []float32, down float32, scratch []float32) {
	n, next := len(across), first+step
	strength, nextStrength, thin, nextThin := t.Strength[first:][:n], t.Strength[next:][:n], t.thin[first:][:n], t.thin[next:][:n]
	for x, squared := range cue.SquaredContrasts(scratch[:n], t.Lab, first, next) {
		h := strength[x] + nextStrength[x] + contrastWeight*float32(math.Sqrt(float64(squared))) + gridWeight*(across[x]+down)
		if dst[2*x] = uint16(min(levels-1, int(h*levelsPerUnit))); thin[x] && nextThin[x] {
			dst[2*x] = 0
		}
	}
	for x := 0; x < n && t.Picture.Hidden > 0; x++ {
		if !t.Picture.Visible(first+x) || !t.Picture.Visible(next+x) {
			dst[2*x] = noEdge
		}
	}
}

// edges sorts those within rows [top, bottom), and lists apart those that lead down from there.
// It leaves out the last edge round each square of four pixels: a flood has by then joined its ends, or found both large.
func (t terrain) edges(top, bottom int) (within, seam []edge) {
	heights, first, below := t.heights(top, bottom), 2*top*t.Width, 2*t.Width
	for e := len(heights) - below + 1; e < len(heights); e += 2 {
		if heights[e] != noEdge {
			seam, heights[e] = append(seam, newEdge(heights[e], first+e)), noEdge
		}
	}
	needed := append([]uint16(nil), heights...)
	for e := 0; e < len(heights)-below; e += 2 {
		// At the end of a row, the first is no edge, and is the last in order.
		last := max(newEdge(heights[e], e), newEdge(heights[e+1], e+1), newEdge(heights[e+below], e+below), newEdge(heights[e+3], e+3))
		needed[uint32(last)] = noEdge
	}
	var start [levels + 2]int32
	for _, h := range needed {
		start[h+1]++
	}
	for h := range levels {
		start[h+1] += start[h]
	}
	// Those left out share one spare place.
	count := start[noEdge]
	within = make([]edge, count+1)
	for e, h := range needed {
		within[min(count, start[h])] = newEdge(h, first+e)
		start[h]++
	}
	return within[:count], seam
}
