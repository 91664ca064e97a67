// Package picture holds the rasters that the solver reads and writes: colours, Lab planes and label maps.
package picture

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"sync/atomic"

	"segmentd/solver/numeric/pages"
	"segmentd/solver/numeric/parallel"
)

// Picture is an sRGB image. Pixel (x, y) is Pix[4*(y*Width+x):][:4]: red, green, blue and alpha,
// not premultiplied. A fully transparent pixel is all zeros, so its hidden colour can change nothing.
type Picture struct {
	Width, Height int
	Pix           []uint8
	// Hidden is the number of fully transparent pixels.
	Hidden int
}

// Rows calls body in parallel on bands of rows that cover a raster of the given size.
func Rows(width, height int, body func(top, bottom int)) {
	const bandPixels = 16384
	parallel.Ranges(height, max(1, bandPixels/max(1, width)), body)
}

// From converts an image, which it never alters but may share memory with.
func From(img image.Image) *Picture {
	bounds := img.Bounds()
	p := &Picture{Width: bounds.Dx(), Height: bounds.Dy()}
	if pix, ok := shareable(img); ok {
		p.Pix = pix
		if p.countHidden(); p.Hidden > 0 {
			p.Pix = slices.Clone(pix)
			p.clearHidden()
		}
		return p
	}
	p.Pix = pages.Zeros[uint8](4 * p.Width * p.Height)
	Rows(p.Width, p.Height, func(top, bottom int) { p.convert(img, top, bottom) })
	if p.countHidden(); p.Hidden > 0 {
		p.clearHidden()
	}
	return p
}

// shareable returns the image's own bytes if they are laid out as a Picture's.
func shareable(img image.Image) ([]uint8, bool) {
	width, height := img.Bounds().Dx(), img.Bounds().Dy()
	switch m := img.(type) {
	case *image.NRGBA:
		if m.Stride == 4*width {
			return m.Pix[:4*width*height], true
		}
	case *image.RGBA:
		if m.Stride == 4*width && m.Opaque() {
			return m.Pix[:4*width*height], true
		}
	}
	return nil, false
}

func (p *Picture) convert(img image.Image, top, bottom int) {
	band := image.Rect(0, top, p.Width, bottom)
	from := img.Bounds().Min.Add(band.Min)
	switch m := img.(type) {
	case *image.YCbCr, *image.Gray, *image.CMYK:
		// These are opaque, and draw has fast paths only into RGBA.
		draw.Draw(&image.RGBA{Pix: p.Pix, Stride: 4 * p.Width, Rect: p.Image().Rect}, band, img, from, draw.Src)
	case *image.Paletted:
		var palette [256]color.NRGBA
		for i, c := range m.Palette[:min(len(m.Palette), len(palette))] {
			palette[i], _ = color.NRGBAModel.Convert(c).(color.NRGBA)
		}
		for y := range band.Dy() {
			dst := p.Pix[4*p.Width*(top+y):]
			for x, index := range m.Pix[m.PixOffset(from.X, from.Y+y):][:p.Width] {
				c := palette[index]
				dst[4*x], dst[4*x+1], dst[4*x+2], dst[4*x+3] = c.R, c.G, c.B, c.A
			}
		}
	case *image.NRGBA64:
		for y := range band.Dy() {
			src := m.Pix[m.PixOffset(from.X, from.Y+y):]
			dst := p.Pix[4*p.Width*(top+y):][:4*p.Width]
			for i := range dst {
				dst[i] = src[2*i]
			}
		}
	case *image.NRGBA:
		for y := range band.Dy() {
			copy(p.Pix[4*p.Width*(top+y):][:4*p.Width], m.Pix[m.PixOffset(from.X, from.Y+y):])
		}
	default:
		draw.Draw(p.Image(), band, img, from, draw.Src)
	}
}

func (p *Picture) countHidden() {
	var total atomic.Int64
	Rows(p.Width, p.Height, func(top, bottom int) {
		var hidden int64
		band := p.Pix[4*top*p.Width : 4*bottom*p.Width]
		for len(band) >= 32 && allOpaque((*[32]uint8)(band)) {
			band = band[32:]
		}
		for i := 3; i < len(band); i += 4 {
			if band[i] == 0 {
				hidden++
			}
		}
		total.Add(hidden)
	})
	p.Hidden = int(total.Load())
}

func allOpaque(pixels *[32]uint8) bool {
	const alphas = 0xff000000ff000000
	pair := func(at int) uint64 { return binary.LittleEndian.Uint64(pixels[at:]) }
	return pair(0)&pair(8)&pair(16)&pair(24)&alphas == alphas
}

func (p *Picture) clearHidden() {
	for i := range p.Width * p.Height {
		if !p.Visible(i) {
			clear(p.Pix[4*i : 4*i+3])
		}
	}
}

// Visible reports whether pixel i = y*Width+x is anything but fully transparent.
func (p *Picture) Visible(i int) bool { return p.Pix[4*i+3] != 0 }

// Mask tells for each pixel whether it is visible. It is nil if all are.
func (p *Picture) Mask() []bool {
	if p.Hidden == 0 {
		return nil
	}
	mask := make([]bool, p.Width*p.Height)
	for i := range mask {
		mask[i] = p.Visible(i)
	}
	return mask
}

// Image is a view of the same pixels.
func (p *Picture) Image() *image.NRGBA {
	return &image.NRGBA{Pix: p.Pix, Stride: 4 * p.Width, Rect: image.Rect(0, 0, p.Width, p.Height)}
}
