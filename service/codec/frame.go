package codec

import (
	"image"

	"segmentd/solver/picture"
)

// onCanvas places an animation's first frame. What the frame does not cover is transparent.
func (f *file) onCanvas(frame image.Image, corner image.Point) image.Image {
	bounds := image.Rect(0, 0, f.width, f.height)
	if frame.Bounds() == bounds && corner == (image.Point{}) {
		return frame
	}
	canvas, source := image.NewNRGBA(bounds), picture.From(frame).Image()
	copyRect(canvas, source.Rect.Add(corner).Intersect(bounds), source, image.Point{})
	return canvas
}

// copyRect is draw.Draw without its trip through premultiplied colour, which would round.
func copyRect(dst *image.NRGBA, to image.Rectangle, src *image.NRGBA, from image.Point) {
	for y := range to.Dy() {
		copy(dst.Pix[dst.PixOffset(to.Min.X, to.Min.Y+y):][:4*to.Dx()], src.Pix[src.PixOffset(from.X, from.Y+y):])
	}
}
