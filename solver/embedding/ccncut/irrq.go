package ccncut

import (
	"cmp"
	"context"
	"math"

	"segmentd/solver/embedding"
	"segmentd/solver/graph"
	"segmentd/solver/numeric/multigrid"
	"segmentd/solver/numeric/spectrum"
)

// IRRQSettings are the parameters of Algorithm 3. Zero stands for the default.
type IRRQSettings struct {
	// Kappa is κ̃: the share of the edges, beyond those that k-means cuts at the start, that may stay steep.
	Kappa float64
	// Iterations is the most eigensolves.
	Iterations int
}

// DefaultIRRQ is what the zero IRRQSettings stand for.
var DefaultIRRQ = IRRQSettings{Kappa: 0.02, Iterations: 20}

// These are relative changes of J₁: where the iteration has converged, and where it has yet to calm down.
const stall, restless = 5e-3, 0.05

// IRRQ minimizes J₁ by iteratively reweighted Rayleigh quotients. The embedding has K dimensions, and keeps
// YᵀDY = I and YᵀD1 = 0 throughout. p.Start, if given, sets only the first weights.
// The eigenvalues reported are those of a Laplacian Eigenmaps start. Each iteration costs O(K·edges + K²·nodes).
func IRRQ(ctx context.Context, p embedding.Problem, settings IRRQSettings) (embedding.Result, error) {
	s := newSpace(p)
	y, eigenvalues, err := s.start(ctx, p)
	if err != nil {
		return embedding.Result{}, err
	}
	result := embedding.Result{Eigenvalues: eigenvalues, Converged: y.dims == 0 || len(s.Graph.Adj) == 0}
	if result.Converged {
		return s.finish(result, y), nil
	}
	weights, err := newReweighting(ctx, s, y, p, cmp.Or(settings.Kappa, DefaultIRRQ.Kappa))
	if err != nil {
		return embedding.Result{}, err
	}
	result.J1 = []float64{s.distances(weights.squares, y)}
	iterations, warm := cmp.Or(settings.Iterations, DefaultIRRQ.Iterations), eigenvalues != nil
	if warm {
		// The Laplacian Eigenmaps are the first iteration, with unit weights.
		result.Iterations = 1
	}
	var hierarchy *multigrid.Hierarchy
	for ; result.Iterations < iterations && !result.Converged; result.Iterations++ {
		// Once the weights change slowly, a preconditioner serves for two solves.
		if result.Residual > restless || result.Iterations%2 == 1 {
			hierarchy = nil
		}
		modes, err := s.solve(ctx, p, weights.next(), hierarchy, y, warm)
		if err != nil {
			return embedding.Result{}, err
		}
		y, hierarchy = points{modes.Vectors, len(modes.Values)}, modes.Hierarchy
		before, objective := result.J1[len(result.J1)-1], s.distances(weights.squares, y)
		// J₁ need not fall steadily, so one small change counts only after another that was not much larger.
		earlier := result.Residual
		result.Residual = math.Abs(objective-before) / max(before, 1e-30)
		result.Converged = len(result.Residuals) > 0 && result.Residual <= stall && earlier <= 2*stall
		warm = true
		result.J1, result.Residuals = append(result.J1, objective), append(result.Residuals, result.Residual)
		p.Report(float64(result.Iterations+1) / float64(iterations))
	}
	return s.finish(result, y), nil
}

// solve is step (a): the lowest modes of the reweighted graph against the original degrees.
func (s space) solve(ctx context.Context, p embedding.Problem, weighted *graph.Graph, h *multigrid.Hierarchy, y points, warm bool) (spectrum.Modes, error) {
	problem := s.Eigenmaps(p.K, p.Seed)
	problem.Graph, problem.Hierarchy = weighted, h
	if warm {
		// The weights move on after each solve, so one iteration does as well as many: J₁ ends within 1%.
		problem.Start, problem.MaxIterations = y.Block, 1
	}
	return spectrum.Lowest(ctx, problem)
}
