package gpb

import (
	"context"
	"errors"
	"image/color"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"segmentd/solver/picture"
	"segmentd/solver/picture/picturetest"
)

func grey(v uint8) color.NRGBA { return color.NRGBA{v, v, v, 255} }

// speckled is noise with some transparent pixels.
func speckled(width, height int) *picture.Picture {
	rng := rand.New(rand.NewPCG(1, 1))
	return picturetest.Draw(width, height, func(_, _ int) color.NRGBA {
		return color.NRGBA{uint8(rng.IntN(256)), uint8(rng.IntN(256)), 90, uint8(min(1, rng.IntN(10)) * 255)}
	})
}

func detect(t *testing.T, p *picture.Picture) *Boundaries {
	t.Helper()
	b, err := Detect(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestEachCueFindsItsBoundary(t *testing.T) {
	const side = 40
	cues := map[string]func(right bool, x, y int) color.NRGBA{
		"brightness": func(right bool, _, _ int) color.NRGBA {
			return map[bool]color.NRGBA{false: grey(90), true: grey(160)}[right]
		},
		"colour": func(right bool, _, _ int) color.NRGBA {
			return map[bool]color.NRGBA{false: {180, 100, 100, 255}, true: {70, 135, 100, 255}}[right]
		},
		"texture": func(right bool, x, y int) color.NRGBA {
			return grey(uint8(90 + 70*(map[bool]int{false: x, true: y}[right]%2)))
		},
	}
	for name, paint := range cues {
		b := detect(t, picturetest.Draw(side, side, func(x, y int) color.NRGBA { return paint(x >= side/2, x, y) }))
		row := b.Strength[side*side/2:][:side]
		peak := slices.Index(row[largestRadius:], slices.Max(row[largestRadius:side-largestRadius])) + largestRadius
		if peak < side/2-2 || peak > side/2+1 || row[peak] < 1.5*max(row[side/4], row[3*side/4]) {
			t.Errorf("%s: the peak is at %d in %.2f", name, peak, row)
		}
	}
}

func TestHalfDiscsAgainstDirectSums(t *testing.T) {
	p := speckled(15, 15)
	nodes := newNodeMap(p)
	pixels := encode(t.Context(), p.Lab(), nodes)
	const x, y = 2, 9
	for o, got := range halfDiscs(t.Context(), pixels, nodes)[y*p.Width+x] {
		sin, cos := math.Sincos(float64(o)*math.Pi/orientations - 1e-6)
		var want float64
		for _, radius := range radii {
			var halves [2][cueCount * bins]float64
			var area float64
			for _, line := range sightLines(radius) {
				end, side := line[len(line)-1], 0
				if cos*float64(end.dx)+sin*float64(end.dy) < 0 {
					side = 1
				}
				area++
				for bin := range halves[side] {
					halves[side][bin] += float64(uint16(pixels[nodes.clamp(x+end.dx, y+end.dy)][bin/4] >> (16 * (bin % 4))))
				}
			}
			for bin, g := range halves[0] {
				h := halves[1][bin]
				want += (g - h) * (g - h) / max(1, g+h) / (mass * area * float64(len(radii)))
			}
		}
		if math.Abs(float64(got)-want) > 1e-5 {
			t.Errorf("orientation %d: got %v, want %v", o, got, want)
		}
	}
}

func TestWeightFollowsTheStrongestContourBetween(t *testing.T) {
	b := detect(t, picturetest.Draw(6, 1, func(x, _ int) color.NRGBA { return color.NRGBA{A: uint8(min(1, (x-4)*(x-4)))} }))
	copy(b.Strength, []float32{0.1, 0, 0.3, 0.2, 0, 0})
	g, err := b.Graph(t.Context(), 5, 0.1)
	if err != nil {
		t.Fatal(err)
	}
	// The last pixel lies behind a transparent one.
	adj, weights := g.Row(0)
	want := []float32{float32(math.Exp(-1)), float32(math.Exp(-3)), float32(math.Exp(-3))}
	if !slices.Equal(adj, []int32{1, 2, 3}) || !slices.EqualFunc(weights, want, func(a, b float32) bool { return abs(a-b) < 1e-6 }) {
		t.Errorf("row 0 is %v, %v", adj, weights)
	}
}

func TestGraphIsSymmetricOnAnyPicture(t *testing.T) {
	flat := func(_, _ int) color.NRGBA { return grey(7) }
	hidden := func(_, _ int) color.NRGBA { return color.NRGBA{} }
	for _, p := range []*picture.Picture{speckled(23, 17), speckled(1, 30), picturetest.Draw(1, 1, flat), picturetest.Draw(2, 1, flat), picturetest.Draw(9, 9, flat), picturetest.Draw(3, 3, hidden)} {
		g, err := detect(t, p).Graph(t.Context(), 5, 0.001)
		if err != nil || g.Nodes() != p.Width*p.Height-p.Hidden {
			t.Fatalf("%d×%d: %v", p.Width, p.Height, err)
		}
		for i := range g.Nodes() {
			adj, weights := g.Row(i)
			for e, j := range adj {
				back, backWeights := g.Row(int(j))
				if at := slices.Index(back, int32(i)); at < 0 || backWeights[at] != weights[e] || !(weights[e] > 0) {
					t.Fatalf("%d×%d: edge %d-%d of weight %v has no twin", p.Width, p.Height, i, j, weights[e])
				}
			}
		}
	}
}

func TestTransparencyIsNoBoundary(t *testing.T) {
	p := picturetest.Draw(30, 30, func(x, y int) color.NRGBA { return color.NRGBA{240, 240, 240, uint8(min(1, (x+y)/20) * 255)} })
	for i, cue := range halfDiscs(t.Context(), encode(t.Context(), p.Lab(), newNodeMap(p)), newNodeMap(p)) {
		if cue != (oriented{}) {
			t.Fatalf("pixel %d has the cues %v", i, cue)
		}
	}
}

func TestSameAtAnyThreadCount(t *testing.T) {
	p := speckled(70, 60)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := detect(t, p)
	runtime.GOMAXPROCS(4)
	if !slices.Equal(one.Strength, detect(t, p).Strength) {
		t.Error("the strengths differ")
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Detect(ctx, speckled(9, 9)); !errors.Is(err, context.Canceled) {
		t.Errorf("err = %v", err)
	}
}
