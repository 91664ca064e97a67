// Package kernel holds the inner loops of the solvers, in AVX2, AVX-512 and portable Go.
//
// They work on blocks of vectors stored node by node: entry c of node i is x[i*width+c],
// so one instruction serves many vectors. Each function here ends in its portable twin,
// which is also the statement of what the assembly does. None starts a thread.
package kernel

import (
	"math/bits"
	"unsafe"

	"segmentd/solver/numeric/kernel/abi"
)

//go:generate go run ./gen -out kernels_amd64.s

// Float is the precision of a block.
type Float interface{ float32 | float64 }

// vector is the best instruction set of this machine, or nil where there is only portable Go.
var vector = func() *abi.Set {
	if sets := supported(); len(sets) > 0 {
		return sets[len(sets)-1]
	}
	return nil
}()

// Width is the narrowest row that the kernels take and that holds so many columns:
// 16 bytes, or a multiple of 32.
func Width[T Float](columns int) int {
	lanes := 32 / sizeOf[T]()
	if columns <= lanes/2 {
		return lanes / 2
	}
	return (columns + lanes - 1) / lanes * lanes
}

func sizeOf[T Float]() int { return int(unsafe.Sizeof(T(0))) }

// run covers rows of the given width with the widest strips that fit.
func run[T Float](op *abi.Strips, width int, c abi.Call) {
	if c.Count <= 0 {
		return
	}
	c.Stride = width * sizeOf[T]()
	for c.Offset < c.Stride {
		strip := min(3, bits.Len(uint(c.Stride-c.Offset))-5)
		op[sizeOf[T]()/8][strip](c)
		c.Offset += 16 << strip
	}
}

// address is where s begins, once it is known to hold n entries.
func address[T Float](s []T, n int) unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(s[:n]))
}
