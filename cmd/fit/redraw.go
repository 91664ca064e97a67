package main

import (
	"math"
	"math/rand/v2"
	"slices"
)

// drawing is a photo's truth painted as a logo, a diagram, a micrograph or a page might be.
// BSDS has only photographs, in which people leave thin lines and small flat shapes unmarked.
type drawing struct {
	photo
	truth  []uint16
	fills  []filling
	random *rand.Rand
	// contrast is how far colours stray from grey.
	contrast float64
}

type colour = [3]float64

// filling is a ground, perhaps with rows of specks on it, as in a block of print.
type filling struct {
	ground, ink      colour
	density          float64
	pitch, inkedRows int
}

// redraw paints over a photo, and keeps one of its truths.
func redraw(p photo, random *rand.Rand) photo {
	d := drawing{photo: p, truth: p.truths[random.IntN(len(p.truths))], random: random, contrast: min(1, 0.15+1.5*random.Float64())}
	d.truths = [][]uint16{d.truth}
	d.fill()
	if random.Float64() < 0.7 {
		for range random.IntN(2 + d.Width*d.Height/5000) {
			d.stroke()
		}
	}
	for range random.IntN(3) * random.IntN(3) {
		d.blur()
	}
	return d.photo
}

func (d *drawing) anyColour() (c colour) {
	shade, vivid := d.random.Float64(), d.random.Float64() < 0.7
	for i := range c {
		if vivid {
			shade = d.random.Float64()
		}
		c[i] = 128 + d.contrast*min(max(330*(shade-0.5), -128), 127)
	}
	return c
}

// fill paints each segment. In a third of the drawings many share one ground, and become one segment if bare.
func (d *drawing) fill() {
	paper, onPaper := d.anyColour(), d.random.Float64() < 0.33
	d.fills = []filling{{ground: paper}}
	labels := make([]uint16, slices.Max(d.truth)+1)
	for label := range labels {
		f, chance := filling{ground: d.anyColour()}, d.random.Float64()
		if onPaper && chance < 0.5 {
			continue
		}
		if onPaper && chance < 0.75 || chance > 0.95 {
			f.ink, f.density, f.pitch = f.ground, 0.2+0.4*d.random.Float64(), 3+d.random.IntN(10)
			f.ground, f.inkedRows = paper, max(f.pitch/2, f.pitch-d.random.IntN(f.pitch))
		}
		labels[label], d.fills = uint16(len(d.fills)), append(d.fills, f)
	}
	for i, label := range d.truth {
		d.truth[i] = labels[label]
		f := &d.fills[d.truth[i]]
		d.blend(i, f.ground, 1)
		if f.density > 0 && i/d.Width%f.pitch < f.inkedRows && d.random.Float64() < f.density {
			d.blend(i, f.ink, 0.5+d.random.Float64()/2)
		}
	}
}

// stroke draws an arc with round ends, from a hairline to a blob. It is a segment of its own,
// or a limb of the one it starts in.
func (d *drawing) stroke() {
	radius, length := 0.2*math.Exp(4.2*d.random.Float64()), 40+160*d.random.Float64()
	if radius > 4 {
		length *= d.random.Float64() * d.random.Float64()
	}
	x, y := d.random.Float64()*float64(d.Width), d.random.Float64()*float64(d.Height)
	heading, bend := 2*math.Pi*d.random.Float64(), 0.04*d.random.NormFloat64()*d.random.Float64()
	label := d.truth[int(y)*d.Width+int(x)]
	if d.random.Float64() < 0.5 || d.fills[label].density > 0 {
		label, d.fills = uint16(len(d.fills)), append(d.fills, filling{ground: d.anyColour()})
	}
	cover := make([]float32, len(d.truth))
	for step := max(0.5, radius/4); length >= 0; length -= step {
		for v := max(0, int(y-radius-1)); v < min(d.Height, int(y+radius+2)); v++ {
			for u := max(0, int(x-radius-1)); u < min(d.Width, int(x+radius+2)); u++ {
				inside := radius + 0.5 - math.Hypot(float64(u)-x, float64(v)-y)
				cover[v*d.Width+u] = max(cover[v*d.Width+u], float32(min(1, inside)))
			}
		}
		x, y, heading = x+step*math.Cos(heading), y+step*math.Sin(heading), heading+step*bend
	}
	for i, share := range cover {
		if share > 0 {
			d.blend(i, d.fills[label].ground, float64(share))
		}
		if float64(share) > min(0.5, radius/4) {
			d.truth[i] = label
		}
	}
}

func (d *drawing) blend(pixel int, c colour, share float64) {
	for i, v := range c {
		d.Pix[4*pixel+i] = toByte(share*v + (1-share)*float64(d.Pix[4*pixel+i]))
	}
}

func (d *drawing) blur() {
	for _, step := range []int{4, 4 * d.Width} {
		sharp := slices.Clone(d.Pix)
		for i := step; i < len(sharp)-step; i++ {
			d.Pix[i] = uint8((int(sharp[i-step]) + 2*int(sharp[i]) + int(sharp[i+step]) + 2) / 4)
		}
	}
}
