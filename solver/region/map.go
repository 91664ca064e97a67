// Package region cuts a picture into superpixels that follow its boundaries, and describes them as a graph.
package region

import (
	"cmp"
	"slices"

	"segmentd/solver/picture"
)

// None is the region of a transparent pixel.
const None = -1

// Run is a stretch of one row that lies in one region. It starts where the run before it ends.
type Run struct {
	End, Region int32
}

// Map puts each visible pixel of a full-size picture in one of Count regions, none of them empty.
// It is held as runs, so its size follows the length of the boundaries. It never changes once made.
type Map struct {
	Width, Height, Count int
	// The runs of row y are runs[start[y]:start[y+1]].
	start []int32
	runs  []Run
}

// Row returns the runs of row y, which the caller must not change.
func (m *Map) Row(y int) []Run { return m.runs[m.start[y]:m.start[y+1]] }

// Nodes is the number of regions.
func (m *Map) Nodes() int { return m.Count }

// At is the region of pixel (x, y), or None.
func (m *Map) At(x, y int) int32 { return m.runs[m.find(int32(x), int32(y))].Region }

// Span calls visit for each visible stretch of one region from left up to right in row y.
func (m *Map) Span(y, left, right int, visit func(region int32, pixels int)) {
	for s := range m.within(int32(y), int32(left), int32(right)) {
		visit(s.Region, int(s.End-s.from))
	}
}

// find is the index of the run that holds pixel (x, y).
func (m *Map) find(x, y int32) int32 {
	i, _ := slices.BinarySearchFunc(m.Row(int(y)), x+1, func(r Run, end int32) int { return cmp.Compare(r.End, end) })
	return m.start[y] + int32(i)
}

// Paint gives each pixel the label of its region, and transparent pixels 0.
func (m *Map) Paint(labels []uint16) []uint16 {
	pix := picture.NewLabels(m.Width, m.Height).Pix
	picture.Rows(m.Width, m.Height, func(top, bottom int) {
		for y := top; y < bottom; y++ {
			row, from := pix[y*m.Width:], int32(0)
			for _, r := range m.Row(y) {
				if r.Region != None {
					picture.Fill(row[from:r.End], labels[r.Region])
				}
				from = r.End
			}
		}
	})
	return pix
}

// Runs is Paint without the pixels: it tells the length and the label of each run, in reading order.
func (m *Map) Runs(labels []uint16, visit func(length int32, label uint16)) {
	from := int32(0)
	for _, r := range m.runs {
		if r.Region == None {
			visit(r.End-from, 0)
		} else {
			visit(r.End-from, labels[r.Region])
		}
		if from = r.End; int(from) == m.Width {
			from = 0
		}
	}
}

// Bytes is the memory that the map holds.
func (m *Map) Bytes() int64 { return int64(4*cap(m.start) + 8*cap(m.runs)) }
