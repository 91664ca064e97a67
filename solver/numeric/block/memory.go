package block

import (
	"math/bits"
	"sync"
	"unsafe"

	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/pages"
)

// buffer is memory that begins on a cache line, so that no vector load straddles two.
// A solve goes through many of the same sizes. Reusing them spares the collector and the page faults.
type buffer struct {
	bytes []byte
	class int
}

// A class of sizes is one of eight steps within a power of two.
const stepBits = 3

var spares [bits.UintSize << stepBits]sync.Pool

// take returns n numbers, which may be anything.
func take[T kernel.Float](n int) (data []T, from *buffer) {
	const line = 64
	size := max(line, n*int(unsafe.Sizeof(T(0))))
	shift := bits.Len(uint(size)) - 1 - stepBits
	steps := (size-1)>>shift + 1
	class := shift<<stepBits + steps
	from, reused := spares[class].Get().(*buffer)
	if !reused {
		memory := pages.Scratch[byte](steps<<shift + line)
		from = &buffer{bytes: memory[-uintptr(unsafe.Pointer(&memory[0]))%line:], class: class}
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&from.bytes[0])), n), from
}

func (b *buffer) release() { spares[b.class].Put(b) }

// Release hands the memory of blocks over for reuse. Nothing may touch them afterwards.
// It is optional, and passes over nil.
func Release[T kernel.Float](blocks ...*Block[T]) {
	for _, b := range blocks {
		if b != nil && b.memory != nil {
			b.memory.release()
			b.Data, b.memory = nil, nil
		}
	}
}
