package gpb

import (
	"context"
	"math"
	"slices"
)

const (
	largestRadius = 6
	wedges        = 2 * orientations
)

// radii are in pixels, whatever the picture's size: wider discs scored no better at full size.
var radii = [...]float64{1.5, 3, largestRadius}

// ring is what one scale adds to the disc of the last: the steps to its pixels, by wedge.
// The half-disc on one side of a boundary at orientation o is wedges o to o+7.
type ring struct {
	steps [wedges][]step
	// area is that of the whole disc, less its centre.
	area int
}

func newRings() (rings [len(radii)]ring) {
	for dy := -largestRadius; dy <= largestRadius; dy++ {
		for dx := -largestRadius; dx <= largestRadius; dx++ {
			distance := math.Hypot(float64(dx), float64(dy))
			scale := slices.IndexFunc(radii[:], func(radius float64) bool { return distance <= radius })
			if distance == 0 || scale < 0 {
				continue
			}
			// The nudge settles on which side the pixels exactly on a diameter fall.
			turns := (math.Atan2(float64(dy), float64(dx)) + math.Pi/2 + 1e-6) / (2 * math.Pi)
			steps := &rings[scale].steps[int(math.Floor(turns*wedges)+wedges)%wedges]
			*steps = append(*steps, step{dx, dy})
			for s := scale; s < len(rings); s++ {
				rings[s].area++
			}
		}
	}
	return rings
}

// halfDiscs returns each pixel's χ² distance between half-discs, summed over the cues and averaged over the scales.
func halfDiscs(ctx context.Context, pixels []histogram, nodes *nodeMap) []oriented {
	width, height := nodes.width, nodes.height
	rings := newRings()
	cues := make([]oriented, len(pixels))
	eachRow(ctx, width, height, func(y int) {
		for x := range width {
			inside := min(x, y, width-1-x, height-1-y) >= largestRadius
			var sums [wedges]histogram
			for s := range rings {
				for w, steps := range &rings[s].steps {
					for _, to := range steps {
						i := (y+to.dy)*width + x + to.dx
						if !inside {
							i = nodes.clamp(x+to.dx, y+to.dy)
						}
						sums[w].add(&pixels[i])
					}
				}
				addChiSquare(&cues[y*width+x], &sums, 1/float32(mass*rings[s].area*len(rings)))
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
