package fastge

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"segmentd/solver/embedding"
	"segmentd/solver/graph"
	"segmentd/solver/graph/graphtest"
)

// dense forms L_G and L_H as the authors' program does, with every clique written out.
func dense(p embedding.Problem) (lg, lh *mat.Dense) {
	w, n := graphtest.Weights(p.Graph), p.Graph.Nodes()
	d := make([]float64, n)
	for i := range d {
		d[i] = mat.Sum(w.RowView(i))
	}
	must, cannot := mat.NewDense(n, n, nil), mat.NewDense(n, n, nil)
	link := func(m *mat.Dense, i, j int32) {
		m.Set(int(i), int(j), d[i]*d[j]/(floats.Min(d)*floats.Max(d)))
		m.Set(int(j), int(i), m.At(int(i), int(j)))
	}
	for g, first := range p.Links.Groups {
		for h, second := range p.Links.Groups {
			for _, i := range first {
				for _, j := range second {
					link(map[bool]*mat.Dense{true: must, false: cannot}[g == h], i, j)
				}
			}
		}
	}
	for _, pair := range p.Links.Must {
		link(must, pair[0], pair[1])
	}
	for _, pair := range p.Links.Cannot {
		link(cannot, pair[0], pair[1])
	}
	var g, h mat.Dense
	c, total := graphtest.Degrees(cannot), max(mat.Sum(cannot), 1e-300)
	g.Apply(func(i, j int, v float64) float64 { return w.At(i, j) + 3*v }, must)
	h.Apply(func(i, j int, v float64) float64 {
		v = 3*v + c.At(i, i)*c.At(j, j)/(float64(n)*total)
		if p.K > len(p.Links.Groups) {
			v += d[i] * d[j] / floats.Sum(d)
		}
		return v
	}, cannot)
	return graphtest.Laplacian(&g), graphtest.Laplacian(&h)
}

// regularized returns K and M, with an orthonormal basis of the common null space for z.
func regularized(lg, lh *mat.Dense, mu float64) (k, m *mat.Dense) {
	n, _ := lg.Dims()
	var edges []graph.Edge
	for i := range n {
		for j := range i {
			edges = append(edges, graph.Edge{A: int32(i), B: int32(j), Weight: float32(-lg.At(i, j) - lh.At(i, j))})
		}
	}
	part, parts := graph.FromEdges(n, edges).Components()
	size := graph.Merger{Parent: part, Nodes: parts}.Sum(slices.Repeat([]float32{1}, n))
	k, m = &mat.Dense{}, &mat.Dense{}
	k.Scale(-1, lh)
	m.Apply(func(i, j int, v float64) float64 {
		if part[i] == part[j] {
			v += 1 / float64(size[part[i]])
		}
		return v + mu*lh.At(i, j)
	}, lg)
	return k, m
}

func solve(t *testing.T, p embedding.Problem, mu float64) embedding.Result {
	t.Helper()
	result, err := eigenvectors(t.Context(), p, Settings{Mu: mu})
	if err != nil || !result.Converged || len(result.Eigenvalues) != p.K-1 {
		t.Fatalf("error %v, values %.3g, residuals %.2g", err, result.Eigenvalues, result.Residuals)
	}
	return result
}

func within(got, want float64) bool { return math.Abs(got-want) <= 0.01*want+1e-12 }

// randomProblem mixes groups and pairs on nodes of their own, so that they never contradict each other.
func randomProblem(seed uint64) embedding.Problem {
	rng := rand.New(rand.NewPCG(seed, 0))
	p := embedding.Problem{Graph: graphtest.Random(rng, 40+rng.IntN(90), []int{1, 1, 2, 4}[seed%4], 1e3), Seed: seed}
	free := rng.Perm(p.Graph.Nodes())
	take := func() int32 {
		free = free[1:]
		return int32(free[0])
	}
	for range []int{0, 1, 2, 2, 3, 5}[rng.IntN(6)] {
		group := []int32{take()}
		for range rng.IntN(5) {
			group = append(group, take())
		}
		p.Links.Groups = append(p.Links.Groups, group)
	}
	for range rng.IntN(2) * 2 {
		p.Links.Must = append(p.Links.Must, [2]int32{take(), take()})
	}
	for range rng.IntN(2) * 3 {
		p.Links.Cannot = append(p.Links.Cannot, [2]int32{take(), take()})
	}
	p.K = max(2, len(p.Links.Groups)+2*rng.IntN(2))
	return p
}

func TestAgainstTheDensePencil(t *testing.T) {
	for seed := range uint64(80) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			const mu = 1e-3
			p := randomProblem(seed)
			lg, lh := dense(p)
			sigmas, _ := graphtest.Pencil(regularized(lg, lh, mu))
			for c, got := range solve(t, p, mu).Eigenvalues {
				if want := -1/sigmas[c] - mu; !within(got, want) {
					t.Errorf("λ%d is %g, not %g", c+1, got, want)
				}
			}
		})
	}
}

func scribbled() embedding.Problem {
	return embedding.Problem{Graph: graphtest.Photo(20, 15, 4), K: 3, Links: graph.Links{Groups: [][]int32{{21, 22, 23, 43}, {150}, {270, 275, 297}}}}
}

func TestAgainstTheSchurComplement(t *testing.T) {
	p := scribbled()
	lg, lh := dense(p)
	marked := slices.Concat(p.Links.Groups...)
	// The harmonic extension from the marks solves L_G's other rows, and turns it into its Schur complement.
	system, marks := mat.DenseCopyOf(lg), mat.NewDense(p.Graph.Nodes(), len(marked), nil)
	for c, i := range marked {
		system.SetRow(int(i), make([]float64, p.Graph.Nodes()))
		system.Set(int(i), int(i), 1)
		marks.Set(int(i), c, 1)
	}
	var harmonic mat.Dense
	if err := harmonic.Solve(system, marks); err != nil {
		t.Fatal(err)
	}
	grounded := harmonic.Slice(0, p.Graph.Nodes(), 1, len(marked))
	want, _ := graphtest.Pencil(graphtest.Product(grounded.T(), lg, grounded), graphtest.Product(grounded.T(), lh, grounded))
	if got := solve(t, p, 0).Eigenvalues; !slices.EqualFunc(got, want[:2], within) {
		t.Errorf("got %g, want %g", got, want[:2])
	}
}

func TestSigmaForSeveralMu(t *testing.T) {
	p := scribbled()
	lg, lh := dense(p)
	for _, mu := range []float64{1e-8, 1e-5, 1e-3, 1} {
		k, m := regularized(lg, lh, mu)
		sigmas, vectors := graphtest.Pencil(k, m)
		result := solve(t, p, mu)
		for c, lambda := range result.Eigenvalues {
			if sigma := -1 / (lambda + mu); math.Abs(sigma/sigmas[c]-1) > 0.01*lambda/(lambda+mu) {
				t.Errorf("μ %g: -1/(λ+μ) is %g, and σ is %g", mu, sigma, sigmas[c])
			}
			got, want := graphtest.Matrix(result.Rows).ColView(c), vectors.ColView(c)
			if cosine := math.Abs(mat.Dot(got, want)) / mat.Norm(got, 2) / mat.Norm(want, 2); cosine < 0.999 {
				t.Errorf("μ %g: vector %d has a cosine of %g with the definite pencil's", mu, c, cosine)
			}
		}
	}
}

// Two full-height scribbles on a uniform grid leave a ramp between them, whose λ has a closed form.
func TestLargeScribblesAgainstClosedForm(t *testing.T) {
	const width, height, thick = 300, 200, 80
	p := embedding.Problem{Graph: graphtest.Uniform(width, height), K: 2, Links: graph.Links{Groups: make([][]int32, 2)}}
	degrees := p.Graph.Degrees()
	var volume float64
	for i := range int32(width * height) {
		if i%width < thick {
			p.Links.Groups[0], volume = append(p.Links.Groups[0], i), volume+float64(degrees[i])
		} else if i%width >= width-thick {
			p.Links.Groups[1] = append(p.Links.Groups[1], i)
		}
	}
	between := volume * volume / (2 * 4)
	want := height / float64(width-2*thick+1) / (3*between + between/2/(width*height))
	if got := solve(t, p, 0).Eigenvalues[0]; math.Abs(got/want-1) > 0.01 {
		t.Errorf("λ is %g, not %g", got, want)
	}
}

func TestTiesCarryALabelAndRowsAreUnit(t *testing.T) {
	p := embedding.Problem{Graph: graphtest.Uniform(40, 1), K: 2, Links: graph.Links{Groups: [][]int32{{0, 1}, {19, 20}}}}
	for _, tied := range []bool{false, true} {
		if tied {
			p.Ties = []graph.Edge{{A: 38, B: 0, Weight: 1}}
		}
		result, err := Embed(t.Context(), p, Settings{})
		if err != nil {
			t.Fatal(err)
		}
		if first, last := result.Rows.Row(0)[0], result.Rows.Row(39)[0]; first*last != map[bool]float32{false: -1, true: 1}[tied] {
			t.Errorf("tied %v: the ends are at %g and %g", tied, first, last)
		}
	}
}

func TestGraphWithoutEdges(t *testing.T) {
	for _, links := range []graph.Links{
		{Cannot: [][2]int32{{0, 1}, {2, 3}}},
		{Groups: [][]int32{{0}, {1}}},
		{Groups: [][]int32{{0, 4}, {1}}, Must: [][2]int32{{2, 5}}, Cannot: [][2]int32{{2, 3}}},
	} {
		result, err := Embed(t.Context(), embedding.Problem{Graph: graph.FromEdges(8, nil), K: 6, Links: links}, Settings{})
		if err != nil {
			t.Fatal(err)
		}
		if math.IsNaN(graph.Total(result.Rows.Data)) || slices.Equal(result.Rows.Row(0), result.Rows.Row(1)) || !result.Converged {
			t.Errorf("%v: converged %v, with the rows %v", links, result.Converged, result.Rows.Data)
		}
	}
}
