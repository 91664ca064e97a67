package ncut_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"segmentd/solver/embedding"
	"segmentd/solver/embedding/ncut"
	"segmentd/solver/graph"
	"segmentd/solver/graph/graphtest"
)

func embed(t *testing.T, p embedding.Problem) embedding.Result {
	t.Helper()
	result, err := ncut.Embed(t.Context(), p)
	if err != nil || !result.Converged {
		t.Fatalf("error %v, values %.3g, residuals %.2g", err, result.Eigenvalues, result.Residuals[max(0, result.Iterations-20):])
	}
	return result
}

func checkValues(t *testing.T, got, want []float64) {
	t.Helper()
	// The dense solver itself is good to about this.
	const oracleError = 1e-14
	if !slices.EqualFunc(got, want, func(g, w float64) bool { return math.Abs(g-w) <= 0.01*w+oracleError }) {
		t.Errorf("eigenvalues\n%.4g, want\n%.4g", got, want)
	}
}

func checkAgainstDense(t *testing.T, g *graph.Graph, k int) {
	t.Helper()
	w := graphtest.Weights(g)
	want, _ := graphtest.Pencil(graphtest.Laplacian(w), graphtest.Degrees(w))
	result := embed(t, embedding.Problem{Graph: g, K: k})
	checkValues(t, result.Eigenvalues, want[1:min(k+1, len(want))])
	if off := graphtest.Unbalance(g, result.Rows); !(off < 1e-3) {
		t.Errorf("the vectors are %.2g from centred and D-orthonormal", off)
	}
	y := graphtest.Matrix(result.Rows)
	energy := graphtest.Product(y.T(), graphtest.Laplacian(w), y)
	for c, value := range result.Eigenvalues {
		if math.Abs(energy.At(c, c)-value) > 0.01*value+1e-14 {
			t.Errorf("vector %d has the energy %g, not its eigenvalue %g", c, energy.At(c, c), value)
		}
	}
}

func TestRandomGraphsAgainstDense(t *testing.T) {
	for seed := range uint64(120) {
		rng := rand.New(rand.NewPCG(seed, 0))
		components, span := []int{1, 1, 2, 5}[seed%4], []float64{1, 1e4, 1e12}[seed%3]
		nodes, k := 2*components+rng.IntN([]int{10, 150}[min(1, seed%5)]), 1+rng.IntN(14)
		t.Run(fmt.Sprintf("seed %d: %d nodes, %d parts, span %g, k %d", seed, nodes, components, span, k), func(t *testing.T) {
			checkAgainstDense(t, graphtest.Random(rng, nodes, components, span), k)
		})
	}
}

func TestRepeatedEigenvalues(t *testing.T) {
	var star, complete, beads []graph.Edge
	for i := range int32(90) {
		star = append(star, graph.Edge{A: 0, B: i, Weight: 1})
		for j := range i {
			complete = append(complete, graph.Edge{A: j, B: i, Weight: 1})
			if i/6 == j/6 {
				beads = append(beads, graph.Edge{A: j, B: i, Weight: 1})
			} else if i%6 == 0 && j%6 == 0 {
				beads = append(beads, graph.Edge{A: j, B: i, Weight: 1e-9})
			}
		}
	}
	for _, edges := range [][]graph.Edge{star, complete, beads} {
		for _, k := range []int{3, 14, 20} {
			checkAgainstDense(t, graph.FromEdges(90, edges), k)
		}
	}
}

// A torus is a uniform grid whose degrees are all 4, so its spectrum is known, with up to eight-fold repeats.
func TestTorusAgainstClosedForm(t *testing.T) {
	for _, size := range [][2]int{{96, 96}, {150, 61}, {1500, 3}} {
		width, height := size[0], size[1]
		var edges []graph.Edge
		var want []float64
		for i := range width * height {
			x, y := i%width, i/width
			edges = append(edges, graph.Edge{A: int32(i), B: int32(y*width + (x+1)%width), Weight: 1},
				graph.Edge{A: int32(i), B: int32((i + width) % (width * height)), Weight: 1})
			want = append(want, 1-(math.Cos(2*math.Pi*float64(x)/float64(width))+math.Cos(2*math.Pi*float64(y)/float64(height)))/2)
		}
		slices.Sort(want)
		for _, k := range []int{1, 5, 14, 25} {
			checkValues(t, embed(t, embedding.Problem{Graph: graph.FromEdges(width*height, edges), K: k}).Eigenvalues, want[1:k+1])
		}
	}
}

func TestPathAgainstClosedForm(t *testing.T) {
	const nodes, k = 30000, 6
	var want []float64
	for c := 1; c <= k; c++ {
		want = append(want, 2*math.Pow(math.Sin(math.Pi*float64(c)/(nodes-1)/2), 2))
	}
	checkValues(t, embed(t, embedding.Problem{Graph: graphtest.Uniform(nodes, 1), K: k}).Eigenvalues, want)
}

// A speck that is all but cut off has a low mode, which vanishes from the coarse levels.
func TestSpecksAreNotSkipped(t *testing.T) {
	const width, height, k = 300, 200, 5
	last := embed(t, embedding.Problem{Graph: graphtest.Uniform(width, height), K: k}).Eigenvalues[k-1]
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 0))
		first, want := width*(1+rng.IntN(height-2))+1+rng.IntN(width-3), last*(0.85+0.1*rng.Float64())
		// The speck is two pixels, with a volume of 2 and six edges out, so its eigenvalue is three times their weight.
		g := graphtest.Grid(width, height, func(i, j int) float64 {
			if (i == first || i == first+1) != (j == first || j == first+1) {
				return want / 3
			}
			return 1
		})
		got := embed(t, embedding.Problem{Graph: g, K: k}).Eigenvalues
		if !slices.ContainsFunc(got, func(v float64) bool { return math.Abs(v-want) < 0.01*want }) {
			t.Errorf("seed %d: the speck's eigenvalue %.4g is not among %.4g", seed, want, got)
		}
	}
}

func TestStripesDoNotHideTheModeAlongThem(t *testing.T) {
	const width, height, k = 130, 100, 6
	g := graphtest.Grid(width, height, func(i, j int) float64 {
		if i%width/3 != j%width/3 {
			return 0.05
		}
		return 1
	})
	// Half a cosine down the stripes has about this quotient, whatever the weights across them.
	want := 2 * (1 - math.Cos(math.Pi/height)) * width * height / graph.Total(g.Weight)
	got := embed(t, embedding.Problem{Graph: g, K: k}).Eigenvalues
	if !slices.ContainsFunc(got, func(v float64) bool { return math.Abs(v-want) < 0.02*want }) {
		t.Errorf("%.4g is not among %.4g", want, got)
	}
}

func TestGraphsWithTooFewModes(t *testing.T) {
	for _, c := range []struct {
		g    *graph.Graph
		want []float64
	}{
		{graph.FromEdges(1, nil), nil},
		{graph.FromEdges(200, nil), nil},
		{graph.FromEdges(200, []graph.Edge{{A: 7, B: 150, Weight: 3}}), []float64{2}},
	} {
		result := embed(t, embedding.Problem{Graph: c.g, K: 4})
		checkValues(t, result.Eigenvalues, c.want)
		if result.Rows.Nodes != c.g.Nodes() || result.Rows.Dims != len(c.want) {
			t.Errorf("the embedding is %d by %d", result.Rows.Nodes, result.Rows.Dims)
		}
	}
}

func TestConstraintsShapeTheEmbedding(t *testing.T) {
	g := graphtest.Photo(30, 20, 1)
	const a, b, c, d = 35, 570, 305, 309
	gap := func(links graph.Links, i, j int) float64 {
		y := graphtest.Matrix(embed(t, embedding.Problem{Graph: g, K: 3, Links: links}).Rows)
		var difference mat.VecDense
		difference.SubVec(y.RowView(i), y.RowView(j))
		return difference.Norm(2)
	}
	links := graph.Links{Must: [][2]int32{{a, b}}, Cannot: [][2]int32{{c, d}}}
	if free, linked := gap(graph.Links{}, a, b), gap(links, a, b); free == 0 || linked != 0 {
		t.Errorf("the must-linked pair is %g apart, and %g without the link", linked, free)
	}
	if free, parted := gap(graph.Links{}, c, d), gap(links, c, d); parted < 2*free {
		t.Errorf("the cannot-linked pair is %g apart, and %g without the link", parted, free)
	}
}

func TestSameAtAnyThreadCount(t *testing.T) {
	p := embedding.Problem{Graph: graphtest.Photo(260, 150, 2), K: 5}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := embed(t, p).Rows.Data
	runtime.GOMAXPROCS(5)
	if !slices.Equal(embed(t, p).Rows.Data, want) {
		t.Error("five threads give another embedding than one")
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := ncut.Embed(ctx, embedding.Problem{Graph: graphtest.Photo(80, 60, 3), K: 5, Progress: func(float64) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
