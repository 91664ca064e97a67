// Package picturetest makes pictures for tests, from the colour of each pixel.
package picturetest

import (
	"image"
	"image/color"

	"segmentd/solver/picture"
)

// Paint returns the image whose pixel (x, y) has colour(x, y).
func Paint(width, height int, colour func(x, y int) color.NRGBA) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		img.SetNRGBA(i%width, i/width, colour(i%width, i/width))
	}
	return img
}

// Draw is Paint, as the solver's stages take it.
func Draw(width, height int, colour func(x, y int) color.NRGBA) *picture.Picture {
	return picture.From(Paint(width, height, colour))
}
