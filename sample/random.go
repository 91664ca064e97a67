package sample

import (
	"image"
	"math"
	"math/rand/v2"

	"segmentd/solver/picture"
)

// Segments is the number of labels in the truth of a Scene or a Drawing that is large enough to show them:
// two grounds and four objects.
const Segments = 6

var paints = [Segments]rgb{{110, 165, 220}, {80, 135, 65}, {205, 65, 55}, {235, 200, 80}, {70, 55, 115}, {225, 220, 210}}

// Scene is like a photo, with shading, texture, soft edges and sensor noise. It comes with its truth.
// A seed gives the same layout at every size.
func Scene(width, height int, seed uint64) (*image.NRGBA, *picture.Labels) {
	scale := math.Sqrt(float64(width * height))
	shade := arrange(width, height, seed, func(base rgb, label uint16, x, y float64) rgb {
		own, grain := seed*Segments+uint64(label), scale/(30+25*float64(label))
		return base.lighter(14*mottle(4*x/scale, 4*y/scale, own) + 9*mottle(x/grain, y/grain, own))
	})
	return render(width, height, func(x, y float64) (rgb, uint16) {
		colour, label := shade(x, y)
		return colour.lighter(4 * hash(int(x), int(y), seed)), label
	})
}

// Drawing has the layout of the Scene with its seed, in flat colours with hard edges.
func Drawing(width, height int, seed uint64) (*image.NRGBA, *picture.Labels) {
	shade := arrange(width, height, seed, func(base rgb, _ uint16, _, _ float64) rgb { return base })
	return render(width, height, func(x, y float64) (rgb, uint16) {
		_, label := shade(x, y)
		return paints[label-1], label
	})
}

// Noise has every channel of every pixel drawn uniformly.
func Noise(width, height int, seed uint64) *image.NRGBA {
	img, _ := render(width, height, func(x, y float64) (c rgb, _ uint16) {
		for channel := range c {
			c[channel] = 127.5 + 128*hash(3*int(x)+channel, int(y), seed)
		}
		return c, 0
	})
	return img
}

// arrange lays out a horizon and an oval in each quarter of the picture, so that none hides another.
func arrange(width, height int, seed uint64, surface func(base rgb, label uint16, x, y float64) rgb) shader {
	type oval struct{ x, y, rx, ry, lean float64 }
	random := rand.New(rand.NewPCG(seed, 0))
	between := func(lo, hi float64) float64 { return lo + (hi-lo)*random.Float64() }
	w, h := float64(width), float64(height)
	var ovals [Segments - 2]oval
	for i, quarter := range random.Perm(len(ovals)) {
		ovals[i] = oval{
			w * (float64(quarter%2)/2 + between(0.21, 0.29)), h * (float64(quarter/2)/2 + between(0.21, 0.29)),
			w * between(0.09, 0.16), h * between(0.11, 0.19), between(-0.5, 0.5),
		}
	}
	return func(x, y float64) (rgb, uint16) {
		var scene layers
		paint := func(depth float64, label uint16) {
			scene.paint(depth, label, func() rgb { return surface(paints[label-1], label, x, y) })
		}
		belowHorizon := y - h*(0.5+0.06*mottle(5*x/w, 0, seed))
		if belowHorizon < 0.5 {
			paint(1, 1)
		}
		paint(belowHorizon, 2)
		for i, o := range ovals {
			v := (y - o.y) / o.ry
			u := (x-o.x)/o.rx + o.lean*v
			paint((1-math.Sqrt(u*u+v*v))*min(o.rx, o.ry), uint16(i+3))
		}
		return scene.colour, scene.label
	}
}
