package region

import (
	"segmentd/solver/cue"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/picture"
)

const (
	// shapeWeight is how many nats of colour evidence it takes to move a border by a whole working pixel.
	shapeWeight = 4
	// leastVariance keeps differences of a few grey levels from counting as evidence.
	leastVariance = 40
	// interiorWeight favours working pixels that no border crosses, whose colours are not mixtures.
	interiorWeight = 8
)

// refiner enlarges basins to full size. A cell is the square of pixels under one working pixel.
// In a cell beside a border, each pixel goes to the nearby basin that best explains its colour and place:
// by a Gaussian round the basin's local colour, and a quadratic spline through the basin's working pixels.
// The spline alone gives a smooth curve where the colours are alike.
type refiner struct {
	full   *picture.Picture
	cues   *cue.Maps
	basins []int32
	// beside tells the working pixels that have another basin among their eight neighbours.
	beside []bool
	// spline weighs the cell before, the cell itself and the cell after, at each offset into a cell.
	spline [][3]float32
}

func refine(p *picture.Picture, cues *cue.Maps, basins []int32, count int) *Map {
	r := refiner{full: p, cues: cues, basins: basins, beside: make([]bool, len(basins))}
	for i := range cues.Factor {
		t := (float32(i) + 0.5) / float32(cues.Factor)
		r.spline = append(r.spline, [3]float32{(1 - t) * (1 - t) / 2, 0.5 + t*(1-t), t * t / 2})
	}
	picture.Rows(cues.Width, cues.Height, func(top, bottom int) {
		for y := top; y < bottom; y++ {
			r.markBeside(y)
		}
	})
	const bandCells = 8
	bands := make([]rowWriter, parallel.Pieces(cues.Height, bandCells))
	parallel.Ranges(cues.Height, bandCells, func(top, bottom int) { bands[top/bandCells] = r.band(top, bottom) })
	return assemble(p.Width, p.Height, count, bands...)
}

// rowsRound are the basins in a row of cells and in those above and below it. At the picture's edge a row repeats.
func (r *refiner) rowsRound(cy int) (rows [3][]int32) {
	for v := range rows {
		rows[v] = r.basins[min(max(cy+v-1, 0), r.cues.Height-1)*r.cues.Width:][:r.cues.Width]
	}
	return rows
}

func (r *refiner) markBeside(cy int) {
	rows := r.rowsRound(cy)
	for cx, own := range rows[1] {
		beside := false
		for _, row := range &rows {
			for _, basin := range row[max(0, cx-1):min(len(row), cx+2)] {
				beside = beside || basin != own && basin != None
			}
		}
		r.beside[cy*r.cues.Width+cx] = beside && own != None
	}
}

// band refines some rows of cells.
func (r *refiner) band(top, bottom int) (band rowWriter) {
	factor := r.cues.Factor
	rows := make([][]Run, factor)
	for cy := top; cy < bottom; cy++ {
		rows = rows[:min(factor, r.full.Height-cy*factor)]
		r.refineRow(rows, cy)
		for y, runs := range rows {
			band.addVisible(runs, r.full, cy*factor+y)
			rows[y] = runs[:0]
		}
	}
	return band
}

// refineRow adds runs to each row of pixels under a row of cells. Neighbours may have one region.
func (r *refiner) refineRow(rows [][]Run, cy int) {
	factor, width := r.cues.Factor, r.full.Width
	basins, beside := r.basins[cy*r.cues.Width:][:r.cues.Width], r.beside[cy*r.cues.Width:][:r.cues.Width]
	near := make([]candidate, 0, 9)
	for cx, basin := range basins {
		left, right := cx*factor, min(width, (cx+1)*factor)
		if beside[cx] {
			near = r.candidates(near, cx, cy)
			r.fitColours(near, cx, cy)
			for y := range rows {
				rows[y] = r.assign(rows[y], r.full.Pix[4*(cy*factor+y)*width:], left, right, near, &r.spline[y])
			}
		} else if cx+1 == len(basins) || beside[cx+1] || basins[cx+1] != basin {
			for y := range rows {
				rows[y] = append(rows[y], Run{int32(right), basin})
			}
		}
	}
}

// assign adds the runs of one row of a cell, which covers columns [left, right) of the row of pixels.
func (r *refiner) assign(runs []Run, pix []uint8, left, right int, near []candidate, down *[3]float32) []Run {
	// Each rival's lead over the first candidate is linear in the colour and the spline's weights.
	// Those sum to one, so the offset can ride on them.
	var leads [9]struct{ colour, place [3]float32 }
	for i := 1; i < len(near); i++ {
		c, first := &near[i], &near[0]
		for u := range 3 {
			leads[i].colour[u] = c.slope[u] - first.slope[u]
			leads[i].place[u] = c.offset - first.offset + down[0]*(c.present[0][u]-first.present[0][u]) +
				down[1]*(c.present[1][u]-first.present[1][u]) + down[2]*(c.present[2][u]-first.present[2][u])
		}
	}
	current := 0
	for x := left; x < right; x++ {
		rgb, w := (*[3]uint8)(pix[4*x:]), &r.spline[x-left]
		red, green, blue := float32(rgb[0]), float32(rgb[1]), float32(rgb[2])
		best, highest := 0, float32(0)
		for i := 1; i < len(near); i++ {
			l := &leads[i]
			if lead := l.colour[0]*red + l.colour[1]*green + l.colour[2]*blue + (w[0]*l.place[0] + w[1]*l.place[1] + w[2]*l.place[2]); lead > highest {
				best, highest = i, lead
			}
		}
		if best != current && x > left {
			runs = append(runs, Run{int32(x), near[current].basin})
		}
		current = best
	}
	return append(runs, Run{int32(right), near[current].basin})
}
