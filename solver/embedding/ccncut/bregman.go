package ccncut

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/block"
	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/multigrid"
)

// bregman is Algorithm 2 in the form of (4.12): it minimizes ‖M Y‖₁ + r/2 ‖Y - T‖²_D for a target T.
// Each step solves (λ MᵀM + r D) Y = λ Mᵀ(d - b) + r D T by one multigrid cycle from the last Y.
// That inexact iteration has the same limit as the exact one (Bredies and Sun 2015).
type bregman struct {
	space
	y, spare points
	edges    kernel.Bregman
	schedule graph.Schedule
	// stiffness is λ MᵀM, and cycle inverts it with r D added.
	stiffness *graph.Graph
	cycle     *multigrid.Cycle[float32]
	r         float32
	// pull is r D T, and rhs the whole right-hand side.
	pull, rhs *block.Block[float32]
	// state is b, with a row for each edge.
	state *block.Block[float32]
}

func newBregman(s space, y points, lambda float64) *bregman {
	// J₁ of a given shape does not depend on the size of the grid, so r does not either.
	// Y shrinks with the root of the size, and 1/λ, the least step that counts as an edge, must follow it.
	const referenceNodes = 10000
	lambda *= math.Sqrt(float64(s.Graph.Nodes()) / referenceNodes / s.heaviest)
	upper := s.Graph.Upper()
	state := block.New[float32](len(upper.Adj), y.Width)
	return &bregman{
		space: s, y: y, pull: y.Scratch(), rhs: y.Scratch(), state: state, schedule: upper.Schedule(graph.Push),
		edges:     kernel.Bregman{Edges: upper, B: state.Data, Lambda: float32(lambda), Width: y.Width},
		stiffness: s.Graph.Reweighted(func(_ int, w float32) float32 { return float32(lambda) * w * w }),
	}
}

// factor sets up the solves for one value of r.
func (b *bregman) factor(ctx context.Context, r float64) error {
	b.r = float32(r * math.Sqrt(b.heaviest))
	pairs, shift := slices.Clone(b.Mass.Pairs), slices.Clone(b.Mass.Diagonal)
	for n := range pairs {
		pairs[n].Weight *= b.r
	}
	for i := range shift {
		shift[i] *= b.r
	}
	hierarchy, err := multigrid.New(ctx, kernel.Laplacian{Graph: b.stiffness.With(b.Graph.Nodes(), pairs), Shift: shift}, multigrid.Iteration)
	if err != nil {
		return err
	}
	if b.cycle != nil {
		b.cycle.Release()
	}
	b.cycle = multigrid.NewCycle[float32](hierarchy, b.y.Width)
	return nil
}

// restart begins a minimization for a new target, with b = d = 0.
func (b *bregman) restart(target *block.Block[float32]) {
	b.pull.Assign(b.mass.Product(target))
	b.pull.Mix(b.r, b.pull, 0, b.pull)
	b.rhs.Copy(b.pull)
	b.state.Clear()
}

// step updates Y, then d and b, and returns J₁.
func (b *bregman) step() float64 {
	b.cycle.Improve(0, b.y.Block, b.rhs)
	b.rhs.Copy(b.pull)
	chunk := graph.ChunkSize(b.y.Nodes)
	shares := make([]float64, b.y.Nodes/chunk+1)
	b.schedule.Forward(func(lo, hi int) {
		// Short runs keep the kernel's float32 sum accurate.
		for at := lo; at < hi; at += graph.Grain {
			shares[lo/chunk] += float64(b.edges.Shrink(b.rhs.Data, b.y.Data, at, min(hi, at+graph.Grain)))
		}
	})
	return 2 * floats.Sum(shares)
}

// trimmed drops the guard vectors that an eigensolve leaves behind.
func (y points) trimmed() points {
	narrow := block.New[float32](y.Nodes, y.dims)
	block.Set(narrow, y.Block, y.dims)
	return points{narrow, y.dims}
}
