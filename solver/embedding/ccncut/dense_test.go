package ccncut

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"segmentd/solver/embedding"
	"segmentd/solver/graph"
	"segmentd/solver/graph/graphtest"
)

var product = graphtest.Product

// combine is a + factor·b.
func combine(a mat.Matrix, factor float64, b mat.Matrix) *mat.Dense {
	var sum mat.Dense
	sum.Scale(factor, b)
	sum.Add(a, &sum)
	return &sum
}

func zeroLike(m mat.Matrix) *mat.Dense { return combine(m, -1, m) }

func apply(m mat.Matrix, f func(float64) float64) *mat.Dense {
	var out mat.Dense
	out.Apply(func(_, _ int, v float64) float64 { return f(v) }, m)
	return &out
}

// incidence is the thesis's M, with a row for each edge.
func incidence(g *graph.Graph) *mat.Dense {
	upper := g.Upper()
	m := mat.NewDense(len(upper.Adj), g.Nodes(), nil)
	for i := range g.Nodes() {
		for e := int(upper.Start[i]); e < int(upper.Start[i+1]); e++ {
			m.Set(e, i, float64(upper.Weight[e]))
			m.Set(e, int(upper.Adj[e]), -float64(upper.Weight[e]))
		}
	}
	return m
}

func denseJ1(g *graph.Graph, y mat.Matrix) float64 {
	return 2 * mat.Sum(apply(product(incidence(g), y), math.Abs))
}

// denseSOC is Algorithms 1 and 2 as printed, with the sign of (4.12) corrected. It returns Y and each J₁.
func denseSOC(t *testing.T, g *graph.Graph, y *mat.Dense, s SOCSettings) (*mat.Dense, []float64) {
	t.Helper()
	m, degrees := incidence(g), graphtest.Degrees(graphtest.Weights(g))
	root := apply(degrees, math.Sqrt)
	p, b := product(root, y), zeroLike(y)
	history := []float64{denseJ1(g, y)}
	splitBregman := func(r float64, steps int, each func()) {
		bregman := zeroLike(product(m, y))
		d := zeroLike(bregman)
		for range steps {
			system := combine(product(m.T(), m), r/s.Lambda, degrees)
			if err := y.Solve(system, combine(product(m.T(), combine(d, -1, bregman)), r/s.Lambda, product(root, combine(p, -1, b)))); err != nil {
				t.Fatal(err)
			}
			u := combine(product(m, y), 1, bregman)
			d = apply(u, func(v float64) float64 { return math.Copysign(max(0, math.Abs(v)-1/s.Lambda), v) })
			bregman = combine(u, -1, d)
			each()
		}
	}
	record := func() { history = append(history, denseJ1(g, y)) }
	for range s.Outer {
		splitBregman(s.R1, s.Inner, func() {})
		record()
		sum := combine(product(root, y), 1, b)
		var svd mat.SVD
		var left, right mat.Dense
		svd.Factorize(sum, mat.SVDThin)
		svd.UTo(&left)
		svd.VTo(&right)
		p = product(&left, right.T())
		b = combine(sum, -1, p)
	}
	splitBregman(s.R2, s.Stage2, record)
	return y, history
}

func eigenmaps(t *testing.T, p embedding.Problem) (space, points) {
	t.Helper()
	s := newSpace(p)
	y, _, err := s.start(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return s, y
}

func (y points) rows() *embedding.Rows { return embedding.RowsOf(y.trimmed().Block, y.Nodes, y.dims) }

func near(a, b float64) bool { return math.Abs(a-b) <= 2e-3*math.Abs(b) }

func TestSOCAgainstDense(t *testing.T) {
	p := embedding.Problem{Graph: graphtest.Photo(8, 7, 5), K: 3}
	s, start := eigenmaps(t, p)
	p.Start = start.rows()
	settings := SOCSettings{Lambda: 5000, R1: 100, R2: 10, Outer: 4, Inner: 3, Stage2: 7}
	got, err := SOC(t.Context(), p, settings)
	if err != nil {
		t.Fatal(err)
	}
	settings.Lambda *= math.Sqrt(56.0 / 10000 / s.heaviest)
	settings.R1, settings.R2 = settings.R1*math.Sqrt(s.heaviest), settings.R2*math.Sqrt(s.heaviest)
	want, history := denseSOC(t, p.Graph, graphtest.Matrix(p.Start), settings)
	if !slices.EqualFunc(got.J1, history, near) || !mat.EqualApprox(graphtest.Matrix(got.Rows), want, 1e-4) {
		t.Errorf("J₁ runs\n%.5g, and in the transcription\n%.5g", got.J1, history)
	}
	identity := mat.NewDiagDense(3, []float64{1, 1, 1})
	off := mat.Norm(combine(product(want.T(), graphtest.Degrees(graphtest.Weights(p.Graph)), want), -1, identity), 2)
	if !near(got.Orthogonality, off) {
		t.Errorf("Y is reported as %g from orthonormal, not %g", got.Orthogonality, off)
	}
}

func TestIRRQStepsAgainstDense(t *testing.T) {
	p := embedding.Problem{Graph: graphtest.Photo(8, 7, 5), K: 3}
	s, y := eigenmaps(t, p)
	weights, err := newReweighting(t.Context(), s, y, p, 0.02)
	if err != nil {
		t.Fatal(err)
	}
	w, epsilon := graphtest.Weights(p.Graph), 1.0
	for iteration := range 4 {
		dense := graphtest.Matrix(y.rows())
		if got, want := s.distances(weights.squares, y), denseJ1(p.Graph, dense); !near(got, want) {
			t.Fatalf("iteration %d: J₁ is %g, not %g", iteration, got, want)
		}
		distance := func(i, j int) float64 { return mat.Norm(combine(dense.RowView(i), -1, dense.RowView(j)), 2) }
		var steep, reweighted mat.Dense
		steep.Apply(func(i, j int, w float64) float64 { return -w * distance(i, j) }, w)
		ranked := slices.Sorted(slices.Values(steep.RawMatrix().Data))
		epsilon = max(weights.floor, min(epsilon, -ranked[weights.kappa]/math.Sqrt(s.heaviest)/56))
		reweighted.Apply(func(i, j int, w float64) float64 { return w / math.Sqrt(w*math.Pow(distance(i, j), 2)+epsilon*epsilon) }, w)
		next := weights.next()
		if !slices.EqualFunc(graphtest.Weights(next).RawMatrix().Data, reweighted.RawMatrix().Data, near) {
			t.Fatalf("iteration %d: the weights differ from (5.3), with ε %g against %g", iteration, weights.epsilon, epsilon)
		}
		want, _ := graphtest.Pencil(graphtest.Laplacian(&reweighted), graphtest.Degrees(w))
		modes, err := s.solve(t.Context(), p, next, nil, y, true)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.EqualFunc(modes.Values, want[1:4], func(a, b float64) bool { return math.Abs(a/b-1) < 0.01 }) {
			t.Fatalf("iteration %d: step (a) gives %g, not %g", iteration, modes.Values, want[1:4])
		}
		y = points{modes.Vectors, 3}
	}
}
