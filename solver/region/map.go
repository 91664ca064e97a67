// Package region cuts a picture into superpixels that follow its boundaries, and describes them as a graph.
package region

import (
	"cmp"
	"iter"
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
	pix := make([]uint16, m.Width*m.Height)
	picture.Rows(m.Width, m.Height, func(top, bottom int) {
		for y := top; y < bottom; y++ {
			row, from := pix[y*m.Width:], int32(0)
			for _, r := range m.Row(y) {
				if r.Region != None {
					fill(row[from:r.End], labels[r.Region])
				}
				from = r.End
			}
		}
	})
	return pix
}

// Bytes is the memory that the map holds.
func (m *Map) Bytes() int64 { return int64(4*cap(m.start) + 8*cap(m.runs)) }

func fill[T uint16 | int32](dst []T, value T) {
	for i := range dst {
		dst[i] = value
	}
}

// rowWriter gathers runs row by row, and joins neighbours of one region.
type rowWriter struct {
	start []int32
	runs  []Run
}

func (w *rowWriter) beginRow() { w.start = append(w.start, int32(len(w.runs))) }

func (w *rowWriter) extend(end, region int32) {
	if last := len(w.runs) - 1; last >= int(w.start[len(w.start)-1]) && w.runs[last].Region == region {
		w.runs[last].End = end
		return
	}
	w.runs = append(w.runs, Run{end, region})
}

// pixels adds a region for each pixel from column x on.
func (w *rowWriter) pixels(x int32, regions []int32) {
	for i, region := range regions {
		if i+1 == len(regions) || regions[i+1] != region {
			w.extend(x+int32(i)+1, region)
		}
	}
}

// assemble stacks bands of rows.
func assemble(width, height, count int, bands ...rowWriter) *Map {
	var runs int
	for _, band := range bands {
		runs += len(band.runs)
	}
	m := &Map{Width: width, Height: height, Count: count, start: make([]int32, 0, height+1), runs: make([]Run, 0, runs)}
	for _, band := range bands {
		for _, start := range band.start {
			m.start = append(m.start, start+int32(len(m.runs)))
		}
		m.runs = append(m.runs, band.runs...)
	}
	m.start = append(m.start, int32(runs))
	return m
}

// span is a run with its place: number index of the map, from column from of row y.
type span struct {
	Run
	index, from, y int32
}

// spans yields the visible runs in reading order.
func (m *Map) spans(yield func(span) bool) {
	for y := range int32(m.Height) {
		from := int32(0)
		for i := m.start[y]; i < m.start[y+1]; i++ {
			if m.runs[i].Region != None && !yield(span{m.runs[i], i, from, y}) {
				return
			}
			from = m.runs[i].End
		}
	}
}

// within yields the visible runs of row y, clipped to columns [left, right).
func (m *Map) within(y, left, right int32) iter.Seq[span] {
	return func(yield func(span) bool) {
		for i, from := m.find(left, y), left; from < right; i++ {
			run := Run{min(right, m.runs[i].End), m.runs[i].Region}
			if run.Region != None && !yield(span{run, i, from, y}) {
				return
			}
			from = run.End
		}
	}
}

// contact is where two visible runs touch: a is left of b, which starts at column from of row y,
// or a is above b, which is in row y, along columns [from, to).
type contact struct {
	a, b, from, to, y int32
	stacked           bool
}

func (m *Map) contacts(yield func(contact) bool) {
	visible := func(a, b int32) bool { return m.runs[a].Region != None && m.runs[b].Region != None }
	for y := range int32(m.Height) {
		for b := m.start[y] + 1; b < m.start[y+1]; b++ {
			if x := m.runs[b-1].End; visible(b-1, b) && !yield(contact{b - 1, b, x, x + 1, y, false}) {
				return
			}
		}
		if y == 0 {
			continue
		}
		for a, b, from := m.start[y-1], m.start[y], int32(0); int(from) < m.Width; {
			to := min(m.runs[a].End, m.runs[b].End)
			if visible(a, b) && !yield(contact{a, b, from, to, y, true}) {
				return
			}
			if m.runs[a].End == to {
				a++
			}
			if m.runs[b].End == to {
				b++
			}
			from = to
		}
	}
}
