// Package cue holds what is known of each pixel of a picture at its working size.
package cue

import (
	"math"

	"segmentd/solver/picture"
)

const (
	// workingPixels is about the size of the photographs that the models were fitted on.
	workingPixels = 160_000
	// longestSide bounds the working size of a strip, which the models pad to 16 pixels across.
	longestSide = 8192

	// TextureDims is the length of a texture descriptor.
	TextureDims = 12
	// TextureCell is the side of the square of working pixels that share one.
	TextureCell = 4
)

// Texture describes a place's colour and texture. Places in one segment have descriptors close together.
type Texture = [TextureDims]float32

// Maps are the cues of a picture. Its pixel (x, y) lies in working pixel (x/Factor, y/Factor),
// and working pixel (x, y) is at y*Width+x in each plane.
type Maps struct {
	Width, Height, Factor int
	Picture               *picture.Picture
	Lab                   *picture.Lab
	// Strength, from 0 to 1, says how likely a person is to draw a boundary through the pixel.
	Strength []float32
	// Broad is the strength in the picture at half the working size, where noise and fine texture have faded.
	Broad    []float32
	Textures []Texture
}

// Factor is the reduction that brings a picture to its working size.
func Factor(width, height int) int {
	byArea := int(math.Round(math.Sqrt(float64(width) * float64(height) / workingPixels)))
	return max(1, byArea, picture.Reduced(max(width, height), longestSide))
}

// New reduces a picture to its working size. The strengths and Textures are zero, for a detector to fill.
func New(p *picture.Picture) *Maps {
	factor := Factor(p.Width, p.Height)
	small := p.Downsample(factor)
	return &Maps{
		Width: small.Width, Height: small.Height, Factor: factor, Picture: small, Lab: small.Lab(),
		Strength: make([]float32, small.Width*small.Height),
		Broad:    make([]float32, small.Width*small.Height),
		Textures: make([]Texture, picture.Reduced(small.Width, TextureCell)*picture.Reduced(small.Height, TextureCell)),
	}
}

// Texture is the descriptor at working pixel (x, y).
func (m *Maps) Texture(x, y int) *Texture {
	return &m.Textures[y/TextureCell*picture.Reduced(m.Width, TextureCell)+x/TextureCell]
}

// Contrast is the distance in Lab between working pixels i and j.
func (m *Maps) Contrast(i, j int) float32 {
	return float32(math.Sqrt(float64(SquaredContrast(m.Lab, i, j))))
}

// SquaredContrast is the squared distance between pixels i and j.
func SquaredContrast(lab *picture.Lab, i, j int) float32 {
	l, a, b := lab.L[i]-lab.L[j], lab.A[i]-lab.A[j], lab.B[i]-lab.B[j]
	return l*l + a*a + b*b
}

// SquaredContrasts fills dst with SquaredContrast of (i, j), (i+1, j+1) and so on, and returns it.
func SquaredContrasts(dst []float32, lab *picture.Lab, i, j int) []float32 {
	n := len(dst)
	li, ai, bi, lj, aj, bj := lab.L[i:][:n], lab.A[i:][:n], lab.B[i:][:n], lab.L[j:][:n], lab.A[j:][:n], lab.B[j:][:n]
	for x := range dst {
		l, a, b := li[x]-lj[x], ai[x]-aj[x], bi[x]-bj[x]
		dst[x] = l*l + a*a + b*b
	}
	return dst
}

// Distance is that between two colours, or two textures.
func Distance(a, b []float32) float32 {
	var squared float32
	for i, v := range b[:len(a)] {
		squared += (a[i] - v) * (a[i] - v)
	}
	return float32(math.Sqrt(float64(squared)))
}

// Bytes is the memory that the maps hold.
func (m *Maps) Bytes() int64 {
	return int64(len(m.Picture.Pix) + 5*4*len(m.Strength) + 4*TextureDims*len(m.Textures))
}
