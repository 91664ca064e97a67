// Package block holds several long vectors side by side, and runs the dense kernels on them in parallel.
package block

import (
	"gonum.org/v1/gonum/mat"

	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/parallel"
)

// Block is Width vectors of Nodes entries. Entry i of vector c is Data[i*Width+c].
type Block[T kernel.Float] struct {
	Nodes, Width int
	Data         []T
	memory       *buffer
}

// New returns a block of zeros with room for at least so many vectors.
func New[T kernel.Float](nodes, columns int) *Block[T] {
	b := reserve[T](nodes, columns)
	b.Clear()
	return b
}

func reserve[T kernel.Float](nodes, columns int) *Block[T] {
	b := &Block[T]{Nodes: nodes, Width: kernel.Width[T](columns)}
	b.Data, b.memory = take[T](nodes * b.Width)
	return b
}

// Scratch returns a block with the shape of b, to be overwritten. It holds anything.
func (b *Block[T]) Scratch() *Block[T] { return reserve[T](b.Nodes, b.Width) }

// Like returns a block of zeros with the shape of b.
func (b *Block[T]) Like() *Block[T] { return New[T](b.Nodes, b.Width) }

// Rows is the entries of nodes lo to hi.
func (b *Block[T]) Rows(lo, hi int) []T { return b.Data[lo*b.Width : hi*b.Width] }

// Row is the entries of node i.
func (b *Block[T]) Row(i int) []T { return b.Rows(i, i+1) }

// Clear sets every entry to zero.
func (b *Block[T]) Clear() {
	b.Ranges(func(lo, hi int) { clear(b.Rows(lo, hi)) })
}

// Set copies the first columns of src, in any precision, to the first columns of dst.
func Set[T, S kernel.Float](dst *Block[T], src *Block[S], columns int) {
	dst.Ranges(func(lo, hi int) {
		for i := lo; i < hi; i++ {
			to := dst.Row(i)[:columns]
			for c, v := range src.Row(i)[:columns] {
				to[c] = T(v)
			}
		}
	})
}

// grain makes pieces that are worth a thread, and few enough that each can keep sums of its own.
func (b *Block[T]) grain() int {
	const leastEntries, mostPieces = 1 << 14, 64
	return max(leastEntries/b.Width, 4*b.Width, parallel.Pieces(b.Nodes, mostPieces))
}

// Ranges runs body in parallel on ranges of nodes.
func (b *Block[T]) Ranges(body func(lo, hi int)) { parallel.Ranges(b.Nodes, b.grain(), body) }

// Fill returns a row that holds v in every column.
func (b *Block[T]) Fill(v T) []T {
	row := make([]T, b.Width)
	for c := range row {
		row[c] = v
	}
	return row
}

// PerColumn returns a row that holds the values, each times a factor, and then zeros.
func (b *Block[T]) PerColumn(factor float64, values []float64) []T {
	row := make([]T, b.Width)
	for c, v := range values {
		row[c] = T(factor * v)
	}
	return row
}

// Mix sets b to α x + β y.
func (b *Block[T]) Mix(alpha T, x *Block[T], beta T, y *Block[T]) {
	first, second, zero := b.Fill(alpha), b.Fill(beta), b.Fill(0)
	b.Ranges(func(lo, hi int) {
		kernel.Mix(b.Rows(lo, hi), first, x.Rows(lo, hi), second, y.Rows(lo, hi), zero)
	})
}

// Centre subtracts from each vector its mean under weights that add up to total.
func (b *Block[T]) Centre(weights []float32, total float64) {
	sums := b.Reduce(b.Width, 0, func(t Tile[T]) {
		kernel.Sum(t.Sums, weights[t.Lo:t.Hi], b.Rows(t.Lo, t.Hi))
	})
	one, zero, offset := b.Fill(1), b.Fill(0), b.Fill(0)
	for c, sum := range sums {
		offset[c] = T(-sum / total)
	}
	b.Ranges(func(lo, hi int) {
		rows := b.Rows(lo, hi)
		kernel.Mix(rows, one, rows, zero, rows, offset)
	})
}

// Square lays m out for kernel.Multiply, padded with zeros.
func (b *Block[T]) Square(m mat.Matrix) []T {
	square := make([]T, b.Width*b.Width)
	rows, columns := m.Dims()
	for r := range rows {
		for c := range columns {
			square[r*b.Width+c] = T(m.At(r, c))
		}
	}
	return square
}

// AddProduct adds x m to b.
func (b *Block[T]) AddProduct(x *Block[T], m mat.Matrix) {
	square := b.Square(m)
	b.Ranges(func(lo, hi int) { kernel.Multiply(b.Rows(lo, hi), x.Rows(lo, hi), square, b.Width) })
}

// Transform replaces b by b m.
func (b *Block[T]) Transform(m mat.Matrix) {
	square := b.Square(m)
	b.Tiles(1, func(t Tile[T]) {
		rows, product := b.Rows(t.Lo, t.Hi), t.Scratch(0)
		clear(product)
		kernel.Multiply(product, rows, square, b.Width)
		copy(rows, product)
	})
}

// Gram is the leading columns of bᵀ V, where rows writes a range of rows of V.
func (b *Block[T]) Gram(columns int, rows func(dst []T, lo, hi int)) *mat.Dense {
	sums := b.Reduce(b.Width*b.Width, 1, func(t Tile[T]) {
		rows(t.Scratch(0), t.Lo, t.Hi)
		kernel.Gram(t.Sums, b.Rows(t.Lo, t.Hi), t.Scratch(0), b.Width)
	})
	return mat.DenseCopyOf(mat.NewDense(b.Width, b.Width, sums).Slice(0, columns, 0, columns))
}

// Mask is a row of ones in the leading columns, and zeros after them.
func (b *Block[T]) Mask(columns int) []T {
	mask := b.Fill(1)
	clear(mask[columns:])
	return mask
}

// Keep sets all but the leading columns to zero.
func (b *Block[T]) Keep(columns int) {
	mask, zero := b.Mask(columns), b.Fill(0)
	b.Ranges(func(lo, hi int) {
		rows := b.Rows(lo, hi)
		kernel.Mix(rows, mask, rows, zero, rows, zero)
	})
}

// ScaleRows multiplies each row by its own factor.
func (b *Block[T]) ScaleRows(factors []float32) {
	b.Ranges(func(lo, hi int) { kernel.ScaleRows(b.Rows(lo, hi), factors[lo:hi], b.Rows(lo, hi), b.Width) })
}

// Assign sets b to the block whose ranges of rows are written by rows.
func (b *Block[T]) Assign(rows func(dst []T, lo, hi int)) {
	b.Ranges(func(lo, hi int) { rows(b.Rows(lo, hi), lo, hi) })
}

// Copy sets b to src, which has the same shape.
func (b *Block[T]) Copy(src *Block[T]) {
	b.Ranges(func(lo, hi int) { copy(b.Rows(lo, hi), src.Rows(lo, hi)) })
}
