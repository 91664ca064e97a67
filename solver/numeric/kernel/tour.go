package kernel

import (
	"iter"
	"slices"
	"unsafe"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/kernel/abi"
)

// Tour is the nodes Order[Lo:Hi], taken from the last if Backward.
type Tour struct {
	Order    []int32
	Lo, Hi   int
	Backward bool
}

// tourTile is the run within which nodes are shuffled, and how far ahead their rows are fetched.
const tourTile = 1 << abi.TileBits

// PlanTour fills order[lo:hi] with those nodes in a fast order. Within each tile the even nodes come before the odd,
// so that none waits for the one just before, and rows of equal length come together, so that branches are foreseen.
// Each run keeps its own places.
func PlanTour(order []int32, a Laplacian, lo, hi int) {
	a.split(lo, hi, false, func(piece Run) { shuffle(order, a.Graph, piece.Lo, piece.Hi) })
}

func shuffle(order []int32, g *graph.Graph, lo, hi int) {
	const lengths = 16
	for ; lo < hi; lo += tourTile {
		var kinds [tourTile]uint8
		var next [2*lengths + 1]int32
		tile := kinds[:min(tourTile, hi-lo)]
		for n := range tile {
			tile[n] = uint8(n%2*lengths + min(lengths-1, int(g.Start[lo+n+1]-g.Start[lo+n])))
			next[tile[n]+1]++
		}
		for kind := range 2 * lengths {
			next[kind+1] += next[kind]
		}
		for n, kind := range tile {
			order[lo+int(next[kind])] = int32(lo + n)
			next[kind]++
		}
	}
}

func (t Tour) nodes() iter.Seq2[int, int32] {
	if t.Backward {
		return slices.Backward(t.Order[t.Lo:t.Hi])
	}
	return slices.All(t.Order[t.Lo:t.Hi])
}

func tourCall[T Float](a Laplacian, x, rhs []T, width int, t Tour) abi.Call {
	c := sparseCall(a, x, width, t.Lo, t.Hi)
	c.Y, c.Order, c.Step = address(rhs, a.Nodes()*width), unsafe.SliceData(t.Order[:t.Hi]), 1
	if t.Backward {
		c.First, c.Step, c.Lead = t.Hi-1, -1, -c.Lead
	}
	return c
}
