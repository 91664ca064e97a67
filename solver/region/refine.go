package region

import (
	"slices"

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

// candidate is a basin that a cell's pixels may go to.
type candidate struct {
	basin int32
	// present is shapeWeight where the basin holds the cell at that place in the 3×3 neighbourhood.
	present [3][3]float32
	// A colour's log-likelihood, up to a term common to all candidates, is slope·colour + offset.
	slope  [3]float32
	offset float32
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

// candidates lists the basins round a visible cell, in the memory of near.
func (r *refiner) candidates(near []candidate, cx, cy int) []candidate {
	near = near[:0]
	rows := r.rowsRound(cy)
	own := rows[1][cx]
	for v, row := range &rows {
		for u := range 3 {
			basin := row[min(max(cx+u-1, 0), len(row)-1)]
			if basin == None {
				basin = own
			}
			c := find(near, basin)
			if c == len(near) {
				near = append(near, candidate{basin: basin})
			}
			near[c].present[v][u] = shapeWeight
		}
	}
	return near
}

// find returns len(near) for a basin that is no candidate.
func find(near []candidate, basin int32) (c int) {
	for c < len(near) && near[c].basin != basin {
		c++
	}
	return c
}

// fitColours gives each candidate its mean colour in the 5×5 cells round (cx, cy). They share one variance:
// the spread of the basin that weighs most there, since a thin one is all mixtures, and the noise that reducing the picture hid.
func (r *refiner) fitColours(near []candidate, cx, cy int) {
	var sums [10]struct{ weight, red, green, blue, squares int }
	left, right := max(0, cx-2), min(r.cues.Width, cx+3)
	for y := max(0, cy-2); y < min(r.cues.Height, cy+3); y++ {
		for i := y*r.cues.Width + left; i < y*r.cues.Width+right; i++ {
			sum, pixel, weight := &sums[find(near, r.basins[i])], (*[3]uint8)(r.cues.Picture.Pix[4*i:]), interiorWeight
			if r.beside[i] {
				weight = 1
			}
			red, green, blue := int(pixel[0]), int(pixel[1]), int(pixel[2])
			sum.weight, sum.squares = sum.weight+weight, sum.squares+weight*(red*red+green*green+blue*blue)
			sum.red, sum.green, sum.blue = sum.red+weight*red, sum.green+weight*green, sum.blue+weight*blue
		}
	}
	most := 0
	for c, sum := range sums[:len(near)] {
		for channel, total := range [3]int{sum.red, sum.green, sum.blue} {
			mean := float32(total) / float32(sum.weight)
			near[c].slope[channel] = mean
			near[c].offset -= mean * mean / 2
		}
		if sum.weight > sums[most].weight {
			most = c
		}
	}
	spread := float32(sums[most].squares)/float32(sums[most].weight) + 2*near[most].offset
	precision := 1 / (leastVariance + max(0, spread) + r.noise(cx, cy))
	for c := range near {
		near[c].offset *= precision
		for channel := range 3 {
			near[c].slope[channel] *= precision
		}
	}
}

// noise is the median squared difference between neighbours along a cell's diagonal. Each pixel gives
// the lesser of the differences across and down, so that a clean edge counts for nothing.
func (r *refiner) noise(cx, cy int) float32 {
	factor, p := r.cues.Factor, r.full
	difference := func(i, j int) (sum int) {
		for channel := range 3 {
			d := int(p.Pix[4*i+channel]) - int(p.Pix[4*j+channel])
			sum += d * d
		}
		return sum
	}
	samples := make([]int, 0, 8)
	for d := 0; d < factor && cx*factor+d+1 < p.Width && cy*factor+d+1 < p.Height; d += 1 + factor/cap(samples) {
		i := (cy*factor+d)*p.Width + cx*factor + d
		samples = append(samples, min(difference(i, i+1), difference(i, i+p.Width)))
	}
	if len(samples) == 0 {
		return 0
	}
	slices.Sort(samples)
	return float32(samples[len(samples)/2])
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
