package ccncut

import (
	"cmp"
	"context"
	"fmt"

	"segmentd/solver/embedding"
	"segmentd/solver/numeric/block"
)

// SOCSettings are the parameters of Algorithms 1 and 2. Zero stands for the default.
// Lambda, R1 and R2 are given for a graph of 10,000 nodes with weights up to 1, and scaled to the graph at hand.
type SOCSettings struct {
	// Lambda ties the split variable to the differences along the edges.
	Lambda float64
	// R1 and R2 tie the embedding to its orthonormal copy, in the first stage and the second.
	R1, R2 float64
	// The first stage is Outer projections, each after Inner Split Bregman steps. The second is at most Stage2 steps.
	Outer, Inner, Stage2 int
}

// DefaultSOC is what the zero SOCSettings stand for: the thesis's values, but for R2.
// That is 10 there; 1 gives flatter pieces, and better segments on BSDS500 train.
var DefaultSOC = SOCSettings{Lambda: 10000, R1: 100, R2: 1, Outer: 10, Inner: 5, Stage2: 100}

func (s SOCSettings) resolved() SOCSettings {
	d := DefaultSOC
	return SOCSettings{
		Lambda: cmp.Or(s.Lambda, d.Lambda), R1: cmp.Or(s.R1, d.R1), R2: cmp.Or(s.R2, d.R2),
		Outer: cmp.Or(s.Outer, d.Outer), Inner: cmp.Or(s.Inner, d.Inner), Stage2: cmp.Or(s.Stage2, d.Stage2),
	}
}

// Check refuses an r so far below Lambda that the rounding errors of a step outweigh it, and Y diverges.
func (s SOCSettings) Check() error {
	const mostStiffness = 1e10
	s = s.resolved()
	if r := min(s.R1, s.R2); s.Lambda/mostStiffness > r {
		return fmt.Errorf("λ = %g is over %g times r = %g, which makes SOC diverge; lower λ, or raise r", s.Lambda, mostStiffness, r)
	}
	return nil
}

const (
	// socTolerance is Algorithm 2's ε, as a share of the length of Y.
	socTolerance = 4e-4
	// checkEvery spaces the tests against it, which cost a third of a step.
	checkEvery = 10
)

// SOC minimizes J₁ by splitting the orthogonality constraint (Lai and Osher 2014), and then relaxes it.
// The embedding has the dimensions of p.Start, or else K. Each step costs O(dimensions·edges).
func SOC(ctx context.Context, p embedding.Problem, settings SOCSettings) (embedding.Result, error) {
	if err := settings.Check(); err != nil {
		return embedding.Result{}, err
	}
	s := newSpace(p)
	y, eigenvalues, err := s.start(ctx, p)
	if err != nil {
		return embedding.Result{}, err
	}
	if y.dims == 0 || len(s.Graph.Adj) == 0 {
		return s.finish(embedding.Result{Eigenvalues: eigenvalues, Converged: true}, y), nil
	}
	settings = settings.resolved()
	run := soc{bregman: newBregman(s, y.trimmed(), settings.Lambda), SOCSettings: settings, problem: p}
	run.result = embedding.Result{Eigenvalues: eigenvalues, J1: []float64{s.objective(y)}}
	block.Release(y.Block)
	if err := run.orthogonalStage(ctx); err != nil {
		return embedding.Result{}, err
	}
	if err := run.relaxedStage(ctx); err != nil {
		return embedding.Result{}, err
	}
	block.Release(run.pull, run.rhs, run.state, run.spare.Block)
	run.result.Iterations = len(run.result.J1) - 1
	return s.finish(run.result, run.y), nil
}

type soc struct {
	*bregman
	SOCSettings
	problem embedding.Problem
	result  embedding.Result
	steps   int
}

// advance takes a Split Bregman step, and returns the J₁ that it reaches.
func (s *soc) advance(ctx context.Context) (float64, error) {
	s.steps++
	s.problem.Report(float64(s.steps) / float64(s.Outer*s.Inner+s.Stage2))
	return s.step(), ctx.Err()
}

// orthogonalStage is Algorithm 1, in terms of Y: its P is D^½ Z, and its B is D^½ U.
func (s *soc) orthogonalStage(ctx context.Context) error {
	if err := s.factor(ctx, s.R1); err != nil {
		return err
	}
	z, u := points{s.y.Scratch(), s.y.dims}, s.y.Like()
	defer block.Release(u)
	z.Copy(s.y.Block)
	for range s.Outer {
		s.restart(z.Block)
		var objective float64
		for range s.Inner {
			var err error
			if objective, err = s.advance(ctx); err != nil {
				return err
			}
		}
		s.result.J1 = append(s.result.J1, objective)
		u.Mix(1, u, 1, s.y.Block)
		z.Copy(u)
		s.normalize(z)
		u.Mix(1, u, -1, z.Block)
		z.Mix(1, z.Block, -1, u)
	}
	s.spare = z
	return nil
}

// relaxedStage is Algorithm 2 alone, from where the first stage left Z - U.
func (s *soc) relaxedStage(ctx context.Context) error {
	if err := s.factor(ctx, s.R2); err != nil {
		return err
	}
	change := s.spare
	s.restart(change.Block)
	for step := 1; step <= s.Stage2 && !s.result.Converged; step++ {
		checked := step%checkEvery == 0 || step == s.Stage2
		if checked {
			change.Copy(s.y.Block)
		}
		objective, err := s.advance(ctx)
		if err != nil {
			return err
		}
		s.result.J1 = append(s.result.J1, objective)
		if checked {
			change.Mix(1, change.Block, -1, s.y.Block)
			s.result.Residual = s.length(change) / max(s.length(s.y), 1e-30)
			s.result.Residuals = append(s.result.Residuals, s.result.Residual)
			s.result.Converged = s.result.Residual <= socTolerance
		}
	}
	return nil
}
