package region

import (
	"cmp"
	"image"
	"iter"
	"slices"

	"segmentd/solver/constraint"
)

// Split divides each region that holds marks of several classes, which is their Group: its pixels go to the class whose mark
// is nearest within the region. Then it halves the largest regions until there are atLeast regions,
// or each is one pixel. Marks on transparent pixels are ignored; of two on one pixel, the first counts.
// It returns m itself if there is nothing to divide.
func (m *Map) Split(marks iter.Seq[constraint.Run], atLeast int) *Map {
	m = m.divide(marks)
	for m.Count < atLeast {
		ends := m.endsOfLargest(atLeast - m.Count)
		if len(ends) == 0 {
			break
		}
		m = m.divide(slices.Values(ends))
	}
	return m
}

// endsOfLargest marks the first and the last pixel of up to n of the largest regions.
func (m *Map) endsOfLargest(n int) []constraint.Run {
	type extent struct {
		area        int32
		first, last constraint.Run
	}
	extents := make([]extent, m.Count)
	for s := range m.spans {
		e := &extents[s.Region]
		if e.area == 0 {
			e.first = constraint.Run{Y: s.y, Left: s.from, Right: s.from + 1}
		}
		e.area += s.End - s.from
		e.last = constraint.Run{Y: s.y, Left: s.End - 1, Right: s.End, Group: 1}
	}
	slices.SortStableFunc(extents, func(a, b extent) int { return cmp.Compare(b.area, a.area) })
	var ends []constraint.Run
	for _, e := range extents[:min(n, len(extents))] {
		if e.area > 1 {
			ends = append(ends, e.first, e.last)
		}
	}
	return ends
}

func (m *Map) divide(marks iter.Seq[constraint.Run]) *Map {
	held, mixed := make([][]constraint.Run, m.Count), make([]bool, m.Count)
	for mark := range marks {
		for s := range m.within(mark.Y, mark.Left, mark.Right) {
			held[s.Region] = append(held[s.Region], constraint.Run{Y: s.y, Left: s.from, Right: s.End, Group: mark.Group})
			mixed[s.Region] = mixed[s.Region] || mark.Group != held[s.Region][0].Group
		}
	}
	if !slices.Contains(mixed, true) {
		return m
	}
	spans := make([][]span, m.Count)
	for s := range m.spans {
		if mixed[s.Region] {
			spans[s.Region] = append(spans[s.Region], s)
		}
	}
	count := int32(m.Count)
	divided := make([][]int32, len(m.runs))
	var scratch patch
	for region, own := range spans {
		if own != nil {
			scratch.cover(own)
			count = scratch.spread(held[region], int32(region), count)
			for _, s := range own {
				divided[s.index] = slices.Clone(scratch.under(s))
			}
		}
	}
	var w rowWriter
	for y := range m.Height {
		w.beginRow()
		for i := m.start[y]; i < m.start[y+1]; i++ {
			if run := m.runs[i]; divided[i] == nil {
				w.extend(run.End, run.Region)
			} else {
				w.pixels(run.End-int32(len(divided[i])), divided[i])
			}
		}
	}
	return assemble(m.Width, m.Height, int(count), w)
}

// patch holds a value for each pixel of a region's bounding box and of a margin round it.
type patch struct {
	bounds image.Rectangle
	spans  []span
	pix    []int32
}

// In a patch, a pixel is outside the region, waiting in it, or else holds its new region.
const outside, waiting = -1, -2

func (p *patch) index(x, y int) int { return (y-p.bounds.Min.Y)*p.bounds.Dx() + x - p.bounds.Min.X }

func (p *patch) under(s span) []int32 { return p.pix[p.index(int(s.from), int(s.y)):][:s.End-s.from] }

func (p *patch) cover(spans []span) {
	p.spans, p.bounds = spans, image.Rectangle{}
	for _, s := range spans {
		p.bounds = p.bounds.Union(image.Rect(int(s.from), int(s.y), int(s.End), int(s.y)+1).Inset(-1))
	}
	size := p.bounds.Dx() * p.bounds.Dy()
	p.pix = slices.Grow(p.pix[:0], size)[:size]
	fill(p.pix, outside)
	for _, s := range spans {
		fill(p.under(s), waiting)
	}
}

// spread grows a region from each class's marks, breadth first. The first class keeps the old number, as do
// pixels that no mark reaches; the others are numbered from count on. It returns the new count.
func (p *patch) spread(marks []constraint.Run, old, count int32) int32 {
	regions := map[int32]int32{marks[0].Group: old}
	var queue []int
	for _, mark := range marks {
		for at := p.index(int(mark.Left), int(mark.Y)); at < p.index(int(mark.Right), int(mark.Y)); at++ {
			if p.pix[at] != waiting {
				continue
			}
			if _, known := regions[mark.Group]; !known {
				regions[mark.Group] = count
				count++
			}
			p.pix[at] = regions[mark.Group]
			queue = append(queue, at)
		}
	}
	for head := 0; head < len(queue); head++ {
		at := queue[head]
		for _, next := range [4]int{at - 1, at + 1, at - p.bounds.Dx(), at + p.bounds.Dx()} {
			if p.pix[next] == waiting {
				p.pix[next] = p.pix[at]
				queue = append(queue, next)
			}
		}
	}
	for _, s := range p.spans {
		pixels := p.under(s)
		for i, region := range pixels {
			if region == waiting {
				pixels[i] = old
			}
		}
	}
	return count
}

func fill(dst []int32, value int32) {
	for i := range dst {
		dst[i] = value
	}
}
