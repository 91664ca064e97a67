// Package pages allocates the long arrays of a solve.
package pages

import "unsafe"

// Make is make, on huge pages where the array is long enough and the system has them.
func Make[T byte | int32 | float32](n int) []T {
	array := make([]T, n)
	preferHuge(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(array))), n*int(unsafe.Sizeof(T(0)))))
	return array
}
