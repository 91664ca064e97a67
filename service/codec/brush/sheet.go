// Package brush finds the brushes that a sheet of scribbles was painted with.
//
// On a sheet with hard edges, each colour is a brush. On one with soft or anti-aliased edges, the
// brushes are the colours at the peaks of the paint, and each claims the slopes round its peaks
// down to half its strength. What no brush claims, such as the blend where two cross, stays unmarked.
package brush

import (
	"bytes"
	"errors"
	"maps"
	"slices"

	"segmentd/solver/constraint"
	"segmentd/solver/picture"
)

// ErrTooMany tells that the sheet has more brushes than a job can have labels.
var ErrTooMany = errors.New("too many brush colours")

// maxColours is room for every ramp and crossing of the most brushes.
const maxColours = 1 << 18

// faint is the strength below which paint on a soft sheet counts as none.
const faint = 24

// Sheet is a picture of strokes.
type Sheet struct {
	// Ground is the colour that is no stroke. It is transparent if the strokes cover everything.
	Ground Colour
	// Soft tells that colours ramp along the edges of strokes.
	Soft bool

	width, height int
	pix           []uint8
	counts        map[Colour]int
}

// Survey finds a sheet's ground and the kind of its edges.
// Zero is the colour that a grey or palette file gives the value 0, or nil.
func Survey(p *picture.Picture, zero *Colour) (*Sheet, error) {
	s := &Sheet{width: p.Width, height: p.Height, pix: p.Pix, counts: map[Colour]int{}}
	for start, end := range s.Runs {
		if s.counts[s.At(start)] += end - start; len(s.counts) > maxColours {
			return nil, ErrTooMany
		}
	}
	s.chooseGround(zero)
	s.Soft = s.ramps()
	return s, nil
}

// At is the colour of pixel i = y*width + x.
func (s *Sheet) At(i int) Colour { return Colour(s.pix[4*i:]) }

// Runs yields the first pixel of each stretch of one colour, and the pixel after its last.
func (s *Sheet) Runs(yield func(start, end int) bool) {
	for start := 0; start < s.width*s.height; {
		end := s.endOfRun(start, s.width*s.height)
		if !yield(start, end) {
			return
		}
		start = end
	}
}

// endOfRun is the first pixel after start that has another colour, or the limit. Most of a sheet is long runs of ground.
func (s *Sheet) endOfRun(start, limit int) int {
	const stride = 32
	end := start + 1
	for end+stride <= limit && bytes.Equal(s.pix[4*end-4:][:4*stride], s.pix[4*end:][:4*stride]) {
		end += stride
	}
	for end < limit && s.At(end) == s.At(start) {
		end++
	}
	return end
}

func (s *Sheet) inkAt(i int) ink { return s.At(i).over(s.Ground) }

// chooseGround takes the colour of most of the sheet, unless that is a brush's fill beside a fair share of blank.
func (s *Sheet) chooseGround(zero *Colour) {
	covers := func(c Colour, percent int) bool { return 100*s.counts[c] > percent*s.width*s.height }
	var most Colour
	for c := range s.counts {
		if covers(c, 50) {
			most = c
		}
	}
	blanks := []Colour{transparent, black, white}
	if s.counts[white] > s.counts[black] {
		blanks = []Colour{transparent, white, black}
	}
	if zero != nil {
		blanks = []Colour{*zero, transparent}
	}
	blank := slices.IndexFunc(blanks, func(c Colour) bool { return covers(c, 10) })
	switch {
	case covers(most, 50) && (most.paper() || blank < 0):
		s.Ground = most
	case blank >= 0:
		s.Ground = blanks[blank]
	case zero != nil && covers(*zero, 0):
		s.Ground = *zero
	}
}

// ramps looks for colours that mostly lie between their two neighbours, in place and in value.
// A hard sheet has such a pixel now and then, but its colour is found in bulk elsewhere.
func (s *Sheet) ramps() bool {
	inBetween := func(i, step int) bool {
		if s.At(i) == s.At(i-step) || s.At(i) == s.At(i+step) {
			return false
		}
		before, after := s.inkAt(i-step), s.inkAt(i+step)
		return max(before.strength(), after.strength()) >= faint && s.inkAt(i).between(before, after)
	}
	blends := map[Colour]int{}
	for y := range s.height {
		for x := 0; x < s.width; x++ {
			i := y*s.width + x
			if s.At(i) == s.Ground {
				x += s.endOfRun(i, (y+1)*s.width) - i - 1
			} else if x > 0 && x+1 < s.width && inBetween(i, 1) || y > 0 && y+1 < s.height && inBetween(i, s.width) {
				blends[s.At(i)]++
			}
		}
	}
	const byChance = 3
	evidence := 0
	for c, n := range blends {
		if 2*n > s.counts[c] {
			evidence += n
		}
	}
	return evidence > byChance
}

// Read labels the strokes from 1, by hue from red and then by grey from dark. Label i has colours[i-1].
func (s *Sheet) Read() (labels *picture.Labels, colours []Colour, err error) {
	if s.counts[s.Ground] == 0 && len(s.counts) > constraint.MaxGroups {
		return nil, nil, ErrTooMany
	}
	if s.Soft {
		return s.readSoft()
	}
	used := map[Colour]bool{}
	for c := range s.counts {
		if c != s.Ground && c != transparent {
			used[c.opaque()] = true
		}
	}
	colours, labelOf, err := number(used)
	if err != nil {
		return nil, nil, err
	}
	labels = picture.NewLabels(s.width, s.height)
	for start, end := range s.Runs {
		if c := s.At(start); c != s.Ground && c != transparent {
			picture.Fill(labels.Pix[start:end], labelOf[c.opaque()])
		}
	}
	return labels, colours, nil
}

func number(used map[Colour]bool) ([]Colour, map[Colour]uint16, error) {
	if len(used) > constraint.MaxGroups {
		return nil, nil, ErrTooMany
	}
	colours := slices.SortedFunc(maps.Keys(used), byHue)
	labelOf := map[Colour]uint16{}
	for i, c := range colours {
		labelOf[c] = uint16(i + 1)
	}
	return colours, labelOf, nil
}
