package constraint

import (
	"fmt"
	"math"
)

// Parse reads constraints from JSON, in UTF-8 or, after a byte-order mark, UTF-16.
// A fractional point means the pixel that it falls in; a fractional box, every pixel that it touches.
// Any error is an *Error.
func Parse(data []byte) (Set, error) {
	if len(data) > MaxBytes {
		return Set{}, refuse("%d bytes of JSON exceed the limit of %d; send long strokes as a scribbles PNG", len(data), MaxBytes)
	}
	var p parser
	if err := p.document(data, []string{"groups", "must_link", "cannot_link", "box"}, p.value); err != nil {
		return Set{}, err
	}
	p.set.looksRelative = p.extent.looksRelative()
	return p.set, nil
}

type parser struct {
	reader
	set           Set
	points, pairs int
	extent        extent
}

func (p *parser) value(key string) error {
	switch key {
	case "groups":
		return p.list(key, p.group)
	case "must_link":
		return p.links(key, &p.set.MustLink)
	case "cannot_link":
		return p.links(key, &p.set.CannotLink)
	default:
		return p.box()
	}
}

// pixelAt is the pixel that the first two coordinates fall in.
func (p *parser) pixelAt(xy []coordinate) Point {
	p.extent.add(xy)
	return Point{int(math.Floor(float64(xy[0]))), int(math.Floor(float64(xy[1])))}
}

func (p *parser) group(index int) error {
	if index >= MaxPairs {
		return refuse("groups has more than %d entries; list each label's points in one", MaxPairs)
	}
	where := fmt.Sprintf("groups[%d]", index)
	var group Group
	err := p.object(where, []string{"label", "points"}, func(key string) (err error) {
		if key == "label" {
			group.Label, err = p.label(where, MaxLabel)
			return err
		}
		return p.list(where+".points", func(i int) error {
			if p.points++; p.points > MaxPoints {
				return refuse("groups have more than %d points; send long strokes as a scribbles PNG", MaxPoints)
			}
			var xy []coordinate
			if err := p.decoder.Decode(&bounded[[]coordinate]{&xy}); err != nil || len(xy) != 2 {
				return p.expected(fmt.Sprintf("%s.points[%d]", where, i), "a point [x, y]", err)
			}
			group.Points = append(group.Points, p.pixelAt(xy))
			return nil
		})
	})
	if err == nil && group.Label == 0 {
		return refuse("%s needs a label from 1 to %d; 0 is kept for transparent pixels", where, MaxLabel)
	}
	p.set.Groups = append(p.set.Groups, group)
	return err
}

func (p *parser) links(key string, pairs *[]Pair) error {
	return p.list(key, func(i int) error {
		if p.pairs++; p.pairs > MaxPairs {
			return refuse("there are more than %d pairs; groups say the same in less", MaxPairs)
		}
		var ends [][]coordinate
		err := p.decoder.Decode(&bounded[[][]coordinate]{&ends})
		if err != nil || len(ends) != 2 || len(ends[0]) != 2 || len(ends[1]) != 2 {
			return p.expected(fmt.Sprintf("%s[%d]", key, i), "two points [[x, y], [x, y]]", err)
		}
		*pairs = append(*pairs, Pair{p.pixelAt(ends[0]), p.pixelAt(ends[1])})
		return nil
	})
}

func (p *parser) box() error {
	var v []coordinate
	if err := p.decoder.Decode(&bounded[[]coordinate]{&v}); err != nil || (v != nil && len(v) != 4) {
		return p.expected("box", "[x, y, width, height]", err)
	}
	if v == nil {
		return nil
	}
	if v[2] <= 0 || v[3] <= 0 {
		return refuse("box has width %v and height %v; both must be positive in [x, y, width, height]", v[2], v[3])
	}
	// A sum such as 0.1 + 99.9 must not spill into one more pixel.
	const rounding = 1e-6
	end := func(start, size coordinate) int { return int(math.Ceil(float64(start+size) - rounding)) }
	corner := p.pixelAt(v)
	p.set.Box = &Box{corner[0], corner[1], end(v[0], v[2]) - corner[0], end(v[1], v[3]) - corner[1]}
	return nil
}
