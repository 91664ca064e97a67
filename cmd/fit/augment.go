package main

import (
	"math"
	"math/rand/v2"

	"segmentd/solver/picture"
)

// vary returns a random view of a photo, width×height pixels large: moved, turned, mirrored and scaled,
// then perhaps redrawn, tinted, made grey or made noisy. 200 photos are too few without this.
func vary(p photo, width, height int, zoom, angle, drawnShare float64, random *rand.Rand) photo {
	view := resample(p, width, height, zoom, angle, random)
	var noise float64
	grey := random.Float64() < 0.15
	if random.Float64() < drawnShare {
		view = redraw(view, random)
		noise, grey = 50*math.Pow(random.Float64(), 3), random.Float64() < 0.35
	} else if random.Float64() < 0.08 {
		noise = 30 * random.Float64() * random.Float64()
	}
	view.tint(random)
	view.degrade(grey, noise, random)
	return view
}

// resample interpolates the colours and takes the nearest truth. Beyond its edges the photo is reflected.
func resample(p photo, width, height int, zoom, angle float64, random *rand.Rand) photo {
	view := photo{Picture: &picture.Picture{Width: width, Height: height, Pix: make([]uint8, 4*width*height)}}
	for range p.truths {
		view.truths = append(view.truths, make([]uint16, width*height))
	}
	centre := func(side, shown int) float64 {
		return float64(side-1)/2 + (random.Float64()-0.5)*max(1, float64(side)-float64(shown)/zoom)
	}
	cx, cy := centre(p.Width, width), centre(p.Height, height)
	sin, cos := math.Sincos(angle)
	mirror := float64(2*random.IntN(2) - 1)
	for y := range height {
		for x := range width {
			u, v := mirror*(float64(x)-float64(width-1)/2)/zoom, (float64(y)-float64(height-1)/2)/zoom
			column, right := reflect(cx+cos*u-sin*v, p.Width)
			row, down := reflect(cy+sin*u+cos*v, p.Height)
			from, to := row*p.Width+column, y*width+x
			upper, lower := p.Pix[4*from:][:8], p.Pix[4*(from+p.Width):][:8]
			for c := range 4 {
				a := int(upper[c])*(256-right) + int(upper[c+4])*right
				b := int(lower[c])*(256-right) + int(lower[c+4])*right
				view.Pix[4*to+c] = uint8((a*(256-down) + b*down + 1<<15) >> 16)
			}
			for t, truth := range p.truths {
				view.truths[t][to] = truth[from+right/128+down/128*p.Width]
			}
		}
	}
	return view
}

// reflect returns the pixel before a position, and the 256ths of the way to the next.
func reflect(position float64, side int) (pixel, fraction int) {
	at, last := int(math.Abs(position)*256), 256*(side-1)-1
	if at > last {
		at = max(0, 2*last-at)
	}
	return at >> 8, at & 255
}

// tint changes exposure, contrast and white balance, and now and then swaps red and blue.
func (p photo) tint(random *rand.Rand) {
	gamma, gain, lift := math.Exp(0.2*random.NormFloat64()), math.Exp(0.12*random.NormFloat64()), 8*random.NormFloat64()
	var curves [3][256]uint8
	for c := range curves {
		balance := math.Exp(0.05 * random.NormFloat64())
		for v := range curves[c] {
			curves[c][v] = toByte(lift + 255*gain*balance*math.Pow(float64(v)/255, gamma))
		}
	}
	red := 0
	if random.Float64() < 0.1 {
		red = 2
	}
	for pixel := p.Pix; len(pixel) > 0; pixel = pixel[4:] {
		pixel[0], pixel[1], pixel[2] = curves[0][pixel[red]], curves[1][pixel[1]], curves[2][pixel[2-red]]
	}
}

func (p photo) degrade(grey bool, noise float64, random *rand.Rand) {
	for pixel := p.Pix; len(pixel) > 0 && (grey || noise > 0); pixel = pixel[4:] {
		if grey {
			luma := 0.299*float64(pixel[0]) + 0.587*float64(pixel[1]) + 0.114*float64(pixel[2])
			pixel[0] = toByte(luma + noise*random.NormFloat64())
			pixel[1], pixel[2] = pixel[0], pixel[0]
			continue
		}
		for c := range 3 {
			pixel[c] = toByte(float64(pixel[c]) + noise*random.NormFloat64())
		}
	}
}

func toByte(v float64) uint8 { return uint8(min(max(v+0.5, 0), 255)) }
