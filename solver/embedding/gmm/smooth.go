package gmm

import (
	"math"

	"segmentd/solver/numeric/parallel"
)

// These two were chosen on BSDS500 train.
const (
	// reach is the filter's spatial deviation, as a share of the picture's longer side.
	reach = 0.15
	// contrast is its deviation in colour, in Lab units.
	contrast = 25.0
)

const (
	smoothingPasses = 3
	// stripWidth is the number of rows or columns in one piece of a parallel pass.
	stripWidth = 64
)

// Smooth flattens texture and keeps edges, by the recursive domain transform of Gastal and
// Oliveira (2011). It takes the Lab planes of a picture and returns the colours of its opaque
// pixels, in order. Nothing passes through a transparent pixel; a nil mask has none.
func Smooth(lab [3][]float32, width int, opaque []bool) []Color {
	colors := make([]Color, len(lab[0]))
	for i := range colors {
		colors[i] = Color{lab[0][i], lab[1][i], lab[2][i]}
	}
	height := len(colors) / width
	spatial := reach * float64(max(width, height))
	left, up := couplings(colors, opaque, 1, spatial), couplings(colors, opaque, width, spatial)
	for range smoothingPasses {
		parallel.Ranges(height, stripWidth, func(lo, hi int) { smoothRows(colors[lo*width:hi*width], left[lo*width:], width) })
		parallel.Ranges(width, stripWidth, func(lo, hi int) { smoothColumns(colors, up, width, lo, hi) })
		// Each pass has half the deviation of the last.
		for i := range left {
			left[i], up[i] = square(left[i]), square(up[i])
		}
	}
	if opaque == nil {
		return colors
	}
	kept := colors[:0]
	for i, c := range colors {
		if opaque[i] {
			kept = append(kept, c)
		}
	}
	return kept
}

// square rounds to 0 long before the slow subnormal range.
func square(coupling float32) float32 {
	if coupling < 1e-4 {
		return 0
	}
	return coupling * coupling
}

// couplings returns, for the first pass, the share of pixel i-step that is blended into pixel i.
func couplings(colors []Color, opaque []bool, step int, spatial float64) []float32 {
	// The passes' variances add up to spatial².
	first := spatial * math.Sqrt(3) * (1 << (smoothingPasses - 1)) / math.Sqrt(1<<(2*smoothingPasses)-1)
	shares := make([]float32, len(colors))
	parallel.Ranges(len(colors), stripWidth*stripWidth, func(lo, hi int) {
		for i := max(lo, step); i < hi; i++ {
			if opaque != nil && (!opaque[i] || !opaque[i-step]) {
				continue
			}
			var change float64
			for c, v := range colors[i] {
				change += math.Abs(float64(v - colors[i-step][c]))
			}
			shares[i] = float32(math.Exp(-math.Sqrt2 / first * (1 + spatial/contrast*change)))
		}
	})
	return shares
}

func smoothRows(colors []Color, left []float32, width int) {
	for start := 0; start < len(colors); start += width {
		for i := start + 1; i < start+width; i++ {
			blend(&colors[i], &colors[i-1], left[i])
		}
		for i := start + width - 1; i > start; i-- {
			blend(&colors[i-1], &colors[i], left[i])
		}
	}
}

func smoothColumns(colors []Color, up []float32, width, lo, hi int) {
	for start := width; start < len(colors); start += width {
		for i := start + lo; i < start+hi; i++ {
			blend(&colors[i], &colors[i-width], up[i])
		}
	}
	for start := len(colors) - width; start > 0; start -= width {
		for i := start + lo; i < start+hi; i++ {
			blend(&colors[i-width], &colors[i], up[i])
		}
	}
}

func blend(into, from *Color, share float32) {
	into[0] += share * (from[0] - into[0])
	into[1] += share * (from[1] - into[1])
	into[2] += share * (from[2] - into[2])
}
