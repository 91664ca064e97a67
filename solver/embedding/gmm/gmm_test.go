package gmm_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"segmentd/solver/embedding/gmm"
)

func noise(n int) []gmm.Color {
	rng := rand.New(rand.NewPCG(1, 2))
	colors := make([]gmm.Color, n)
	for i := range colors {
		colors[i] = gmm.Color{100 * rng.Float32(), 40 * rng.Float32(), 40 * rng.Float32()}
	}
	return colors
}

func TestChannelsSpellTheRankByArea(t *testing.T) {
	colors := []gmm.Color{{10, 0, 0}, {90, 0, 0}, {50, 60, 0}, {50, 0, 60}}
	rows, err := gmm.Embed(t.Context(), colors, []float32{1, 4, 2, 3}, 0)
	if err != nil {
		t.Fatal(err)
	}
	// The ranks are 3, 0, 2, 1. Bit 0 is clear on 6 tenths of the area, and bit 1 on 7.
	for i, want := range [][]float32{{-0.6, -0.7}, {0.4, 0.3}, {0.4, -0.7}, {-0.6, 0.3}} {
		if !slices.EqualFunc(rows.Row(i), want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }) {
			t.Errorf("row %d = %v, want %v", i, rows.Row(i), want)
		}
	}
}

func TestOneColourHasNoDimension(t *testing.T) {
	for _, n := range []int{0, 1, 50} {
		rows, err := gmm.Embed(t.Context(), make([]gmm.Color, n), nil, 0)
		if err != nil || rows.Dims != 0 || rows.Nodes != n {
			t.Errorf("%d nodes: %+v, %v", n, rows, err)
		}
	}
}

func TestSameAtAnyThreadCount(t *testing.T) {
	colors := noise(10000)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one, _ := gmm.Embed(t.Context(), colors, nil, 7)
	runtime.GOMAXPROCS(4)
	four, _ := gmm.Embed(t.Context(), colors, nil, 7)
	if one.Dims != 4 || !slices.Equal(one.Data, four.Data) {
		t.Errorf("%d dimensions, or the rows differ", one.Dims)
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := gmm.Embed(ctx, noise(10), nil, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("err = %v", err)
	}
}

func TestSmoothFlattensNoiseAndKeepsTheEdge(t *testing.T) {
	const side = 60
	lab := [3][]float32{make([]float32, side*side), make([]float32, side*side), make([]float32, side*side)}
	clean := func(i int) float32 { return float32(i % side / (side / 2) * 100) }
	for i, c := range noise(side * side) {
		lab[0][i], lab[1][i], lab[2][i] = clean(i)+(c[0]-50)/10, clean(i), clean(i)
	}
	var before, after float64
	for i, c := range gmm.Smooth(lab, side, nil) {
		before += math.Abs(float64(lab[0][i] - clean(i)))
		after += math.Abs(float64(c[0] - clean(i)))
	}
	if after > before/3 {
		t.Errorf("error went from %.0f to %.0f", before, after)
	}
}

func TestSmoothIgnoresHiddenColour(t *testing.T) {
	lab := [3][]float32{{20, 99, 21}, {0, 99, 0}, {0, 99, 0}}
	got := gmm.Smooth(lab, 3, []bool{true, false, true})
	if want := []gmm.Color{{20, 0, 0}, {21, 0, 0}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkRegions(b *testing.B) {
	colors := noise(2000)
	for b.Loop() {
		if _, err := gmm.Embed(b.Context(), colors, nil, 0); err != nil {
			b.Fatal(err)
		}
	}
}
