package block

import (
	"unsafe"

	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/parallel"
)

// Tile is a range of nodes so short that several kernels can pass over it in the first-level cache.
type Tile[T kernel.Float] struct {
	Lo, Hi int
	// Sums is where a reduction adds its share.
	Sums    []T
	scratch []T
	width   int
}

// Scratch is the n-th spare buffer with the tile's shape. It holds anything.
func (t Tile[T]) Scratch(n int) []T {
	size := (t.Hi - t.Lo) * t.width
	return t.scratch[n*size : (n+1)*size]
}

// Tiles runs body in parallel on tiles that cover the block, each with so many spare buffers.
func (b *Block[T]) Tiles(buffers int, body func(Tile[T])) { b.Reduce(0, buffers, body) }

// Reduce is Tiles for a body that adds to size sums. Their totals are taken in float64, in a fixed order.
func (b *Block[T]) Reduce(size, buffers int, body func(Tile[T])) []float64 {
	const tileBytes, leastRows = 8192, 32
	rows := max(leastRows, tileBytes/int(unsafe.Sizeof(T(0)))/b.Width/8*8)
	grain := b.grain()
	// Each piece's sums begin on a cache line of their own.
	spacing, pieces := (size+15)/16*16, parallel.Pieces(b.Nodes, grain)
	shares, memory := take[T](pieces * spacing)
	defer memory.release()
	parallel.Ranges(b.Nodes, grain, func(lo, hi int) {
		scratch, memory := take[T](buffers * rows * b.Width)
		defer memory.release()
		sums := shares[lo/grain*spacing:][:size]
		clear(sums)
		for at := lo; at < hi; at += rows {
			body(Tile[T]{Lo: at, Hi: min(hi, at+rows), Sums: sums, scratch: scratch, width: b.Width})
		}
	})
	totals := make([]float64, size)
	for piece := range pieces {
		for i, v := range shares[piece*spacing:][:size] {
			totals[i] += float64(v)
		}
	}
	return totals
}
