package picture

import (
	"math"

	"segmentd/solver/numeric/pages"
)

// Lab is a picture in CIE L*a*b* (sRGB, D65), a plane per channel. Pixel (x, y) is at y*Width+x.
type Lab struct {
	Width, Height int
	L, A, B       []float32
}

// Lab converts the picture. Transparent pixels come out black.
func (p *Picture) Lab() *Lab {
	n := p.Width * p.Height
	planes := pages.Scratch[float32](3 * n)
	lab := &Lab{Width: p.Width, Height: p.Height, L: planes[:n:n], A: planes[n : 2*n : 2*n], B: planes[2*n:]}
	Rows(p.Width, p.Height, func(top, bottom int) {
		lo, hi := top*p.Width, bottom*p.Width
		ToLab(lab.L[lo:hi], lab.A[lo:hi], lab.B[lo:hi], p.Pix[4*lo:4*hi])
	})
	return lab
}

// ToLab converts a run of RGBA pixels, to within 0.002 of the formula in each channel.
func ToLab(l, a, b []float32, rgba []uint8) {
	a, b = a[:len(l)], b[:len(l)]
	for i := range l {
		pixel := rgba[4*i : 4*i+3]
		red, green, blue := linear[pixel[0]], linear[pixel[1]], linear[pixel[2]]
		// The sRGB to XYZ matrix, each row divided by the D65 white point.
		fx := compress(0.412453/0.95047*red + 0.357580/0.95047*green + 0.180423/0.95047*blue)
		fy := compress(0.212671*red + 0.715160*green + 0.072169*blue)
		fz := compress(0.019334/1.08883*red + 0.119193/1.08883*green + 0.950227/1.08883*blue)
		l[i], a[i], b[i] = 116*fy-16, 500*(fx-fy), 200*(fy-fz)
	}
}

// curveSteps is the number of straight pieces that stand for Lab's cube root on [0, 1].
const curveSteps = 4000

// linear undoes sRGB's gamma, in units of 1/curveSteps.
var linear = func() (table [256]float32) {
	for i := range table {
		v := float64(i) / 255
		if v <= 0.04045 {
			table[i] = float32(curveSteps * v / 12.92)
		} else {
			table[i] = float32(curveSteps * math.Pow((v+0.055)/1.055, 2.4))
		}
	}
	return table
}()

// curve holds the value and the slope of each piece. Its length lets a mask replace the bounds check.
var curve = func() (table [4096][2]float32) {
	f := func(step int) float64 {
		t := float64(step) / curveSteps
		if t <= 0.008856 {
			return 7.787*t + 16.0/116
		}
		return math.Cbrt(t)
	}
	for i := range table {
		table[i] = [2]float32{float32(f(i)), float32(f(i+1) - f(i))}
	}
	return table
}()

func compress(t float32) float32 {
	step := int32(t)
	piece := &curve[step&4095]
	return piece[0] + piece[1]*(t-float32(step))
}
