// Package pages allocates the long arrays of a solve.
//
// make zeroes an array on one thread while the others wait, and takes its memory a small page at a time.
// On a large picture, those are a fifth of the solve.
package pages

import (
	"strings"
	"unsafe"

	"segmentd/solver/numeric/parallel"
)

// Number is what an array holds. It has no pointers, so any bits will do.
type Number interface {
	~byte | ~uint16 | ~int32 | ~uint32 | ~float32
}

// long is the size in bytes from which an array is worth the trouble.
const long = 256 << 10

// Zeros is make, on all cores.
func Zeros[T Number](n int) []T {
	if n*int(unsafe.Sizeof(T(0))) < long {
		return make([]T, n)
	}
	array := Scratch[T](n)
	parallel.Ranges(n, long/4, func(lo, hi int) { clear(array[lo:hi]) })
	return array
}

// Scratch returns an array that is to be overwritten. It holds anything.
func Scratch[T Number](n int) []T {
	size := n * int(unsafe.Sizeof(T(0)))
	if size < long {
		return make([]T, n)
	}
	// A Builder is the standard library's one way to memory that has not been zeroed.
	var room strings.Builder
	room.Grow(size)
	room.WriteByte(0)
	first := unsafe.StringData(room.String())
	preferHuge(unsafe.Slice(first, size))
	return unsafe.Slice((*T)(unsafe.Pointer(first)), n)
}
