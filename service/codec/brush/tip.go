package brush

import (
	"cmp"
	"slices"

	"segmentd/solver/constraint"
)

// tip is a colour found at peaks of the paint: perhaps a brush, perhaps a weak dab of one, or a blend of two.
type tip struct {
	colour Colour
	ink    ink
	// peaks counts its pixels, and flat those whose neighbours all have its colour.
	peaks, flat int
	// distinct tells that the tip is no mere flicker along a thin line: it has a ridge or a blot of its own.
	distinct bool
	// brush is the tip that stands for this one, or nil for a blend.
	brush *tip
}

// firm reports whether the paint reached full opacity, so that the colour is exactly the brush's.
func (t *tip) firm() bool { return t.flat >= 6 }

// matches reports whether two tips are the same paint at about the same strength.
func (t *tip) matches(other *tip, ground Colour) bool {
	if t.firm() && other.firm() {
		return t.colour.opaque().over(black).minus(other.colour.opaque().over(black)).strength() <= 4*rounding
	}
	a, b := t.ink.strength(), other.ink.strength()
	return t.ink.parallel(other.ink) && (ground == transparent || min(a, b) > 0.85*max(a, b))
}

// fades reports whether t is a touch of the stronger brush that never reached full opacity.
// Greys differ in nothing but strength, so a distinct one is taken for a brush of its own.
func (t *tip) fades(stronger *tip) bool {
	share := t.ink.strength() / stronger.ink.strength()
	ownGrey := t.distinct && t.colour.chroma() <= 2*rounding && share > 0.25
	return !t.firm() && !ownGrey && share < 1 && t.ink.parallel(stronger.ink)
}

// gather points each tip at its brush, and returns the brushes. Their peaks grow by those of their tips.
func gather(tips []*tip, ground Colour) ([]*tip, error) {
	rank := func(t *tip) int {
		if t.firm() {
			return t.flat
		}
		return 0
	}
	tips = slices.Clone(tips)
	slices.SortStableFunc(tips, func(a, b *tip) int {
		return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(b.ink.strength(), a.ink.strength()))
	})
	var brushes []*tip
	for _, t := range tips {
		i := slices.IndexFunc(brushes, func(b *tip) bool { return t.matches(b, ground) })
		if i < 0 {
			i = slices.IndexFunc(brushes, t.fades)
		}
		if i >= 0 {
			t.brush = brushes[i]
			t.brush.peaks += t.peaks
			continue
		}
		if t.brush, brushes = t, append(brushes, t); len(brushes) > constraint.MaxGroups {
			return nil, ErrTooMany
		}
	}
	return brushes, nil
}

// blends reports whether t is where two of the brushes of its blot cross: a mix of them, and rarer than both.
func (t *tip) blends(brushes []*tip) bool {
	if t.firm() && t.colour[3] == 255 {
		return false
	}
	for i, a := range brushes {
		for _, b := range brushes[:i] {
			if 2*t.peaks < min(a.peaks, b.peaks) && t.ink.mixes(a.ink, b.ink) {
				return true
			}
		}
	}
	return false
}
