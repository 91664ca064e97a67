package constraint

import (
	"fmt"
	"iter"
)

func (s Set) checkBounds(width, height int) error {
	if err := s.checkCounts(); err != nil {
		return err
	}
	if sheet := s.Scribbles; sheet != nil && (sheet.Width != width || sheet.Height != height || len(sheet.Pix) != width*height) {
		return &Error{Field: "scribbles", Detail: fmt.Sprintf("they are %d×%d and the picture is %d×%d; draw them at the picture's size",
			sheet.Width, sheet.Height, width, height)}
	}
	// Nobody gives shares of so small a picture, and its first pixel is a likely one to mark.
	const iconSide = 16
	if s.looksRelative && max(width, height) > iconSide {
		return refuse("every coordinate lies between 0 and 1, like a share of the picture's size; "+
			"coordinates count pixels, so multiply x by the width, %d, and y by the height, %d", width, height)
	}
	whole := Box{0, 0, width, height}
	for where, p := range s.points() {
		if whole.Contains(p) {
			continue
		}
		hint := ""
		if whole.Contains(Point{p[1], p[0]}) {
			hint = "; it would fit with x and y swapped: a point is [x, y], not [row, column]"
		}
		return refuse("the point %v in %s is outside the %d×%d picture, where x runs from 0 to %d and y from 0 to %d%s",
			p, where, width, height, width-1, height-1, hint)
	}
	if s.Box != nil && !s.Box.within(whole) {
		return refuse("the box %v does not lie in the %d×%d picture%s", *s.Box, width, height, s.Box.hint(whole))
	}
	return nil
}

func (s Set) checkCounts() error {
	points := 0
	for i, group := range s.Groups {
		if group.Label < 1 || group.Label > MaxLabel {
			return refuse("groups[%d] has label %d; use one from 1 to %d", i, group.Label, MaxLabel)
		}
		points += len(group.Points)
	}
	if points > MaxPoints {
		return refuse("groups have %d points, and the limit is %d; send long strokes as scribbles", points, MaxPoints)
	}
	if pairs := len(s.MustLink) + len(s.CannotLink); pairs > MaxPairs {
		return refuse("there are %d pairs, and the limit is %d; groups say the same in less", pairs, MaxPairs)
	}
	return nil
}

// points yields every point that is listed, after the name of its list.
func (s Set) points() iter.Seq2[string, Point] {
	return func(yield func(string, Point) bool) {
		for _, group := range s.Groups {
			where := fmt.Sprintf("the group with label %d", group.Label)
			for _, p := range group.Points {
				if !yield(where, p) {
					return
				}
			}
		}
		for i, pairs := range [][]Pair{s.MustLink, s.CannotLink} {
			where := [...]string{"must_link", "cannot_link"}[i]
			for _, pair := range pairs {
				if !yield(where, pair[0]) || !yield(where, pair[1]) {
					return
				}
			}
		}
	}
}

func (b Box) within(whole Box) bool {
	return b[2] > 0 && b[3] > 0 && whole.Contains(Point{b[0], b[1]}) && b[2] <= whole[2]-b[0] && b[3] <= whole[3]-b[1]
}

func (b Box) hint(whole Box) string {
	const form = "; a box is [x, y, width, height]"
	switch {
	case Box{b[0], b[1], b[2] - b[0], b[3] - b[1]}.within(whole):
		return form + ", not two corners"
	case Box{b[1], b[0], b[3], b[2]}.within(whole):
		return form + ", and this one would fit with x and y swapped"
	}
	return form
}
