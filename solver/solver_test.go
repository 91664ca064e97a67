package solver_test

import (
	"context"
	"errors"
	"image/color"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"

	"segmentd/solver"
	"segmentd/solver/constraint"
	"segmentd/solver/graph"
	"segmentd/solver/picture"
	"segmentd/solver/picture/picturetest"
)

func TestResultsAccountForTheSolve(t *testing.T) {
	truth := picture.NewLabels(40, 32)
	for i := range truth.Pix {
		truth.Pix[i] = uint16(1 + i%40/20 + 2*(i/40/16))
	}
	for _, o := range papersAndDefault() {
		o.K, o.Embedding, o.Truths = 4, true, []*picture.Labels{truth}
		r := segment(t, solver.Prepare(quarters(40, 32)), o)
		s, ccncut := r.Summary, r.Params.Init != ""
		if o.Graph == "" && s.Scores.Covering != 1 || s.Scores.Covering < 0.5 || s.Cut <= 0 || s.NCut <= 0 || s.CCNCut <= 0 {
			t.Errorf("%s: scores %+v, costs %+v", nameOf(o), s.Scores, s.Costs)
		}
		if ccncut != (len(s.J1) > 1 && s.Orthogonality != nil) || (!ccncut && len(s.Eigenvalues) < 3) {
			t.Errorf("%s: account %+v", nameOf(o), s.Solve)
		}
		if e := r.Embedding; e.Width != 40 || e.Rows.Nodes != 40*32 || e.Rows.Dims < 3 || (r.Params.Sigma > 0) != (o.Affinity == "intensity") {
			t.Errorf("%s: embedding %d×%d×%d, σ %v", nameOf(o), e.Width, e.Height, e.Rows.Dims, r.Params.Sigma)
		}
	}
}

// On one row of one colour the intensity graph is a uniform path, whose spectrum is known.
func TestPapersPipelineOnAUniformPath(t *testing.T) {
	const width = 60
	o := solver.Options{K: 2, Method: "ncut", Graph: "pixels", Affinity: "intensity"}
	s := segment(t, solver.Prepare(picturetest.Paint(width, 1, func(_, _ int) color.NRGBA { return grey(7) })), o).Summary
	for i, got := range s.Eigenvalues {
		if want := 1 - math.Cos(math.Pi*float64(i+1)/(width-1)); math.Abs(got/want-1) > 0.01 {
			t.Errorf("eigenvalue %d is %v, want %v", i+1, got, want)
		}
	}
	if len(s.Eigenvalues) != 2 {
		t.Errorf("eigenvalues %v", s.Eigenvalues)
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	img := disc(120, 80)
	marks := constraint.Set{Box: &constraint.Box{30, 10, 60, 60}}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, o := range []solver.Options{{}, {Constraints: marks}, {K: 5, Method: "ncut", Graph: "pixels", Affinity: "intensity"}} {
		runtime.GOMAXPROCS(1)
		want := segment(t, solver.Prepare(img), o)
		runtime.GOMAXPROCS(5)
		if got := segment(t, solver.Prepare(img), o); !slices.Equal(got.Labels.Pix, want.Labels.Pix) || got.Summary.Costs != want.Summary.Costs {
			t.Errorf("%s depends on the threads", nameOf(o))
		}
	}
}

func TestPreparedServesRequestsAtOnce(t *testing.T) {
	img := disc(64, 48)
	prepared := solver.Prepare(img)
	var requests sync.WaitGroup
	for _, o := range []solver.Options{{K: 2}, {K: 3}, {Constraints: constraint.Set{Box: &constraint.Box{8, 2, 48, 44}}}} {
		want := segment(t, solver.Prepare(img), o).Labels.Pix
		for range 2 {
			requests.Go(func() {
				if got, err := prepared.Segment(t.Context(), o); err != nil || !slices.Equal(got.Labels.Pix, want) {
					t.Errorf("%s differs beside other requests: %v", nameOf(o), err)
				}
			})
		}
	}
	requests.Wait()
}

func TestEachStageCanBeCancelled(t *testing.T) {
	stages := []string{solver.StageGraph, solver.StageEmbedding, solver.StageRounding}
	for _, o := range papersAndDefault() {
		for last, cancelAt := range stages {
			ctx, cancel := context.WithCancel(t.Context())
			var told []string
			o.K, o.Progress = 3, func(stage string, _ float64) {
				if told = append(told, stage); stage == cancelAt {
					cancel()
				}
			}
			_, err := solver.Segment(ctx, quarters(24, 20), o)
			if cancel(); !errors.Is(err, context.Canceled) || !slices.Equal(slices.Compact(told), stages[:last+1]) {
				t.Errorf("%s, cancelled at %s: %v, after %v", nameOf(o), cancelAt, err, told)
			}
		}
	}
}

// cliques are three of five nodes each, in a chain of weak edges.
func cliques() *graph.Graph {
	edges := []graph.Edge{{A: 4, B: 5, Weight: 0.01}, {A: 9, B: 10, Weight: 0.02}}
	for a := range int32(15) {
		for b := a / 5 * 5; b < a; b++ {
			edges = append(edges, graph.Edge{A: a, B: b, Weight: 1})
		}
	}
	return graph.FromEdges(15, edges)
}

func TestClusterTakesAnyGraph(t *testing.T) {
	for _, method := range values("method") {
		for _, rounding := range values("rounding") {
			links := graph.Links{Groups: [][]int32{{7}, {0}}, Must: [][2]int32{{0, 12}}}
			c, err := solver.Cluster(t.Context(), cliques(), links, solver.Options{Method: method, Rounding: rounding})
			if err != nil {
				t.Fatal(err)
			}
			if want := []uint16{2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2}; !slices.Equal(c.Labels[:10], want[:10]) || c.Labels[12] != 2 || (rounding == "merge" && !slices.Equal(c.Labels, want)) {
				t.Errorf("%s, %s: labels %v", method, rounding, c.Labels)
			}
		}
	}
}

func TestClusterFindsAChainOfCliques(t *testing.T) {
	for _, size := range []int32{5, 8, 12, 30, 60} {
		edges := []graph.Edge{{A: 0, B: size, Weight: 0.1}, {A: size + 1, B: 2 * size, Weight: 0.05}}
		var want []uint16
		for a := range 3 * size {
			want = append(want, uint16(1+a/size))
			for b := a / size * size; b < a; b++ {
				edges = append(edges, graph.Edge{A: a, B: b, Weight: 1})
			}
		}
		for _, method := range values("method") {
			c, err := solver.Cluster(t.Context(), graph.FromEdges(len(want), edges), graph.Links{}, solver.Options{K: 3, Method: method})
			if err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(c.Labels, want) {
				t.Errorf("%s, cliques of %d: labels %v", method, size, c.Labels)
			}
		}
	}
}

func TestSOCSettingsThatDivergeAreRefused(t *testing.T) {
	if _, err := solver.Check(9, 9, solver.Options{SOCLambda: 1e12, SOCR2: 1e-6}); !isInputError(err) {
		t.Errorf("got %v", err)
	}
	if _, err := solver.Check(9, 9, solver.Options{SOCR1: 1e-6, SOCR2: 1e-6}); err != nil {
		t.Errorf("the least r is refused beside the default λ: %v", err)
	}
}

func TestClusterTakesWeightsOfAnyScale(t *testing.T) {
	chain := func(weight float32) *graph.Graph {
		var edges []graph.Edge
		for i := range int32(199) {
			edges = append(edges, graph.Edge{A: i, B: i + 1, Weight: weight})
		}
		return graph.FromEdges(200, edges)
	}
	for _, method := range []string{"ncut", "fastge", "ccncut-soc", "ccncut-irrq"} {
		o := solver.Options{Method: method, K: 2}
		want, err := solver.Cluster(t.Context(), chain(1), graph.Links{}, o)
		if err != nil {
			t.Fatal(err)
		}
		for _, weight := range []float32{1e-42, 1e24, 3e38} {
			got, err := solver.Cluster(t.Context(), chain(weight), graph.Links{}, o)
			if err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(got.Labels, want.Labels) || !slices.Equal(got.Eigenvalues, want.Eigenvalues) || got.Cut != want.Cut*float64(weight) {
				t.Errorf("%s with weights of %g: eigenvalues %v and a cut of %g, against %v and %g", method, weight, got.Eigenvalues, got.Cut, want.Eigenvalues, want.Cut)
			}
		}
	}
}

func TestClusterRefusesFaultyLinks(t *testing.T) {
	for _, links := range []graph.Links{
		{Must: [][2]int32{{0, 15}}}, {Groups: [][]int32{{1}, {}}}, {Groups: [][]int32{{1}, {1}}}, {Groups: [][]int32{{1}, {2}, {3}}},
		{Groups: [][]int32{{1}, {2}}, Must: [][2]int32{{1, 2}}}, {Must: [][2]int32{{1, 2}, {2, 3}}, Cannot: [][2]int32{{1, 3}}},
	} {
		if _, err := solver.Cluster(t.Context(), cliques(), links, solver.Options{K: 2}); !isInputError(err) {
			t.Errorf("%v gave %v", links, err)
		}
	}
}

func TestClusterRefusesWhatItWouldIgnore(t *testing.T) {
	for _, weight := range []float32{-1, float32(math.NaN())} {
		g := graph.FromEdges(3, []graph.Edge{{A: 0, B: 1, Weight: 1}, {A: 1, B: 2, Weight: weight}})
		if _, err := solver.Cluster(t.Context(), g, graph.Links{}, solver.Options{K: 2}); !isInputError(err) {
			t.Errorf("a weight of %v gave %v", weight, err)
		}
	}
	onPixels := constraint.Set{CannotLink: []constraint.Pair{{{0, 0}, {1, 1}}}}
	if _, err := solver.Cluster(t.Context(), cliques(), graph.Links{}, solver.Options{K: 2, Constraints: onPixels}); !isInputError(err) {
		t.Errorf("a picture's constraints gave %v", err)
	}
}
