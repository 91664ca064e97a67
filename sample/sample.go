// Package sample draws pictures from formulas: the one that newcomers try, and others for tests and benchmarks.
package sample

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"sync"
)

// The size of Picture.
const (
	Width  = 640
	Height = 427
)

// Picture is a landscape of six things: sky, sun, mountains, a wheat field, a meadow and a balloon.
func Picture() *image.NRGBA {
	img, _ := render(Width, Height, landscape)
	return img
}

// PNG is Picture as a file. The bytes are shared, and not to be changed.
var PNG = sync.OnceValue(func() []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, Picture()); err != nil {
		panic(err) // A valid picture and a buffer leave nothing to fail.
	}
	return file.Bytes()
})

func landscape(x, y float64) (rgb, uint16) {
	sky := rgb{92, 160, 226}.mix(rgb{166, 208, 240}, y/260).lighter(4 * mottle(x/110, y/28, 1))
	scene := layers{sky, 1}

	fromSun := math.Hypot(x-505, y-88)
	scene.paint(46-fromSun, 2, func() rgb { return rgb{255, 240, 160}.mix(rgb{255, 214, 96}, fromSun/46) })

	ridge := 252 - 92*math.Exp(-math.Abs(x-385)/85) - 58*math.Exp(-math.Abs(x-610)/60) - 40*math.Exp(-math.Abs(x-40)/70) +
		8*mottle(x/24, 0, 2) + 2*mottle(x/7, 0, 3)
	scene.paint(y-ridge, 3, func() rgb {
		rock := 7*mottle((x+0.6*y)/20, y/34, 4) + 3*mottle(x/5, y/7, 5)
		return rgb{84, 84, 138}.mix(rgb{104, 108, 156}, (y-160)/150).lighter(rock)
	})
	scene.paint(y-(300-20*math.Sin(x/130-2.3)), 4, func() rgb {
		return rgb{232, 186, 84}.lighter(5*math.Sin((x+2.4*y)/6) + 5*mottle(x/2, y/2, 6))
	})
	scene.paint(y-(362-38*math.Cos(x/175-0.5)), 5, func() rgb {
		return rgb{88, 156, 72}.mix(rgb{54, 122, 60}, (y-325)/100).lighter(7*mottle(x/1.5, y/4, 7) + 4*mottle(x/30, y/12, 8))
	})
	balloon(&scene, x-190, y-104)
	return scene.colour.lighter(2 * hash(int(x), int(y), 9)), scene.label
}

// balloon paints a sphere round the origin, the cone that is tangent to it, and a basket.
func balloon(scene *layers, x, y float64) {
	const radius, tangentY, mouthY, label = 62.0, 38.0, 82.0, 6
	depth, halfWidth := radius-math.Hypot(x, y), math.Sqrt(max(1, radius*radius-y*y))
	if y > tangentY {
		halfWidth = (radius*radius - y*tangentY) / math.Sqrt(radius*radius-tangentY*tangentY)
		depth = min(0.8*(halfWidth-math.Abs(x)), mouthY-y)
	}
	scene.paint(min(10-math.Abs(x), 8-math.Abs(y-mouthY-7)), label, func() rgb { return rgb{160, 56, 44} })
	scene.paint(depth, label, func() rgb {
		longitude := math.Asin(max(-1, min(1, x/halfWidth)))
		return rgb{204, 48, 54}.mix(rgb{240, 84, 66}, 0.5+0.35*longitude-y/220).lighter(12 * (math.Abs(math.Cos(3.5*longitude)) - 0.6))
	})
}
