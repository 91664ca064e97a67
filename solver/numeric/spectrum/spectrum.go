// Package spectrum finds the lowest modes of a weighted graph: L x = λ B x, for its Laplacian L.
//
// It joins the eigensolver to the multigrid preconditioner, and takes care of what is particular
// to graphs: the trivial mode, components, a start from the coarse levels, and the precision.
package spectrum

import (
	"context"
	"slices"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/block"
	"segmentd/solver/numeric/eigen"
	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/multigrid"
)

// Problem asks for the Count lowest non-trivial modes of Graph against Mass.
type Problem struct {
	Graph *graph.Graph
	Mass  Mass
	Count int
	// Guards is the least number of further vectors that are iterated with the wanted ones.
	Guards int
	// Start, if set, has a first guess in its leading columns, and may be overwritten.
	Start *block.Block[float32]
	// Hierarchy, if set, is that of an earlier graph with the same edges and similar weights. It saves the set-up.
	Hierarchy *multigrid.Hierarchy
	// Sources are sets of marked nodes. Without a diagonal mass, their harmonic extensions are the first guess.
	Sources [][]int32
	// Shift is that of eigen.Pencil.
	Shift float64
	// Double asks for float64 from the outset. Otherwise it is used where float32 proves too coarse.
	Double bool
	// Tolerance and MaxIterations are those of eigen.Settings.
	Tolerance     float64
	MaxIterations int
	Seed          uint64
	Observe       func(residual float64)
}

// Modes are B-orthonormal eigenvectors. There are fewer than were asked for only where the pencil has no more.
type Modes struct {
	// Vectors has the modes in its leading columns, and then the guards.
	Vectors   *block.Block[float32]
	Hierarchy *multigrid.Hierarchy
	// Result.Values has the wanted eigenvalues alone.
	eigen.Result
}

// Lowest solves p.
func Lowest(ctx context.Context, p Problem) (Modes, error) {
	if p.Hierarchy == nil {
		var err error
		if p.Hierarchy, err = multigrid.New(ctx, kernel.Laplacian{Graph: p.Graph}, multigrid.Preconditioning); err != nil {
			return Modes{}, err
		}
	}
	s := newSolve(p)
	if s.wanted == 0 {
		return s.assemble(nil, eigen.Result{Converged: true}), nil
	}
	var earlier []float64
	if !p.Double {
		x, result, err := iterate[float32](ctx, s, p.Start)
		if err != nil || s.singleSuffices(result) {
			return s.assemble(x, result), err
		}
		block.Release(x)
		earlier = result.Residuals
	}
	x, result, err := iterate[float64](ctx, s, nil)
	if err != nil {
		return Modes{}, err
	}
	defer block.Release(x)
	result.Residuals = append(earlier, result.Residuals...)
	single := block.New[float32](x.Nodes, s.vectors)
	block.Set(single, x, s.vectors)
	return s.assemble(single, result), nil
}

// solve is a problem with its set-up.
type solve struct {
	Problem
	null nullSpace
	// wanted modes remain once those with λ = 0 are known, and vectors are iterated to find them.
	wanted, vectors int
}

// smallGraph is the size below which more care costs next to nothing. Small graphs need it most: their
// lowest eigenvalues lie close together, and a mode that the start barely holds takes longer to come out.
const smallGraph = 500

func newSolve(p Problem) *solve {
	if !slices.ContainsFunc(p.Mass.Diagonal, func(d float32) bool { return d > 0 }) {
		p.Mass.Diagonal = nil
	}
	if p.Graph.Nodes() < smallGraph {
		p.Tolerance, p.Guards = p.Tolerance/10, 3*p.Guards
	}
	s := &solve{Problem: p, null: findNullSpace(p, p.Hierarchy.Connected())}
	available := s.null.rank - s.null.modes
	s.wanted = min(p.Count-s.null.modes, available)
	s.vectors = s.wanted + p.Guards
	if p.Guards > 0 {
		// Columns that fill out a row cost nothing in the kernels.
		s.vectors = kernel.Width[float32](s.vectors)
	}
	s.vectors = min(s.vectors, available)
	return s
}

// singleSuffices reports whether a float32 solve did all that was asked. Rounding adds up to about 1e-12 of
// a typical eigenvalue to each one found, so those near that size need float64. So do vectors whose
// eigenvalues are very far apart, to come out orthogonal.
func (s *solve) singleSuffices(r eigen.Result) bool {
	if len(r.Values) < s.wanted {
		return false
	}
	if s.MaxIterations <= singleIterations {
		return true
	}
	typical := graph.Total(s.Graph.Weight) / s.null.total
	return r.Converged && r.Values[0] > max(5e-10*typical, 1e-5*r.Values[s.wanted-1])
}

// assemble puts the modes with λ = 0 before the iterated ones.
func (s *solve) assemble(x *block.Block[float32], r eigen.Result) Modes {
	found := min(s.wanted, len(r.Values))
	if found > 0 && x.Nodes == s.Graph.Nodes() {
		s.settleFaint(x, r.Values[:found])
	}
	r.Values = append(make([]float64, s.null.modes), r.Values[:found]...)
	return Modes{Vectors: s.null.prepend(x, s.vectors), Hierarchy: s.Hierarchy, Result: r}
}
