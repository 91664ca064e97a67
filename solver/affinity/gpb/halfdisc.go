package gpb

import (
	"context"
	"math"
)

const (
	margin = 6
	wedges = 2 * orientations
)

var radii = [...]float64{1.5, 3, margin}

// ring is what one scale adds to the disc of the last: the offsets of its pixels, by wedge.
// The half-disc on one side of a boundary at orientation o is wedges o to o+7.
type ring struct {
	offsets [wedges][]int
	// area is that of the whole disc, less its centre.
	area int
}

func newRings(stride int) (rings [len(radii)]ring) {
	for dy := -margin; dy <= margin; dy++ {
		for dx := -margin; dx <= margin; dx++ {
			// The nudge settles on which side the pixels exactly on a diameter fall.
			turns := (math.Atan2(float64(dy), float64(dx)) + math.Pi/2 + 1e-6) / (2 * math.Pi)
			wedge, placed := int(math.Floor(turns*wedges)+wedges)%wedges, false
			for s, radius := range radii {
				if distance := math.Hypot(float64(dx), float64(dy)); distance == 0 || distance > radius {
					continue
				}
				rings[s].area++
				if !placed {
					rings[s].offsets[wedge], placed = append(rings[s].offsets[wedge], dy*stride+dx), true
				}
			}
		}
	}
	return rings
}

// halfDiscs returns each pixel's χ² distance between half-discs, summed over the cues and averaged over the scales.
func halfDiscs(ctx context.Context, b binned) []oriented {
	rings := newRings(b.stride)
	cues := make([]oriented, b.width*b.height)
	eachRow(ctx, b.width, b.height, func(y int) {
		for x := range b.width {
			centre := (y+margin)*b.stride + x + margin
			var sums [wedges]histogram
			for s := range rings {
				for w, offsets := range &rings[s].offsets {
					for _, offset := range offsets {
						sums[w].add(&b.pixels[centre+offset])
					}
				}
				addChiSquare(&cues[y*b.width+x], &sums, 1/float32(mass*rings[s].area*len(rings)))
			}
		}
	})
	return cues
}

// addChiSquare adds scale · Σ (g-h)²/(g+h) over the bins, for the halves g and h at each orientation.
// g+h is the whole disc, so the orientations share one division.
func addChiSquare(dst *oriented, sums *[wedges]histogram, scale float32) {
	for word := range len(histogram{}) {
		var halves [orientations]uint64
		var half, whole uint64
		for w := range orientations {
			half += sums[w][word]
			whole += sums[w+orientations][word]
		}
		whole += half
		for o := range halves {
			halves[o] = half
			half += sums[o+orientations][word] - sums[o][word]
		}
		for shift := uint(0); shift < 64; shift += 16 {
			total := int32(uint16(whole >> shift))
			if total == 0 {
				continue
			}
			weight := scale / float32(total)
			for o, h := range &halves {
				d := float32(2*int32(uint16(h>>shift)) - total)
				dst[o] += weight * d * d
			}
		}
	}
}
