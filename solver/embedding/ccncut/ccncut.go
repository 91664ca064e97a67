// Package ccncut is the relaxed Compassionately Conservative Normalized Cut of Hayes (2017), which is the
// Piecewise Flat Embedding of Yu, Fang and Liao (2015): minimize J₁ = Σᵢⱼ wᵢⱼ ‖yᵢ - yⱼ‖₁ subject to YᵀDY = I.
// Equation and algorithm numbers are the thesis's. With constraints, the graph and D are those of
// embedding.Contracted.
package ccncut

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"segmentd/solver/embedding"
	"segmentd/solver/graph"
	"segmentd/solver/numeric/block"
	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/numeric/spectrum"
)

// points is an embedding in the leading columns of a block.
type points struct {
	*block.Block[float32]
	dims int
}

// space is the graph and the inner product that both algorithms work in.
type space struct {
	embedding.Contracted
	mass   spectrum.MassOperator[float32]
	volume float64
	// heaviest is the largest weight before contraction: the unit in which the settings are given.
	heaviest float64
}

func newSpace(p embedding.Problem) space {
	s := space{Contracted: p.Contract()}
	s.mass, s.volume = spectrum.NewMassOperator[float32](s.Mass), graph.Total(s.Mass.Diagonal)
	for _, w := range p.Graph.Weight {
		if float64(w) > s.heaviest {
			s.heaviest = float64(w)
		}
	}
	return s
}

// start is the given embedding, normalized, or else the Laplacian Eigenmaps, with their eigenvalues.
// A given start that spans nothing, as in a picture of one colour, is no start.
func (s space) start(ctx context.Context, p embedding.Problem) (y points, eigenvalues []float64, err error) {
	if p.Start != nil && p.Start.Dims > 0 && s.volume > 0 {
		y = points{s.Reduce(p.Start), p.Start.Dims}
		if y = s.spanning(y); y.dims > 0 {
			s.normalize(y)
			return y, nil, nil
		}
	}
	modes, err := spectrum.Lowest(ctx, s.Eigenmaps(p.K, p.Seed))
	return points{modes.Vectors, len(modes.Values)}, modes.Values, err
}

// spanning centres y and drops each column that the ones before it span, since no orthonormal basis has it.
func (s space) spanning(y points) points {
	const independence = 1e-5
	before := s.gram(y)
	y.Centre(s.Mass.Diagonal, s.volume)
	gram, choice := s.gram(y), mat.NewDense(y.dims, y.dims, nil)
	kept := 0
	for c := range y.dims {
		pivot := gram.At(c, c)
		if !(pivot > independence*before.At(c, c)) {
			continue
		}
		column := mat.VecDenseCopyOf(gram.ColView(c))
		gram.RankOne(gram, -1/pivot, column, column)
		choice.Set(c, kept, 1)
		kept++
	}
	y.Transform(choice)
	return points{y.Block, kept}
}

func (s space) gram(y points) *mat.Dense { return y.Gram(y.dims, s.mass.Product(y.Block)) }

// normalize replaces y by the nearest centred, D-orthonormal embedding.
func (s space) normalize(y points) {
	y.Centre(s.Mass.Diagonal, s.volume)
	y.Transform(block.InverseRoot(s.gram(y)))
}

// distances sets squares to ‖yᵢ - yⱼ‖² at each edge, and returns J₁.
func (s space) distances(squares []float32, y points) float64 {
	g, mask := s.Graph, y.Mask(y.dims)
	const grain = graph.Grain / 4
	shares := make([]float64, parallel.Pieces(g.Nodes(), grain))
	parallel.Ranges(g.Nodes(), grain, func(lo, hi int) {
		clear(squares[g.Start[lo]:g.Start[hi]])
		shares[lo/grain] = float64(kernel.Distances(squares, g, y.Data, mask, lo, hi))
	})
	return floats.Sum(shares)
}

func (s space) objective(y points) float64 { return s.distances(make([]float32, len(s.Graph.Adj)), y) }

// finish adds the embedding, and its figures, to the account of the iteration. It uses y up.
func (s space) finish(result embedding.Result, y points) embedding.Result {
	if y.dims > 0 {
		gram := s.gram(y)
		for c := range y.dims {
			gram.Set(c, c, gram.At(c, c)-1)
		}
		result.Orthogonality = mat.Norm(gram, 2)
		normalized := points{y.Scratch(), y.dims}
		defer block.Release(normalized.Block)
		normalized.Copy(y.Block)
		s.normalize(normalized)
		result.NormalizedJ1 = s.objective(normalized)
	}
	result.Rows = s.Expand(y.Block, y.dims)
	return result
}

// length is the Frobenius norm of D^½ y.
func (s space) length(y points) float64 { return math.Sqrt(max(0, mat.Trace(s.gram(y)))) }
