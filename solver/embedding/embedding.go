// Package embedding defines what every method takes and gives: a graph in, a point per node out.
// The methods are its sub-packages.
package embedding

import "segmentd/solver/graph"

// Problem is a graph to be cut into K parts.
type Problem struct {
	Graph *graph.Graph
	K     int
	Links graph.Links
	// Ties are soft must-links for FAST-GE: each joins node A to the group with index B.
	Ties []graph.Edge
	// Start is CCNCut's first embedding. Without one, it starts from Laplacian Eigenmaps.
	Start *Rows
	Seed  uint64
	// Progress, if set, is told the fraction of the work that is done.
	Progress func(fraction float64)
}

// Report tells Progress, if there is one.
func (p Problem) Report(fraction float64) {
	if p.Progress != nil {
		p.Progress(fraction)
	}
}

// Rows holds a point per node: coordinate c of node i is Data[i*Stride+c], for c below Dims.
// The rest of each stride is zero, so that vector instructions can take whole rows.
// Dims is less than asked for, even 0, where the graph is too small to have more.
type Rows struct {
	Nodes, Dims, Stride int
	Data                []float32
}

// NewRows returns points at the origin.
func NewRows(nodes, dims int) *Rows {
	stride := max(4, (dims+3)/4*4)
	return &Rows{Nodes: nodes, Dims: dims, Stride: stride, Data: make([]float32, nodes*stride)}
}

// Row is the point of node i.
func (r *Rows) Row(i int) []float32 {
	return r.Data[i*r.Stride : i*r.Stride+r.Dims]
}

// Leading is a copy of the first dims columns.
func (r *Rows) Leading(dims int) *Rows {
	leading := NewRows(r.Nodes, dims)
	for i := range r.Nodes {
		copy(leading.Row(i), r.Row(i))
	}
	return leading
}

// Result is an embedding and the account of its solve.
type Result struct {
	Rows *Rows
	// Shares is FAST-GE's, with ties and as many parts as groups: each group's share in each node. A row adds up to 1.
	Shares *Rows
	// Eigenvalues are ascending, without the trivial one.
	Eigenvalues []float64
	Iterations  int
	// Residual is what the method's stopping rule last measured, and Converged whether it was met.
	Residual  float64
	Converged bool
	// Residuals has that measure for each iteration.
	Residuals []float64
	// J1 is CCNCut's objective at the start and after each iteration.
	J1 []float64
	// NormalizedJ1 is J1 of the nearest centred, D-orthonormal embedding.
	NormalizedJ1 float64
	// Orthogonality is ‖YᵀDY - I‖ in the Frobenius norm, for CCNCut.
	Orthogonality float64
}
