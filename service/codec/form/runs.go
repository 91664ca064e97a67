package form

import (
	"image"
	"iter"
	"slices"

	"segmentd/solver/numeric/parallel"
	"segmentd/solver/picture"
)

func labelRow(labels *picture.Labels, y int) []uint16 {
	return labels.Pix[y*labels.Width : (y+1)*labels.Width]
}

// runs yields the bounds [lo, hi) of each stretch of one label.
func runs(row []uint16) iter.Seq2[int, int] {
	return func(yield func(lo, hi int) bool) {
		lo := 0
		for x, label := range row {
			if label != row[lo] {
				if !yield(lo, x) {
					return
				}
				lo = x
			}
		}
		yield(lo, len(row))
	}
}

func countRuns(labels *picture.Labels) (count int) {
	for y := range labels.Height {
		for range runs(labelRow(labels, y)) {
			count++
		}
	}
	return count
}

// extent is how much a segment covers, and where.
type extent struct {
	label, area int
	bounds      image.Rectangle
}

// extents measures the segments, in the order of their labels. Label 0 is no segment.
func extents(labels *picture.Labels) []extent {
	byLabel := make([]extent, highestLabel(labels)+1)
	for y := range labels.Height {
		row := labelRow(labels, y)
		for lo, hi := range runs(row) {
			e := &byLabel[row[lo]]
			e.area += hi - lo
			e.bounds = e.bounds.Union(image.Rect(lo, y, hi, y+1))
		}
	}
	var present []extent
	for label, e := range byLabel {
		if label > 0 && e.area > 0 {
			e.label = label
			present = append(present, e)
		}
	}
	return present
}

func highestLabel(labels *picture.Labels) int {
	const grain = 1 << 16
	highest := make([]uint16, parallel.Pieces(len(labels.Pix), grain))
	parallel.Ranges(len(labels.Pix), grain, func(lo, hi int) {
		var own uint16
		for rest := labels.Pix[lo:hi]; len(rest) > 0; rest = rest[picture.RunLength(rest):] {
			own = max(own, rest[0])
		}
		highest[lo/grain] = own
	})
	return int(slices.Max(highest))
}
