// Package graphtest is the catalogue of graphs that the solvers' tests share, with dense oracles for them.
package graphtest

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"segmentd/solver/embedding"
	"segmentd/solver/graph"
)

// Grid joins each cell to its four neighbours. Cell (x, y) is node y*width+x.
func Grid(width, height int, weight func(i, j int) float64) *graph.Graph {
	var edges []graph.Edge
	for i := range width * height {
		if i%width > 0 {
			edges = append(edges, graph.Edge{A: int32(i - 1), B: int32(i), Weight: float32(weight(i-1, i))})
		}
		if i >= width {
			edges = append(edges, graph.Edge{A: int32(i - width), B: int32(i), Weight: float32(weight(i-width, i))})
		}
	}
	return graph.FromEdges(width*height, edges)
}

// Uniform is a grid with unit weights.
func Uniform(width, height int) *graph.Graph {
	return Grid(width, height, func(int, int) float64 { return 1 })
}

// Photo is the intensity graph of a noisy picture of patches.
func Photo(width, height int, seed uint64) *graph.Graph {
	rng := rand.New(rand.NewPCG(seed, 0))
	type patch struct{ x, y, shade float64 }
	patches := make([]patch, 9)
	for n := range patches {
		patches[n] = patch{rng.Float64() * float64(width), rng.Float64() * float64(height), 5 * rng.Float64()}
	}
	shades := make([]float64, width*height)
	for i := range shades {
		nearest := math.Inf(1)
		for _, p := range patches {
			if d := math.Hypot(p.x-float64(i%width), p.y-float64(i/width)); d < nearest {
				nearest, shades[i] = d, p.shade
			}
		}
		shades[i] += 0.4 * rng.NormFloat64()
	}
	return Grid(width, height, func(i, j int) float64 { return math.Exp(-(shades[i]-shades[j])*(shades[i]-shades[j])) + 1e-4 })
}

// Random has so many components, in shuffled order, each a tree with some more edges.
// Its weights are spread evenly over the orders of magnitude from 1 down to 1/span.
func Random(rng *rand.Rand, nodes, components int, span float64) *graph.Graph {
	order, density := rng.Perm(nodes), 2*rng.Float64()
	var edges []graph.Edge
	for n := components; n < nodes; n++ {
		for range 1 + int(density*rng.Float64()*2) {
			earlier := n%components + components*rng.IntN(n/components)
			edges = append(edges, graph.Edge{A: int32(order[n]), B: int32(order[earlier]), Weight: float32(math.Pow(span, -rng.Float64()))})
		}
	}
	return graph.FromEdges(nodes, edges)
}

// Weights is W as a dense matrix.
func Weights(g *graph.Graph) *mat.Dense {
	w := mat.NewDense(g.Nodes(), g.Nodes(), nil)
	for i := range g.Nodes() {
		adj, weight := g.Row(i)
		for e, j := range adj {
			w.Set(i, int(j), float64(weight[e]))
		}
	}
	return w
}

// Degrees is D = diag(W·1).
func Degrees(w *mat.Dense) *mat.Dense {
	n, _ := w.Dims()
	d := mat.NewDense(n, n, nil)
	for i := range n {
		d.Set(i, i, mat.Sum(w.RowView(i)))
	}
	return d
}

// Laplacian is D - W.
func Laplacian(w *mat.Dense) *mat.Dense {
	l := Degrees(w)
	l.Sub(l, w)
	return l
}

// Product multiplies matrices.
func Product(factors ...mat.Matrix) *mat.Dense {
	var product mat.Dense
	product.Product(factors...)
	return &product
}

// Pencil solves A x = λ B x for a definite B. The values ascend, and the vectors are B-orthonormal.
func Pencil(a, b *mat.Dense) (values []float64, vectors *mat.Dense) {
	n, _ := a.Dims()
	var cholesky mat.Cholesky
	var upper, inverse mat.TriDense
	if !cholesky.Factorize(mat.NewSymDense(n, b.RawMatrix().Data)) {
		panic("graphtest: B is not definite")
	}
	cholesky.UTo(&upper)
	// The error only reports a large condition number, which graded weights have by design.
	_ = inverse.InverseTri(&upper)
	var decomposition mat.EigenSym
	decomposition.Factorize(mat.NewSymDense(n, Product(inverse.T(), a, &inverse).RawMatrix().Data), true)
	return decomposition.Values(nil), Product(&inverse, decomposition.RawQ())
}

// Matrix is an embedding as a dense matrix.
func Matrix(rows *embedding.Rows) *mat.Dense {
	m := mat.NewDense(rows.Nodes, rows.Dims, nil)
	m.Apply(func(i, c int, _ float64) float64 { return float64(rows.Row(i)[c]) }, m)
	return m
}

// Unbalance is the largest entry of YᵀDY - I and of YᵀD1/√vol.
func Unbalance(g *graph.Graph, rows *embedding.Rows) float64 {
	degrees := g.Degrees()
	y := mat.NewDense(rows.Nodes, rows.Dims+1, nil)
	constant := 1 / math.Sqrt(graph.Total(degrees))
	y.Apply(func(i, c int, _ float64) float64 {
		if c == rows.Dims {
			return constant * math.Sqrt(float64(degrees[i]))
		}
		return float64(rows.Row(i)[c]) * math.Sqrt(float64(degrees[i]))
	}, y)
	gram, worst := Product(y.T(), y), 0.0
	for r := range rows.Dims + 1 {
		gram.Set(r, r, gram.At(r, r)-1)
		for _, v := range gram.RawRowView(r) {
			worst = max(worst, math.Abs(v))
		}
	}
	return worst
}
