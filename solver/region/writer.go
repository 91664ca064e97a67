package region

import "segmentd/solver/picture"

// rowWriter gathers runs row by row, and joins neighbours of one region.
type rowWriter struct {
	start []int32
	runs  []Run
}

func (w *rowWriter) beginRow() { w.start = append(w.start, int32(len(w.runs))) }

func (w *rowWriter) extend(end, region int32) {
	if last := len(w.runs) - 1; last >= int(w.start[len(w.start)-1]) && w.runs[last].Region == region {
		w.runs[last].End = end
		return
	}
	w.runs = append(w.runs, Run{end, region})
}

// pixels adds a region for each pixel from column x on.
func (w *rowWriter) pixels(x int32, regions []int32) {
	for i, region := range regions {
		if i+1 == len(regions) || regions[i+1] != region {
			w.extend(x+int32(i)+1, region)
		}
	}
}

// addVisible adds the runs as row y of a picture, without its transparent pixels.
func (w *rowWriter) addVisible(runs []Run, p *picture.Picture, y int) {
	w.beginRow()
	x := int32(0)
	for _, run := range runs {
		if p.Hidden == 0 {
			w.extend(run.End, run.Region)
			continue
		}
		for ; x < run.End; x++ {
			if p.Visible(y*p.Width + int(x)) {
				w.extend(x+1, run.Region)
			} else {
				w.extend(x+1, None)
			}
		}
	}
}

// assemble stacks bands of rows.
func assemble(width, height, count int, bands ...rowWriter) *Map {
	var runs int
	for _, band := range bands {
		runs += len(band.runs)
	}
	m := &Map{Width: width, Height: height, Count: count, start: make([]int32, 0, height+1), runs: make([]Run, 0, runs)}
	for _, band := range bands {
		for _, start := range band.start {
			m.start = append(m.start, start+int32(len(m.runs)))
		}
		m.runs = append(m.runs, band.runs...)
	}
	m.start = append(m.start, int32(runs))
	return m
}
