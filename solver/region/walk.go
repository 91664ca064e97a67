package region

import (
	"iter"

	"segmentd/solver/numeric/parallel"
	"segmentd/solver/picture"
)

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

// contacts yields those of rows [top, bottom).
func (m *Map) contacts(top, bottom int32) iter.Seq[contact] {
	return func(yield func(contact) bool) {
		runs := m.runs
		visible := func(a, b int32) bool { return runs[a].Region != None && runs[b].Region != None }
		for y := top; y < bottom; y++ {
			for b := m.start[y] + 1; b < m.start[y+1]; b++ {
				if x := runs[b-1].End; visible(b-1, b) && !yield(contact{b - 1, b, x, x + 1, y, false}) {
					return
				}
			}
			for a, b, from := m.start[max(0, y-1)], m.start[y], int32(0); y > 0 && int(from) < m.Width; {
				above, below := runs[a].End, runs[b].End
				to := min(above, below)
				if visible(a, b) && !yield(contact{a, b, from, to, y, true}) {
					return
				}
				// The runs that end here give way. A branch on that would often be mispredicted.
				a, b, from = a+1+(to-above)>>31, b+1+(to-below)>>31, to
			}
		}
	}
}

// inBands works on a few bands of rows in parallel, and returns their results in order.
func inBands[T any](height int, work func(top, bottom int32) T) []T {
	const bands = 8
	rows := picture.Reduced(height, bands)
	results := make([]T, parallel.Pieces(height, rows))
	parallel.Ranges(height, rows, func(top, bottom int) { results[top/rows] = work(int32(top), int32(bottom)) })
	return results
}
