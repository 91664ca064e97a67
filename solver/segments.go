package solver

import (
	"fmt"
	"image"
	"maps"
	"slices"
	"sync"

	"segmentd/solver/picture"
)

// SegmentInfo describes the pixels that have one label.
type SegmentInfo struct {
	Label int `json:"label"`
	Area  int `json:"area"`
	// BBox is [x, y, width, height].
	BBox      [4]int `json:"bbox"`
	MeanColor string `json:"mean_color"`
}

// Segments describes each label but 0 of a map that has the image's size, such as a recut, in ascending order.
func Segments(img image.Image, labels *picture.Labels) []SegmentInfo {
	return measure(picture.From(img), labels)
}

func measure(pic *picture.Picture, labels *picture.Labels) []SegmentInfo {
	var mutex sync.Mutex
	totals := tallies{}
	picture.Rows(pic.Width, pic.Height, func(top, bottom int) {
		band := tallies{}
		for y := top; y < bottom; y++ {
			band.addRow(y, labels.Pix[y*pic.Width:][:pic.Width], pic.Pix[4*y*pic.Width:])
		}
		mutex.Lock()
		defer mutex.Unlock()
		for label, t := range band {
			totals.add(label, *t)
		}
	})
	delete(totals, 0)
	segments := make([]SegmentInfo, 0, len(totals))
	for _, label := range slices.Sorted(maps.Keys(totals)) {
		t := totals[label]
		mean := t.colour.Mean()
		segments = append(segments, SegmentInfo{
			Label:     int(label),
			Area:      t.area,
			BBox:      [4]int{t.bounds.Min.X, t.bounds.Min.Y, t.bounds.Dx(), t.bounds.Dy()},
			MeanColor: fmt.Sprintf("#%x", mean[:3]),
		})
	}
	return segments
}

type tally struct {
	area   int
	colour picture.Sum
	bounds image.Rectangle
}

type tallies map[uint16]*tally

func (all tallies) addRow(y int, labels []uint16, colours []uint8) {
	for x := 0; x < len(labels); {
		run := tally{area: picture.RunLength(labels[x:])}
		run.bounds = image.Rect(x, y, x+run.area, y+1)
		run.colour.AddPixels(colours[4*x:][:4*run.area])
		all.add(labels[x], run)
		x += run.area
	}
}

func (all tallies) add(label uint16, more tally) {
	t := all[label]
	if t == nil {
		t = new(tally)
		all[label] = t
	}
	t.area, t.bounds = t.area+more.area, t.bounds.Union(more.bounds)
	t.colour.Add(more.colour)
}
