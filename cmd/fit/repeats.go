package main

import (
	"math"
	"math/rand/v2"

	"segmentd/solver/picture"
)

// repeats draws scattered shapes of a few kinds, like cells on a slide or letters on a page. Its truth has one
// segment for each kind, which no photo's has: a mark on one such shape is meant for all that look the same.
func repeats(width, height int, random *rand.Rand) photo {
	p := photo{Picture: &picture.Picture{Width: width, Height: height, Pix: make([]uint8, 4*width*height)}}
	truth, kinds := make([]uint16, width*height), 1+random.IntN(3)
	for kind := range kinds {
		count := int(math.Pow(30, random.Float64()))
		radius := math.Sqrt(float64(width*height)/float64(count*kinds+2)) * (0.1 + 0.2*random.Float64())
		thinness, round := math.Exp(2*random.Float64()*random.Float64()), random.IntN(2) == 0
		for range count {
			stamp(truth, width, uint16(kind+1), radius*(0.7+0.6*random.Float64()), thinness, round, random)
		}
	}
	colours := make([][3]float64, kinds+1)
	for kind := range colours {
		colours[kind] = [3]float64{255 * random.Float64(), 255 * random.Float64(), 255 * random.Float64()}
	}
	shading := 0.4 * random.Float64() * random.Float64()
	for i, kind := range truth {
		for c, v := range colours[kind] {
			p.Pix[4*i+c] = toByte(v * (1 - shading*float64(i%width)/float64(width)))
		}
		p.Pix[4*i+3] = 255
	}
	p.truths = [][]uint16{truth}
	p.degrade(random.Float64() < 0.15, 25*math.Pow(random.Float64(), 2), random)
	return p
}

// stamp puts an ellipse or a rectangle at a random place and angle.
func stamp(truth []uint16, width int, label uint16, radius, thinness float64, round bool, random *rand.Rand) {
	height := len(truth) / width
	cx, cy, reach := random.IntN(width), random.IntN(height), int(2*radius*thinness)
	sin, cos := math.Sincos(math.Pi * random.Float64())
	norm := math.Max
	if round {
		norm = math.Hypot
	}
	for y := max(0, cy-reach); y < min(height, cy+reach); y++ {
		for x := max(0, cx-reach); x < min(width, cx+reach); x++ {
			u, v := cos*float64(x-cx)+sin*float64(y-cy), cos*float64(y-cy)-sin*float64(x-cx)
			if norm(math.Abs(u)/math.Sqrt(thinness), math.Abs(v)*thinness) < radius {
				truth[y*width+x] = label
			}
		}
	}
}
