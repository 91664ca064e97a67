package block

import (
	"sync"
	"unsafe"

	"segmentd/solver/kernel"
)

// allocate returns zeros that begin on a cache line, so that no vector load straddles two.
func allocate[T kernel.Float](n int) []T {
	const line = 64
	size := unsafe.Sizeof(T(0))
	data := make([]T, n+line/int(size))
	preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&data[0])), n*int(size)))
	skip := int(-uintptr(unsafe.Pointer(&data[0])) % line / size)
	return data[skip : skip+n]
}

// lease is a small buffer on loan. Without reuse, each pass over a block would leave its tiles as garbage.
type lease[T kernel.Float] struct{ data []T }

var pools [2]sync.Pool

func poolOf[T kernel.Float]() *sync.Pool { return &pools[unsafe.Sizeof(T(0))/8] }

func borrow[T kernel.Float](n int) *lease[T] {
	l, ok := poolOf[T]().Get().(*lease[T])
	if !ok || cap(l.data) < n {
		return &lease[T]{data: allocate[T](n)}
	}
	l.data = l.data[:n]
	return l
}

func (l *lease[T]) release() { poolOf[T]().Put(l) }
