package ccncut_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"segmentd/solver/embedding"
	"segmentd/solver/embedding/ccncut"
	"segmentd/solver/graph"
	"segmentd/solver/graph/graphtest"
)

type method func(context.Context, embedding.Problem) (embedding.Result, error)

var methods = map[string]method{
	"SOC": func(ctx context.Context, p embedding.Problem) (embedding.Result, error) {
		return ccncut.SOC(ctx, p, ccncut.SOCSettings{})
	},
	"IRRQ": func(ctx context.Context, p embedding.Problem) (embedding.Result, error) {
		return ccncut.IRRQ(ctx, p, ccncut.IRRQSettings{})
	},
}

func eachMethod(t *testing.T, test func(t *testing.T, embed func(embedding.Problem) embedding.Result)) {
	t.Helper()
	for name, solve := range methods {
		t.Run(name, func(t *testing.T) {
			test(t, func(p embedding.Problem) embedding.Result {
				result, err := solve(t.Context(), p)
				if err != nil {
					t.Fatal(err)
				}
				for _, v := range append(result.J1, result.NormalizedJ1, result.Orthogonality, result.Residual, graph.Total(result.Rows.Data)) {
					if math.IsNaN(v - v) {
						t.Fatalf("a figure is not finite: J₁ %g, normalized %g", result.J1, result.NormalizedJ1)
					}
				}
				return result
			})
		})
	}
}

func TestObjectiveFallsWellBelowEigenmaps(t *testing.T) {
	eachMethod(t, func(t *testing.T, embed func(embedding.Problem) embedding.Result) {
		for _, size := range [][2]int{{12, 9}, {60, 40}, {150, 110}} {
			result := embed(embedding.Problem{Graph: graphtest.Photo(size[0], size[1], 1), K: 4})
			if share := result.NormalizedJ1 / result.J1[0]; share > 0.8 {
				t.Errorf("%v: normalized J₁ is %.2f of the start's", size, share)
			}
		}
	})
}

func TestUnitOfWeightsChangesNothing(t *testing.T) {
	eachMethod(t, func(t *testing.T, embed func(embedding.Problem) embedding.Result) {
		g := graphtest.Photo(40, 30, 2)
		heavy := g.Reweighted(func(_ int, w float32) float32 { return 4096 * w })
		got, want := embed(embedding.Problem{Graph: heavy, K: 3}).NormalizedJ1/64, embed(embedding.Problem{Graph: g, K: 3}).NormalizedJ1
		if math.Abs(got/want-1) > 0.01 {
			t.Errorf("J₁ is %g with the weights scaled, and %g without", got, want)
		}
	})
}

func TestIRRQKeepsItsConstraints(t *testing.T) {
	g := graphtest.Photo(60, 40, 3)
	for _, iterations := range []int{2, 5, 20} {
		result, err := ccncut.IRRQ(t.Context(), embedding.Problem{Graph: g, K: 5}, ccncut.IRRQSettings{Iterations: iterations})
		if err != nil {
			t.Fatal(err)
		}
		if off := graphtest.Unbalance(g, result.Rows); !(off < 1e-5 && result.Orthogonality < 1e-5) {
			t.Errorf("after %d iterations Y is %g from YᵀDY = I and YᵀD1 = 0, and reports %g", iterations, off, result.Orthogonality)
		}
		if iterations == 2 && result.Converged {
			t.Error("two iterations are reported as converged")
		}
	}
}

func TestLinksHold(t *testing.T) {
	eachMethod(t, func(t *testing.T, embed func(embedding.Problem) embedding.Result) {
		g := graphtest.Photo(30, 20, 1)
		links := graph.Links{Must: [][2]int32{{35, 570}}, Cannot: [][2]int32{{305, 309}}}
		gap := func(r *embedding.Rows) (sum float64) {
			for c, v := range r.Row(305) {
				sum += math.Abs(float64(v - r.Row(309)[c]))
			}
			return sum
		}
		free, linked := embed(embedding.Problem{Graph: g, K: 3}).Rows, embed(embedding.Problem{Graph: g, K: 3, Links: links}).Rows
		if !slices.Equal(linked.Row(35), linked.Row(570)) || gap(linked) < 2*gap(free) {
			t.Errorf("must-linked %v and %v; cannot-linked %g apart, against %g", linked.Row(35), linked.Row(570), gap(linked), gap(free))
		}
	})
}

func TestAwkwardGraphsAndStarts(t *testing.T) {
	eachMethod(t, func(t *testing.T, embed func(embedding.Problem) embedding.Result) {
		for seed := range uint64(40) {
			rng := rand.New(rand.NewPCG(seed, 0))
			nodes := 1 + rng.IntN([]int{6, 200}[seed%2])
			p := embedding.Problem{Graph: graphtest.Random(rng, nodes, 1+rng.IntN(min(nodes, 5)), math.Pow(10, 12*rng.Float64())), K: 1 + rng.IntN(9)}
			if seed%3 == 0 {
				// One column is constant, and two are the same.
				p.Start = embedding.NewRows(nodes, 4)
				for i := range nodes {
					copy(p.Start.Row(i), []float32{1, float32(i % 2), float32(i % 2), float32(i % 3)})
				}
			}
			if rows := embed(p).Rows; rows.Nodes != nodes {
				t.Errorf("seed %d: %d rows for %d nodes", seed, rows.Nodes, nodes)
			}
		}
	})
}

func TestSameAtAnyThreadCount(t *testing.T) {
	eachMethod(t, func(t *testing.T, embed func(embedding.Problem) embedding.Result) {
		p := embedding.Problem{Graph: graphtest.Photo(120, 80, 2), K: 3}
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		want := embed(p).Rows.Data
		runtime.GOMAXPROCS(5)
		if !slices.Equal(embed(p).Rows.Data, want) {
			t.Error("five threads give another embedding than one")
		}
	})
}

func TestCancel(t *testing.T) {
	for name, solve := range methods {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := solve(ctx, embedding.Problem{Graph: graphtest.Photo(30, 20, 3), K: 3, Progress: func(float64) { cancel() }})
		cancel()
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
