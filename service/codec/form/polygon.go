package form

import (
	"segmentd/solver/numeric/disjoint"
	"segmentd/solver/picture"
)

// ring is a closed line through pixel corners; its last point repeats its first.
type ring [][2]int32

// polygon is the outline of a 4-connected piece of a segment, then its holes.
type polygon []ring

// polygons traces every segment, and returns the polygons of each label.
//
// They are valid as OGC Simple Features defines it. A piece is 4-connected, so its interior is
// connected. A ring follows one 4-connected part of the piece's complement, so it never touches
// itself: that would take two 4-connected sets that cross. Rings meet only at points.
func polygons(labels *picture.Labels) [][]polygon {
	t := tracer{labels.Width, labels.Height, pieces(labels), make([]bool, len(labels.Pix))}
	byLabel := make([][]polygon, highestLabel(labels)+1)
	var place []int // of each piece, among its label's polygons
	for i, piece := range t.piece {
		label := labels.Pix[i]
		if int(piece) == len(place) { // The top of a piece's first pixel is on its outline, so that comes first.
			place = append(place, len(byLabel[label]))
			byLabel[label] = append(byLabel[label], nil)
		}
		if label == 0 || t.topTraced[i] || (i >= t.width && t.piece[i-t.width] == piece) {
			continue
		}
		p := &byLabel[label][place[piece]]
		*p = append(*p, t.trace(i%t.width, i/t.width))
	}
	return byLabel
}

// pieces numbers each pixel's 4-connected piece, in the order of their first pixels.
func pieces(labels *picture.Labels) []int32 {
	pix, width := labels.Pix, labels.Width
	sets, runOf, run := disjoint.New(countRuns(labels)), make([]int32, len(pix)), int32(0)
	for y := range labels.Height {
		for lo, hi := range runs(labelRow(labels, y)) {
			first := y*width + lo
			for i := first; i < y*width+hi; i++ {
				runOf[i] = run
				if y > 0 && pix[i-width] == pix[i] && (i == first || pix[i-width-1] != pix[i]) {
					sets.Join(sets.Find(run), sets.Find(runOf[i-width]))
				}
			}
			run++
		}
	}
	numbers, _ := sets.Number()
	for i, run := range runOf {
		runOf[i] = numbers[run]
	}
	return runOf
}

type tracer struct {
	width, height int
	piece         []int32
	topTraced     []bool
}

// trace follows the ring on the top edge of pixel (x, y), with the piece on its right as displayed.
// Outlines so get a positive signed area and holes a negative one, as RFC 7946 asks.
func (t *tracer) trace(startX, startY int) ring {
	own := t.piece[startY*t.width+startX]
	inside := func(x, y int) bool {
		return uint(x) < uint(t.width) && uint(y) < uint(t.height) && t.piece[y*t.width+x] == own
	}
	var corners ring
	x, y, dx, dy := startX, startY, 1, 0
	for {
		if dx == 1 {
			t.topTraced[y*t.width+x] = true
		}
		x, y = x+dx, y+dy
		aheadLeft := inside(x+(dx+dy-1)/2, y+(dy-dx-1)/2)
		aheadRight := inside(x+(dx-dy-1)/2, y+(dy+dx-1)/2)
		if aheadLeft || !aheadRight {
			corners = append(corners, [2]int32{int32(x), int32(y)})
			if aheadLeft {
				dx, dy = dy, -dx
			} else {
				dx, dy = -dy, dx
			}
		}
		if x == startX && y == startY && dx == 1 {
			return append(corners, corners[0])
		}
	}
}
