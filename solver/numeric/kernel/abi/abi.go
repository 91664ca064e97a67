// Package abi is what the kernels' generator and their callers agree on.
package abi

import "unsafe"

// TileBits is the logarithm of the number of rows by which the sparse kernels fetch ahead.
const TileBits = 8

// Call holds the arguments of any assembly kernel; each reads the fields that it needs.
// A call covers Count rows of Stride bytes, and of each row one strip that begins at Offset.
type Call struct {
	Dst, X, Y unsafe.Pointer
	// A, B and C are small: a value per column, or a square matrix.
	A, B, C unsafe.Pointer

	Start, Adj, Parent, Order *int32
	Weight, Shift, Scale      *float32

	First, Count, Step int
	// Lead is how many bytes beyond its own row a node reads.
	Lead int
	// Below is how many bytes on the row of the node below lies, in a grid.
	Below          int
	Stride, Offset int
	Alpha, Beta    float32
}

// Kernel is one operation for one precision, strip width and instruction set.
type Kernel func(Call)

// Strips holds an operation's kernels by precision (float32, float64)
// and by strip width (16, 32, 64 and 128 bytes).
type Strips [2][4]Kernel

// Set is every operation for one instruction set.
type Set struct {
	Apply, Sweep, Restrict, Prolong     Strips
	GridApply, GridSweep, GridRestrict  Strips
	ScaleRows, Mix, Sum, Gram, Multiply Strips
	Shrink, Distances                   Strips
	Nearest                             Kernel
	// Lanes is the number of centres that Nearest takes at once.
	Lanes int
	Raster
}
