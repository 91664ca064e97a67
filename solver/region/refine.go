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
		var near []candidate
		for i := top * cues.Width; i < bottom*cues.Width; i++ {
			near = r.candidates(near, i%cues.Width, i/cues.Width)
			r.beside[i] = len(near) > 1
		}
	})
	const bandCells = 8
	bands := make([]rowWriter, parallel.Pieces(cues.Height, bandCells))
	parallel.Ranges(cues.Height, bandCells, func(top, bottom int) { bands[top/bandCells] = r.band(top, bottom) })
	return assemble(p.Width, p.Height, count, bands...)
}

// band refines some rows of cells.
func (r *refiner) band(top, bottom int) (band rowWriter) {
	factor, width := r.cues.Factor, r.full.Width
	rows := make([]int32, min(factor, r.full.Height)*width)
	scores := make([]float32, factor)
	var near []candidate
	for cy := top; cy < bottom; cy++ {
		height := min(factor, r.full.Height-cy*factor)
		for cx, basin := range r.basins[cy*r.cues.Width:][:r.cues.Width] {
			left, right := cx*factor, min(width, (cx+1)*factor)
			if !r.beside[cy*r.cues.Width+cx] {
				for y := range height {
					fill(rows[y*width+left:y*width+right], basin)
				}
				continue
			}
			near = r.candidates(near, cx, cy)
			r.fitColours(near, cx, cy)
			for y := range height {
				pix := r.full.Pix[4*((cy*factor+y)*width+left):]
				r.assign(rows[y*width+left:y*width+right], scores, pix, near, r.spline[y])
			}
		}
		for y := range height {
			row := rows[y*width:][:width]
			for x := 0; x < width && r.full.Hidden > 0; x++ {
				if !r.full.Visible((cy*factor+y)*width + x) {
					row[x] = None
				}
			}
			band.beginRow()
			band.pixels(0, row)
		}
	}
	return band
}

// candidates lists the basins round a visible cell, in the memory of near.
func (r *refiner) candidates(near []candidate, cx, cy int) []candidate {
	near = near[:0]
	width, height := r.cues.Width, r.cues.Height
	own := r.basins[cy*width+cx]
	if own == None {
		return near
	}
	for v := range 3 {
		row := r.basins[min(max(cy+v-1, 0), height-1)*width:]
		for u := range 3 {
			basin := row[min(max(cx+u-1, 0), width-1)]
			if basin == None {
				basin = own
			}
			c := 0
			for c < len(near) && near[c].basin != basin {
				c++
			}
			if c == len(near) {
				near = append(near, candidate{basin: basin})
			}
			near[c].present[v][u] = shapeWeight
		}
	}
	return near
}

// fitColours gives each candidate its mean colour in the 5×5 cells round (cx, cy). They share one variance:
// the spread of the basin that weighs most there, since a thin one is all mixtures, and the noise that reducing the picture hid.
func (r *refiner) fitColours(near []candidate, cx, cy int) {
	var weights, squares [9]float32
	for y := max(0, cy-2); y < min(r.cues.Height, cy+3); y++ {
		for i := y*r.cues.Width + max(0, cx-2); i < y*r.cues.Width+min(r.cues.Width, cx+3); i++ {
			c := slices.IndexFunc(near, func(c candidate) bool { return c.basin == r.basins[i] })
			if c < 0 {
				continue
			}
			weight := float32(interiorWeight)
			if r.beside[i] {
				weight = 1
			}
			for channel, v := range r.cues.Picture.Pix[4*i:][:3] {
				near[c].slope[channel] += weight * float32(v)
				squares[c] += weight * float32(v) * float32(v)
			}
			weights[c] += weight
		}
	}
	for c := range near {
		for channel := range 3 {
			mean := near[c].slope[channel] / weights[c]
			near[c].slope[channel] = mean
			near[c].offset -= mean * mean / 2
		}
	}
	most := slices.Index(weights[:], slices.Max(weights[:]))
	spread := squares[most]/weights[most] + 2*near[most].offset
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

// assign fills one row of a cell.
func (r *refiner) assign(dst []int32, scores []float32, pix []uint8, near []candidate, down [3]float32) {
	scores, across := scores[:len(dst)], r.spline[:len(dst)]
	for i := range near {
		c := &near[i]
		// The spline's weights sum to one, so the offset can ride on them.
		before := c.offset + down[0]*c.present[0][0] + down[1]*c.present[1][0] + down[2]*c.present[2][0]
		within := c.offset + down[0]*c.present[0][1] + down[1]*c.present[1][1] + down[2]*c.present[2][1]
		after := c.offset + down[0]*c.present[0][2] + down[1]*c.present[1][2] + down[2]*c.present[2][2]
		for x := range dst {
			rgb, w := pix[4*x:4*x+3:4*x+3], &across[x]
			score := c.slope[0]*float32(rgb[0]) + c.slope[1]*float32(rgb[1]) + c.slope[2]*float32(rgb[2]) +
				(w[0]*before + w[1]*within + w[2]*after)
			if i == 0 || score > scores[x] {
				scores[x], dst[x] = score, c.basin
			}
		}
	}
}
