package picture_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"segmentd/solver/picture"
)

func TestFromReadsEveryKindOfImage(t *testing.T) {
	palette := color.Palette{color.NRGBA{200, 10, 30, 255}, color.NRGBA{0, 90, 250, 255}, color.NRGBA{9, 9, 9, 0}}
	bounds := image.Rect(-3, 2, 40, 19)
	for name, img := range map[string]draw.Image{
		"NRGBA": image.NewNRGBA(bounds), "RGBA": image.NewRGBA(bounds), "NRGBA64": image.NewNRGBA64(bounds),
		"RGBA64": image.NewRGBA64(bounds), "Gray": image.NewGray(bounds), "Gray16": image.NewGray16(bounds),
		"CMYK": image.NewCMYK(bounds), "Paletted": image.NewPaletted(bounds, palette),
		"part of an NRGBA": image.NewNRGBA(bounds.Inset(-4)).SubImage(bounds).(draw.Image),
	} {
		var want []uint8
		for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
			for x := bounds.Min.X; x < bounds.Max.X; x++ {
				img.Set(x, y, palette[(x*x+y)%3])
				c := color.NRGBAModel.Convert(img.At(x, y)).(color.NRGBA)
				if c.A == 0 {
					c = color.NRGBA{}
				}
				want = append(want, c.R, c.G, c.B, c.A)
			}
		}
		if got := picture.From(img); !bytes.Equal(got.Pix, want) {
			t.Errorf("%s is misread", name)
		}
	}
}

func TestFromLeavesHiddenColoursInTheImage(t *testing.T) {
	img := &image.NRGBA{Pix: []uint8{1, 2, 3, 0, 4, 5, 6, 1}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}
	p := picture.From(img)
	if img.Pix[0] != 1 || p.Pix[0] != 0 || p.Hidden != 1 || !slices.Equal(p.Mask(), []bool{false, true}) {
		t.Errorf("image %v became %+v", img.Pix, p)
	}
}

func exactLab(pixel []uint8) [3]float64 {
	var rgb [3]float64
	for c := range rgb {
		if rgb[c] = float64(pixel[c]) / 255; rgb[c] > 0.04045 {
			rgb[c] = math.Pow((rgb[c]+0.055)/1.055, 2.4)
		} else {
			rgb[c] /= 12.92
		}
	}
	f := func(r, g, b, white float64) float64 {
		v := (r*rgb[0] + g*rgb[1] + b*rgb[2]) / white
		if v > 0.008856 {
			return math.Cbrt(v)
		}
		return 7.787*v + 16.0/116
	}
	x, y, z := f(0.412453, 0.357580, 0.180423, 0.95047), f(0.212671, 0.715160, 0.072169, 1), f(0.019334, 0.119193, 0.950227, 1.08883)
	return [3]float64{116*y - 16, 500 * (x - y), 200 * (y - z)}
}

func TestLabFollowsTheFormula(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	p := &picture.Picture{Width: 300, Height: 200, Pix: make([]uint8, 4*300*200)}
	for i := range p.Pix {
		// Half of the colours are dark, where the curve bends most.
		p.Pix[i] = uint8(random.IntN(256) >> (i / 4 % 2 * 2))
	}
	copy(p.Pix, []uint8{255, 255, 255, 255, 0, 0, 0, 255})
	lab := p.Lab()
	for i := range lab.L {
		want := exactLab(p.Pix[4*i:])
		for c, got := range []float32{lab.L[i], lab.A[i], lab.B[i]} {
			if math.Abs(float64(got)-want[c]) > 0.003 {
				t.Fatalf("%v: channel %d is %v, want %v", p.Pix[4*i:4*i+3], c, got, want[c])
			}
		}
	}
}

func TestDownsampleAveragesVisiblePixels(t *testing.T) {
	grey := func(values ...uint8) (pix []uint8) {
		for _, v := range values {
			pix = append(pix, v, v, v, min(v, 1)*255)
		}
		return pix
	}
	p := &picture.Picture{Width: 5, Height: 3, Hidden: 5, Pix: grey(
		10, 20, 0, 0, 7,
		30, 0, 0, 0, 9,
		50, 60, 1, 2, 200)}
	small := p.Downsample(2)
	if small.Width != 3 || small.Hidden != 1 || !bytes.Equal(small.Pix, grey(20, 0, 8, 55, 2, 200)) {
		t.Errorf("got %+v", small)
	}
}
