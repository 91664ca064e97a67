package sample

import (
	"image"
	"math"

	"segmentd/solver/numeric/parallel"
	"segmentd/solver/picture"
)

// rgb is a colour with channels from 0 to 255.
type rgb [3]float64

func (c rgb) mix(other rgb, share float64) rgb {
	share = max(0, min(1, share))
	for i := range c {
		c[i] += share * (other[i] - c[i])
	}
	return c
}

func (c rgb) lighter(by float64) rgb { return rgb{c[0] + by, c[1] + by, c[2] + by} }

// shader gives the colour and the label of the pixel at (x, y).
type shader func(x, y float64) (rgb, uint16)

func render(width, height int, shade shader) (*image.NRGBA, *picture.Labels) {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	truth := &picture.Labels{Width: width, Height: height, Pix: make([]uint16, width*height)}
	parallel.Each(height, func(y int) {
		for x := range width {
			i := y*width + x
			var c rgb
			c, truth.Pix[i] = shade(float64(x), float64(y))
			for channel, v := range c {
				img.Pix[4*i+channel] = uint8(max(0, min(255, v+0.5)))
			}
			img.Pix[4*i+3] = 255
		}
	})
	return img, truth
}

// layers paints shapes over each other with anti-aliased edges.
type layers struct {
	colour rgb
	label  uint16
}

// paint covers the pixel with a shape whose edge it lies depth pixels inside of; outside, depth is negative.
func (l *layers) paint(depth float64, label uint16, colour func() rgb) {
	if depth > -0.5 {
		l.colour = l.colour.mix(colour(), depth+0.5)
	}
	if depth > 0 {
		l.label = label
	}
}

// hash is a repeatable random number in [-1, 1) for a lattice point, by SplitMix64's mixer.
func hash(x, y int, seed uint64) float64 {
	h := uint64(x)*0x9e3779b97f4a7c15 + uint64(y)*0xc2b2ae3d27d4eb4f + seed*0x165667b19e3779f9
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return float64(h>>11)/(1<<52) - 1
}

// mottle is smooth noise in [-1, 1] that changes over a distance of 1.
func mottle(x, y float64, seed uint64) float64 {
	left, top := math.Floor(x), math.Floor(y)
	i, j, u, v := int(left), int(top), x-left, y-top
	u, v = u*u*(3-2*u), v*v*(3-2*v)
	upper := (1-u)*hash(i, j, seed) + u*hash(i+1, j, seed)
	lower := (1-u)*hash(i, j+1, seed) + u*hash(i+1, j+1, seed)
	return (1-v)*upper + v*lower
}
