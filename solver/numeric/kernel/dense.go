package kernel

import (
	"unsafe"

	"segmentd/solver/numeric/kernel/abi"
)

// ScaleRows sets row i of dst to scale[i] times row i of x.
func ScaleRows[T Float](dst []T, scale []float32, x []T, width int) {
	if vector != nil {
		n := len(scale) * width
		run[T](&vector.ScaleRows, width, abi.Call{
			Dst: address(dst, n), X: address(x, n), Scale: unsafe.SliceData(scale), Count: len(scale),
		})
		return
	}
	for i, factor := range scale {
		for at := i * width; at < (i+1)*width; at++ {
			dst[at] = T(factor) * x[at]
		}
	}
}

// Mix sets each row of dst to a∘x + b∘y + c, where a, b and c hold a number per column.
func Mix[T Float](dst, a, x, b, y, c []T) {
	width := len(a)
	if vector != nil {
		run[T](&vector.Mix, width, abi.Call{
			Dst: address(dst, len(dst)), X: address(x, len(dst)), Y: address(y, len(dst)),
			A: address(a, width), B: address(b, width), C: address(c, width), Count: len(dst) / width,
		})
		return
	}
	for at := 0; at < len(dst); at += width {
		for col := range width {
			dst[at+col] = c[col] + a[col]*x[at+col] + b[col]*y[at+col]
		}
	}
}

// Sum adds to total the rows of x, each times its weight.
func Sum[T Float](total []T, weight []float32, x []T) {
	width := len(total)
	if vector != nil {
		run[T](&vector.Sum, width, abi.Call{
			Dst: address(total, width), X: address(x, len(weight)*width),
			Scale: unsafe.SliceData(weight), Count: len(weight),
		})
		return
	}
	for i, w := range weight {
		addScaled(total, T(w), x[i*width:])
	}
}

// Gram adds xᵀy to the square matrix dst.
func Gram[T Float](dst, x, y []T, width int) {
	if vector != nil {
		run[T](&vector.Gram, width, abi.Call{
			Dst: address(dst, width*width), X: address(x, len(x)), Y: address(y, len(x)), Count: len(x) / width,
		})
		return
	}
	for at := 0; at < len(x); at += width {
		for c, v := range x[at : at+width] {
			addScaled(dst[c*width:][:width], v, y[at:])
		}
	}
}

// Multiply adds x times the square matrix to dst, which must not overlap x.
func Multiply[T Float](dst, x, matrix []T, width int) {
	if vector != nil {
		run[T](&vector.Multiply, width, abi.Call{
			Dst: address(dst, len(x)), X: address(x, len(x)), A: address(matrix, width*width), Count: len(x) / width,
		})
		return
	}
	for at := 0; at < len(x); at += width {
		for c, v := range x[at : at+width] {
			addScaled(dst[at:at+width], v, matrix[c*width:])
		}
	}
}
