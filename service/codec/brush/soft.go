package brush

import (
	"iter"
	"math"

	"segmentd/solver/picture"
)

// softReader goes through a sheet blot by blot: a blot is a connected patch of paint.
type softReader struct {
	*Sheet
	seen []bool
	// owner numbers each claimed pixel's entry in found, from 1.
	owner *picture.Labels
	// found holds the brushes of all blots so far, and numbers their places in it.
	found   []*tip
	numbers map[tipKey]uint16
}

type tipKey struct {
	colour Colour
	firm   bool
}

func (s *Sheet) readSoft() (*picture.Labels, []Colour, error) {
	r := softReader{
		Sheet: s, seen: make([]bool, s.width*s.height),
		owner: picture.NewLabels(s.width, s.height), numbers: map[tipKey]uint16{},
	}
	var blot []int32
	for i := range r.seen {
		if r.unseenPaint(i) {
			blot = r.spread(blot[:0], i)
			if err := r.readBlot(blot); err != nil {
				return nil, nil, err
			}
		}
	}
	brushes, err := gather(r.found, s.Ground)
	if err != nil {
		return nil, nil, err
	}
	used := map[Colour]bool{}
	for _, b := range brushes {
		used[b.colour.opaque()] = true
	}
	colours, labelOf, err := number(used)
	relabel := []uint16{0}
	for _, t := range r.found {
		relabel = append(relabel, labelOf[t.brush.colour.opaque()])
	}
	for i, owner := range r.owner.Pix {
		r.owner.Pix[i] = relabel[owner]
	}
	return r.owner, colours, err
}

func (r *softReader) unseenPaint(i int) bool {
	return !r.seen[i] && r.At(i) != r.Ground && r.inkAt(i).strength() >= faint
}

// around yields the pixels of the 3×3 square round i.
func (s *Sheet) around(i int) iter.Seq[int] {
	return func(yield func(int) bool) {
		x, y := i%s.width, i/s.width
		for row := max(0, y-1); row <= min(s.height-1, y+1); row++ {
			for column := max(0, x-1); column <= min(s.width-1, x+1); column++ {
				if !yield(row*s.width + column) {
					return
				}
			}
		}
	}
}

// spread appends the blot that has pixel start.
func (r *softReader) spread(blot []int32, start int) []int32 {
	r.seen[start], blot = true, append(blot, int32(start))
	for next := 0; next < len(blot); next++ {
		for j := range r.around(int(blot[next])) {
			if r.unseenPaint(j) {
				r.seen[j], blot = true, append(blot, int32(j))
			}
		}
	}
	return blot
}

// peak reports whether no neighbour is stronger or has another paint, and whether all are the same.
func (s *Sheet) peak(i int) (peak, flat bool) {
	own := s.inkAt(i)
	flat = true
	for j := range s.around(i) {
		if s.At(j) == s.At(i) {
			continue
		}
		flat = false
		if other := s.inkAt(j); other.dot(other) > own.dot(own) || 4*other.dot(other) > own.dot(own) && !other.parallel(own) {
			return false, false
		}
	}
	return true, flat
}

// readBlot finds a blot's brushes and lets them claim its pixels. It overwrites blot.
func (r *softReader) readBlot(blot []int32) error {
	peaks, tips, tipOf := r.findTips(blot)
	brushes, err := gather(tips, r.Ground)
	if err != nil {
		return err
	}
	numbers := map[*tip]uint16{}
	for _, b := range brushes {
		if !b.blends(brushes) {
			if numbers[b], err = r.record(b); err != nil {
				return err
			}
		}
	}
	front := peaks[:0]
	for _, i := range peaks {
		if owner := numbers[tipOf[r.At(int(i))].brush]; owner != 0 {
			r.owner.Pix[i], front = owner, append(front, i)
		}
	}
	r.descend(front)
	return nil
}

// findTips moves a blot's peaks to its front, and sorts them by colour. A blot with none has its strongest pixel.
func (r *softReader) findTips(blot []int32) (peaks []int32, tips []*tip, tipOf map[Colour]*tip) {
	const ridge = 20
	peaks, tipOf = blot[:0], map[Colour]*tip{}
	add := func(i int32, flat bool) {
		colour := r.At(int(i))
		t := tipOf[colour]
		if t == nil {
			t = &tip{colour: colour, ink: colour.over(r.Ground)}
			tipOf[colour], tips = t, append(tips, t)
		}
		if t.peaks++; flat {
			t.flat++
		}
		t.distinct, peaks = t.peaks >= ridge, append(peaks, i)
	}
	strongest := blot[0]
	for _, i := range blot {
		if peak, flat := r.peak(int(i)); peak {
			add(i, flat)
		} else if r.inkAt(int(i)).strength() > r.inkAt(int(strongest)).strength() {
			strongest = i
		}
	}
	if len(peaks) == 0 {
		add(strongest, false)
	}
	return peaks, tips, tipOf
}

// record numbers a blot's brush.
func (r *softReader) record(b *tip) (uint16, error) {
	key := tipKey{b.colour, b.firm()}
	if r.numbers[key] == 0 {
		if len(r.found) == math.MaxUint16 {
			return 0, ErrTooMany
		}
		r.found = append(r.found, &tip{colour: b.colour, ink: b.ink, flat: b.flat, distinct: true})
		r.numbers[key] = uint16(len(r.found))
	}
	return r.numbers[key], nil
}

// descend grows the claims from the peaks. They only go downhill, so that a light grey brush
// does not take the pixels of its own grey on the slope of a darker one.
func (r *softReader) descend(front []int32) {
	for next := 0; next < len(front); next++ {
		i := int(front[next])
		owner, height := r.owner.Pix[i], r.inkAt(i).strength()
		paint := r.found[owner-1].ink
		floor := max(faint, paint.strength()/2)
		for j := range r.around(i) {
			if r.owner.Pix[j] != 0 {
				continue
			}
			if other := r.inkAt(j); other.strength() >= floor && other.strength() <= height+rounding && other.parallel(paint) {
				r.owner.Pix[j], front = owner, append(front, int32(j))
			}
		}
	}
}
