package region

import "slices"

// candidate is a basin that a cell's pixels may go to.
type candidate struct {
	basin int32
	// present is shapeWeight where the basin holds the cell at that place in the 3×3 neighbourhood.
	present [3][3]float32
	// A colour's log-likelihood, up to a term common to all candidates, is slope·colour + offset.
	slope  [3]float32
	offset float32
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
