package gpb

import (
	"context"
	"math"

	"segmentd/solver/picture"
)

const (
	cueCount = 4 // brightness, a*, b* and texture
	bins     = 8
	// mass is what one pixel adds to a cue's bins. A disc's total must fit in 16 bits.
	mass = 255
)

const (
	// chromaScale is the a* or b* value half way to the last bin: bins are finer near grey, where most colours lie.
	chromaScale = 20
	// flatness is the filter response, in L* units, at which a pixel counts as half textured.
	flatness = 8
	// spread is the deviation, in bins, of the Gaussian that a value is spread by.
	spread = 0.7
)

// histogram packs each cue's bins into two words of four 16-bit counts, so that one addition serves four bins.
type histogram [2 * cueCount]uint64

func (h *histogram) add(other *histogram) {
	h[0], h[1], h[2], h[3] = h[0]+other[0], h[1]+other[1], h[2]+other[2], h[3]+other[3]
	h[4], h[5], h[6], h[7] = h[4]+other[4], h[5]+other[5], h[6]+other[6], h[7]+other[7]
}

// pack scales shares to add up to mass.
func pack(shares [bins]float32) (words [2]uint64) {
	var total float32
	for _, s := range shares {
		total += s
	}
	for b, s := range shares {
		words[b/4] |= uint64(s*(mass/total)+0.5) << (16 * (b % 4))
	}
	return words
}

// softBins spreads each of 256 levels over the bins by a Gaussian, so that a slow ramp has no steps.
var softBins = func() (table [256][2]uint64) {
	for level := range table {
		var shares [bins]float32
		for b := range shares {
			d := (float64(level)/255*(bins-1) - float64(b)) / spread
			shares[b] = float32(math.Exp(-d * d / 2))
		}
		table[level] = pack(shares)
	}
	return table
}()

// encode returns a histogram for each pixel.
func encode(ctx context.Context, lab *picture.Lab, nodes *nodeMap) []histogram {
	pixels := make([]histogram, len(lab.L))
	eachRow(ctx, lab.Width, lab.Height, func(y int) {
		for x := range lab.Width {
			i := int(nodes.source(x, y))
			l, a, b := softBins[uint8(min(max(lab.L[i], 0), 100)*2.55)], chromaBins(lab.A[i]), chromaBins(lab.B[i])
			t := texture(lab.L, nodes, i%lab.Width, i/lab.Width)
			pixels[y*lab.Width+x] = histogram{l[0], l[1], a[0], a[1], b[0], b[1], t[0], t[1]}
		}
	})
	return pixels
}

func chromaBins(v float32) [2]uint64 {
	return softBins[uint8(128+127*v/(abs(v)+chromaScale))]
}

// texture shares a pixel among fixed textons: lines in four directions, a light spot, a dark spot and flat.
// A line or spot must differ from both its sides, so a plain edge is flat and casts no halo.
func texture(lightness []float32, nodes *nodeMap, x, y int) [2]uint64 {
	var shares [bins]float32
	own := lightness[y*nodes.width+x]
	light, dark := float32(math.MaxFloat32), float32(math.MaxFloat32)
	for d, step := range [4][2]int{{1, 0}, {1, 1}, {0, 1}, {-1, 1}} {
		before, after := lightness[nodes.source(x-step[0], y-step[1])], lightness[nodes.source(x+step[0], y+step[1])]
		above, below := max(0, own-max(before, after)), max(0, min(before, after)-own)
		shares[d] = above + below
		light, dark = min(light, above), min(dark, below)
	}
	shares[4], shares[5], shares[6] = light, dark, flatness
	return pack(shares)
}

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }
