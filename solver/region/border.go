package region

import "segmentd/solver/cue"

// Border is where regions A and B touch, with A < B.
type Border struct {
	A, B int32
	Line
}

// Line holds integrals along a border, so that the line of a union is the sum of its parts' lines.
type Line struct {
	Length float32
	// Strength and Broad are the integrals of the boundary strengths, and Contrast that of the step in Lab across the border.
	Strength, Broad, Contrast float32
	// Grades is the length in each range of strength: faint, weak, fair and strong.
	Grades [4]float32
	// Least and Most are the extremes of the strength.
	Least, Most float32
}

// MeanStrength is the mean boundary strength, from 0 to 1.
func (l *Line) MeanStrength() float32 { return l.Strength / l.Length }

// Add makes l the line of both borders.
func (l *Line) Add(o *Line) {
	l.Length += o.Length
	l.Strength += o.Strength
	l.Broad += o.Broad
	l.Contrast += o.Contrast
	for i := range l.Grades {
		l.Grades[i] += o.Grades[i]
	}
	l.Least, l.Most = min(l.Least, o.Least), max(l.Most, o.Most)
}

// addStep adds a stretch of border that runs between working pixels i and j.
func (l *Line) addStep(cues *cue.Maps, i, j int, length float32) {
	strength := (cues.Strength[i] + cues.Strength[j]) / 2
	l.Length += length
	l.Strength += length * strength
	l.Broad += length * (cues.Broad[i] + cues.Broad[j]) / 2
	l.Contrast += length * cues.Contrast(i, j)
	l.Grades[grade[int(strength*16)]] += length
	l.Least, l.Most = min(l.Least, strength), max(l.Most, strength)
}

// grade is indexed by sixteenths of strength.
var grade = [17]uint8{0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3}

// borderList finds borders by their ends. Each region's borders with higher ones form a chain, the newest first. Links count from 1.
type borderList struct {
	borders       []Border
	newest, older []int32
}

func (l *borderList) between(a, b int32) *Line {
	for link := l.newest[a]; link > 0; link = l.older[link-1] {
		if l.borders[link-1].B == b {
			return &l.borders[link-1].Line
		}
	}
	l.borders, l.older = append(l.borders, Border{a, b, Line{Least: 1}}), append(l.older, l.newest[a])
	l.newest[a] = int32(len(l.borders))
	return &l.borders[len(l.borders)-1].Line
}

func describeBorders(m *Map, cues *cue.Maps) []Border {
	all := borderList{borders: make([]Border, 0, 3*m.Count), newest: make([]int32, m.Count)}
	for _, band := range inBands(m.Height, func(top, bottom int32) []Border { return bordersWithin(m, cues, top, bottom) }) {
		for i := range band {
			all.between(band[i].A, band[i].B).Add(&band[i].Line)
		}
	}
	return all.borders
}

func bordersWithin(m *Map, cues *cue.Maps, top, bottom int32) []Border {
	list := borderList{borders: make([]Border, 0, m.Count/2), newest: make([]int32, m.Count)}
	factor := int32(cues.Factor)
	// astride gives the two cells whose centres lie either side of the crack before a pixel.
	astride := func(at int32, cells int) (before, after int) {
		after = int((at + factor/2) / factor)
		return max(0, after-1), min(after, cells-1)
	}
	for c := range m.contacts(top, bottom) {
		a, b := m.runs[c.a].Region, m.runs[c.b].Region
		if a == b {
			continue
		}
		line := list.between(min(a, b), max(a, b))
		if !c.stacked {
			left, right := astride(c.from, cues.Width)
			row := int(c.y/factor) * cues.Width
			line.addStep(cues, row+left, row+right, 1)
			continue
		}
		above, below := astride(c.y, cues.Height)
		for x := c.from; x < c.to; x += factor {
			column := int(x / factor)
			line.addStep(cues, above*cues.Width+column, below*cues.Width+column, float32(min(factor, c.to-x)))
		}
	}
	return list.borders
}
