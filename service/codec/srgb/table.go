package srgb

import (
	"image"
	"math"
	"sync"

	"segmentd/solver/numeric/parallel"
	"segmentd/solver/picture"
)

// table holds a transform on a grid of device colours. It keeps linear, unclamped sRGB, which is
// smooth where the encoded values have a corner, at the edge of the gamut.
type table struct {
	side int
	cmyk bool
	// nodes has the first channel changing fastest.
	nodes [][3]float32
	// cell and offset place each 8-bit value between two nodes.
	cell   [256]int
	offset [256]float32
}

func newTable(toSRGB transform, cmyk bool) *table {
	t := &table{side: 33, cmyk: cmyk}
	count := t.side * t.side * t.side
	if cmyk {
		t.side = 17
		count = t.side * t.side * t.side * t.side
	}
	t.nodes = make([][3]float32, count)
	parallel.Ranges(count, 4096, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			var device [4]float64
			for channel, rest := 0, i; rest > 0; channel, rest = channel+1, rest/t.side {
				device[channel] = float64(rest%t.side) / float64(t.side-1)
			}
			r, g, b := toSRGB(device)
			t.nodes[i] = [3]float32{linear(r), linear(g), linear(b)}
		}
	})
	for v := range t.cell {
		position := float32(v*(t.side-1)) / 255
		t.cell[v] = min(int(position), t.side-2)
		t.offset[v] = position - float32(t.cell[v])
	}
	return t
}

func linear(encoded float64) float32 {
	if encoded <= 0.04045 {
		return float32(encoded / 12.92)
	}
	return float32(math.Pow((encoded+0.055)/1.055, 2.4))
}

// encodeSteps is fine enough that the darkest 8-bit levels are five steps apart.
const encodeSteps = 1 << 14

var encoded = sync.OnceValue(func() *[encodeSteps + 1]uint8 {
	var levels [encodeSteps + 1]uint8
	for level := 1; level < 256; level++ {
		for step := int(math.Ceil(float64(linear((float64(level)-0.5)/255)) * encodeSteps)); step <= encodeSteps; step++ {
			levels[step] = uint8(level)
		}
	}
	return &levels
})

// apply converts the pixels in place. For CMYK, the fourth byte of each comes in as black and leaves as alpha.
func (t *table) apply(img *image.NRGBA) {
	levels := encoded()
	encode := func(v float32) uint8 { return levels[max(0, min(encodeSteps, int(v*encodeSteps+0.5)))] }
	cube := t.side * t.side * t.side
	picture.Rows(img.Rect.Dx(), img.Rect.Dy(), func(top, bottom int) {
		for band := img.Pix[top*img.Stride : bottom*img.Stride]; len(band) >= 4; band = band[4:] {
			pixel := (*[4]uint8)(band)
			var r, g, b float32
			if t.cmyk {
				base, share := t.cell[pixel[3]]*cube, t.offset[pixel[3]]
				r, g, b = t.interpolate(base, pixel)
				r1, g1, b1 := t.interpolate(base+cube, pixel)
				r, g, b, pixel[3] = r+share*(r1-r), g+share*(g1-g), b+share*(b1-b), 255
			} else {
				r, g, b = t.interpolate(0, pixel)
			}
			pixel[0], pixel[1], pixel[2] = encode(r), encode(g), encode(b)
		}
	})
}

// interpolate is tetrahedral: it crosses the cell along the axes in the order of their offsets, largest first.
func (t *table) interpolate(base int, pixel *[4]uint8) (r, g, b float32) {
	u, v, w := t.offset[pixel[0]], t.offset[pixel[1]], t.offset[pixel[2]]
	du, dv, dw := 1, t.side, t.side*t.side
	at := base + t.cell[pixel[0]] + t.cell[pixel[1]]*dv + t.cell[pixel[2]]*dw
	if u < v {
		u, v, du, dv = v, u, dv, du
	}
	if v < w {
		v, w, dv, dw = w, v, dw, dv
	}
	if u < v {
		u, v, du, dv = v, u, dv, du
	}
	n0, n1, n2, n3 := &t.nodes[at], &t.nodes[at+du], &t.nodes[at+du+dv], &t.nodes[at+du+dv+dw]
	s0, s1, s2 := 1-u, u-v, v-w
	return s0*n0[0] + s1*n1[0] + s2*n2[0] + w*n3[0], s0*n0[1] + s1*n1[1] + s2*n2[1] + w*n3[1], s0*n0[2] + s1*n1[2] + s2*n2[2] + w*n3[2]
}
