package region

import (
	"slices"

	"segmentd/solver/cue"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/picture"
)

// thinLines marks the working pixels that stand out from an even ground on both sides, across or down.
// Such a line is a mixture of its colour and the ground's in shares that change along it, so a flood
// that did not know of it would leak through its faint stretches and lose it.
func thinLines(cues *cue.Maps) []bool {
	const (
		reach = 3
		// Contrasts are squared: the line's must be 8 in Lab, and 4 times the ground's.
		faintest, evenness = 8 * 8, 4 * 4
	)
	lab, width, height := cues.Lab, cues.Width, cues.Height
	thin := make([]bool, width*height)
	// mark looks at pixels from first on, one for each place in the two buffers.
	mark := func(first, step int, lines, grounds []float32) {
		before, after := first-(reach-1)*step, first+(reach-1)*step
		cue.SquaredContrasts(grounds, lab, before, after)
		for x, line := range cue.SquaredContrasts(lines, lab, first, before) {
			if line > evenness*grounds[x] && line > faintest &&
				line > evenness*max(cue.SquaredContrast(lab, before+x, before+x-step), cue.SquaredContrast(lab, after+x, after+x+step)) {
				thin[first+x] = true
			}
		}
	}
	pixels := slices.Concat(inBands(height, func(top, bottom int32) (pixels []int) {
		lines, grounds := make([]float32, width), make([]float32, width)
		for y := int(top); y < int(bottom); y++ {
			if width > 2*reach {
				mark(y*width+reach, 1, lines[2*reach:], grounds[2*reach:])
			}
			if y >= reach && y < height-reach {
				mark(y*width, width, lines, grounds)
			}
			for x, marked := range thin[y*width:][:width] {
				if marked {
					pixels = append(pixels, y*width+x)
				}
			}
		}
		return pixels
	})...)
	for range reach {
		pixels = lengthen(thin, pixels, lab)
	}
	bridgeCorners(thin, lab)
	return thin
}

// lengthen carries each line one pixel further where its colour goes on, and adds to the list of its pixels. The ground is uneven
// near the body that a line grows from, and the line must reach that body to merge with it.
func lengthen(thin []bool, pixels []int, lab *picture.Lab) []int {
	const alike, grain = 6 * 6, 1024
	width := lab.Width
	added := make([][]int, parallel.Pieces(len(pixels), grain))
	parallel.Ranges(len(pixels), grain, func(lo, hi int) {
		for _, i := range pixels[lo:hi] {
			if x := i % width; i < width || i >= len(thin)-width || x == 0 || x == width-1 {
				continue
			}
			for _, step := range [...]int{1, -1, width, -width, width + 1, -width - 1, width - 1, -width + 1} {
				if thin[i-step] && !thin[i+step] && cue.SquaredContrast(lab, i, i+step) < alike {
					added[lo/grain] = append(added[lo/grain], i+step)
				}
			}
		}
	})
	for _, i := range slices.Concat(added...) {
		if !thin[i] {
			thin[i], pixels = true, append(pixels, i)
		}
	}
	return pixels
}

// bridgeCorners makes a slanting line 4-connected. Where two of its pixels meet only at a corner,
// it adds the likelier of the other two pixels at that corner.
func bridgeCorners(thin []bool, lab *picture.Lab) {
	for i, marked := range thin[:len(thin)-lab.Width] {
		for side := -1; marked && side <= 1; side += 2 {
			beside, below := i+side, i+lab.Width
			if x := i%lab.Width + side; x < 0 || x == lab.Width || !thin[below+side] || thin[beside] || thin[below] {
				continue
			}
			if cue.SquaredContrast(lab, i, beside) < cue.SquaredContrast(lab, i, below) {
				thin[beside] = true
			} else {
				thin[below] = true
			}
		}
	}
}
