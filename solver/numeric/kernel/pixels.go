package kernel

import (
	"image/color"
	"unsafe"

	"segmentd/solver/numeric/kernel/abi"
)

// The kernels of this file work in integers, so every processor gives the same pixels.

// Block is the coefficients of 8×8 samples: that of u half waves across and v down is at 8v+u.
type Block = [64]int16

// cosN is 2¹⁴·cos(Nπ/16).
const cos1, cos2, cos3, cos4, cos5, cos6, cos7 = 16069, 15137, 13623, 11585, 9102, 6270, 3196

// pairedBasis has the weights of frequencies 2p and 2p+1 in sample x at [p][x].
var pairedBasis = func() (basis [4][8][2]int16) {
	for u := range 8 {
		var wave [8]int16
		var samples [8]int32
		wave[u] = 1
		synthesize(&samples, &wave, 0)
		for x, weight := range samples {
			basis[u/2][x][u%2] = int16(weight)
		}
	}
	return basis
}()

// InverseDCT turns at least one block into samples (ITU-T T.81, A.3.3), side by side in eight rows that begin stride apart.
// Between its two passes it keeps four bits of fraction.
func InverseDCT(dst []uint8, stride int, blocks []Block) {
	dst = dst[:7*stride+8*len(blocks)]
	if vector != nil {
		vector.InverseDCT(abi.Call{
			Dst: unsafe.Pointer(&dst[0]), X: unsafe.Pointer(&blocks[0]), A: unsafe.Pointer(&pairedBasis), Count: len(blocks), Stride: stride,
		})
		return
	}
	for i := range blocks {
		var columns [8][8]int16
		var sums [8]int32
		for v := range 8 {
			if row := (*[8]int16)(blocks[i][8*v:]); *row != [8]int16{} {
				synthesize(&sums, row, 1<<10)
				for x, sum := range &sums {
					columns[x][v] = int16(sum >> 11)
				}
			}
		}
		for x := range columns {
			synthesize(&sums, &columns[x], 1<<18+128<<19)
			for y, sum := range &sums {
				dst[y*stride+8*i+x] = uint8(min(max(sum>>19, 0), 255))
			}
		}
	}
}

// synthesize is the inverse transform of eight coefficients, times 2¹⁵, plus a bias.
func synthesize(dst *[8]int32, c *[8]int16, bias int32) {
	c0, c1, c2, c3, c4, c5, c6, c7 := int32(c[0]), int32(c[1]), int32(c[2]), int32(c[3]), int32(c[4]), int32(c[5]), int32(c[6]), int32(c[7])
	outer, inner := bias+cos4*(c0+c4), bias+cos4*(c0-c4)
	outerStep, innerStep := cos2*c2+cos6*c6, cos6*c2-cos2*c6
	mirror := func(x int, even, odd int32) { dst[x], dst[7-x] = even+odd, even-odd }
	mirror(0, outer+outerStep, cos1*c1+cos3*c3+cos5*c5+cos7*c7)
	mirror(1, inner+innerStep, cos3*c1-cos7*c3-cos1*c5-cos5*c7)
	mirror(2, inner-innerStep, cos5*c1-cos1*c3+cos7*c5+cos3*c7)
	mirror(3, outer-outerStep, cos7*c1-cos5*c3+cos3*c5-cos1*c7)
}

// FromYCbCr fills dst with opaque RGBA pixels, from one sample of each plane for each.
func FromYCbCr(dst, y, cb, cr []uint8) {
	n, done := len(dst)/4, 0
	y, cb, cr = y[:n], cb[:n], cr[:n]
	if vector != nil && n >= 8 {
		vector.FromYCbCr(abi.Call{Dst: unsafe.Pointer(&dst[0]), X: unsafe.Pointer(&y[0]), A: unsafe.Pointer(&cb[0]), B: unsafe.Pointer(&cr[0]), Count: n / 8})
		done = n &^ 7
	}
	for i := done; i < n; i++ {
		red, green, blue := color.YCbCrToRGB(y[i], cb[i], cr[i])
		*(*[4]uint8)(dst[4*i:]) = [4]uint8{red, green, blue, 255}
	}
}
