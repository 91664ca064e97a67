package kernel

import (
	"unsafe"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/kernel/abi"
)

// Laplacian is the matrix (A x)ᵢ = Shiftᵢ xᵢ + Σⱼ wᵢⱼ (xᵢ - xⱼ). A nil Shift is zero.
// Taking differences first keeps float32 accurate on smooth vectors, where D x - W x would cancel.
type Laplacian struct {
	*graph.Graph
	Shift []float32
	// Runs, if set, are those of FindRuns, ascending. A tour must then be one of PlanTour, and take whole runs.
	Runs []Run
}

func sparseCall[T Float](a Laplacian, x []T, width, lo, hi int) abi.Call {
	// A row of x is first needed by its earliest neighbour. One node in the middle tells how far off that is.
	lead, middle := 0, (lo+hi)/2
	for e := a.Start[middle]; lo < hi && e < a.Start[middle+1]; e++ {
		lead = max(lead, int(a.Adj[e])-middle)
	}
	return abi.Call{
		X:     address(x, a.Nodes()*width),
		Start: unsafe.SliceData(a.Start), Adj: unsafe.SliceData(a.Adj),
		Weight: unsafe.SliceData(a.Weight), Shift: unsafe.SliceData(a.Shift),
		First: lo, Count: hi - lo, Lead: lead * width * sizeOf[T](),
	}
}

// addRow adds sign times row i of A x to sum.
func addRow[T Float](sum []T, sign T, a Laplacian, x []T, i int) {
	own := x[i*len(sum):][:len(sum)]
	if a.Shift != nil {
		addScaled(sum, sign*T(a.Shift[i]), own)
	}
	adj, weight := a.Row(i)
	for e, j := range adj {
		w, other := sign*T(weight[e]), x[int(j)*len(sum):][:len(sum)]
		for c := range sum {
			sum[c] += w * (own[c] - other[c])
		}
	}
}

func addScaled[T Float](sum []T, factor T, x []T) {
	for c, v := range x[:len(sum)] {
		sum[c] += factor * v
	}
}

// Apply writes rows lo to hi of A x to dst, which holds only those rows.
func Apply[T Float](dst []T, a Laplacian, x []T, width, lo, hi int) {
	if vector != nil {
		c := sparseCall(a, x, width, lo, hi)
		a.split(lo, hi, false, func(piece Run) {
			c.Dst = address(dst[(piece.Lo-lo)*width:], (piece.Hi-piece.Lo)*width)
			runOn[T](piece, &vector.Apply, &vector.GridApply, width, &c)
		})
		return
	}
	clear(dst[:(hi-lo)*width])
	for i := lo; i < hi; i++ {
		addRow(dst[(i-lo)*width:][:width], 1, a, x, i)
	}
}

// Sweep relaxes A x = rhs node by node (Gauss-Seidel): xᵢ += inverseᵢ (rhs - A x)ᵢ.
func Sweep[T Float](x []T, a Laplacian, inverse []float32, rhs []T, width int, tour Tour) {
	if vector != nil {
		c := tourCall(a, x, rhs, width, tour)
		c.Scale = unsafe.SliceData(inverse[:a.Nodes()])
		a.split(tour.Lo, tour.Hi, tour.Backward, func(piece Run) { runOn[T](piece, &vector.Sweep, &vector.GridSweep, width, &c) })
		return
	}
	residual := make([]T, width)
	for _, i := range tour.nodes() {
		copy(residual, rhs[int(i)*width:])
		addRow(residual, -1, a, x, int(i))
		addScaled(x[int(i)*width:][:width], T(inverse[i]), residual)
	}
}

// Restrict adds the rows of rhs - A x on a forward tour to their parents' rows of coarse.
func Restrict[T Float](coarse []T, parent []int32, a Laplacian, x, rhs []T, width int, tour Tour) {
	if vector != nil {
		c := tourCall(a, x, rhs, width, tour)
		c.Dst, c.Parent = address(coarse, width), unsafe.SliceData(parent[:a.Nodes()])
		a.split(tour.Lo, tour.Hi, false, func(piece Run) { runOn[T](piece, &vector.Restrict, &vector.GridRestrict, width, &c) })
		return
	}
	for _, i := range tour.nodes() {
		sum := coarse[int(parent[i])*width:][:width]
		addScaled(sum, 1, rhs[int(i)*width:])
		addRow(sum, -1, a, x, int(i))
	}
}

// Prolong adds to each row of fine its parent's row of coarse, times factor.
func Prolong[T Float](fine []T, factor float32, coarse []T, parent []int32, width int) {
	if vector != nil {
		run[T](&vector.Prolong, width, abi.Call{
			Dst: address(fine, len(parent)*width), X: address(coarse, width),
			Parent: unsafe.SliceData(parent), Alpha: factor, Count: len(parent),
		})
		return
	}
	for i, p := range parent {
		addScaled(fine[i*width:][:width], T(factor), coarse[int(p)*width:])
	}
}
