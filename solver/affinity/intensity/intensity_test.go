package intensity_test

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"segmentd/solver/affinity/intensity"
	"segmentd/solver/graph"
	"segmentd/solver/picture"
)

func noise(width, height int, hidden float64) *picture.Picture {
	random := rand.New(rand.NewPCG(1, 2))
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range img.Pix {
		if img.Pix[i] = uint8(random.IntN(256)); i%4 == 3 && random.Float64() < hidden {
			img.Pix[i] = 0
		} else if i%4 == 3 {
			img.Pix[i] = 255
		}
	}
	return picture.From(img)
}

// byDefinition builds the graph edge by edge.
func byDefinition(pic *picture.Picture) (*graph.Graph, float64) {
	lab, nodeOf := pic.Lab(), map[image.Point]int32{}
	for i := range lab.L {
		if pic.Visible(i) {
			nodeOf[image.Pt(i%pic.Width, i/pic.Width)] = int32(len(nodeOf))
		}
	}
	var edges []graph.Edge
	var sum float64
	for p, a := range nodeOf {
		for _, q := range []image.Point{{p.X + 1, p.Y}, {p.X, p.Y + 1}} {
			if b, ok := nodeOf[q]; ok {
				i, j := p.Y*pic.Width+p.X, q.Y*pic.Width+q.X
				l, u, v := lab.L[i]-lab.L[j], lab.A[i]-lab.A[j], lab.B[i]-lab.B[j]
				edges, sum = append(edges, graph.Edge{A: a, B: b, Weight: l*l + u*u + v*v}), sum+float64(l*l+u*u+v*v)
			}
		}
	}
	sigma := 2 * sum / float64(len(edges))
	for e := range edges {
		edges[e].Weight = float32(math.Exp(-float64(edges[e].Weight)/sigma) + 1e-4)
	}
	return graph.FromEdges(len(nodeOf), edges), sigma
}

func TestPixelsFollowTheDefinition(t *testing.T) {
	for _, pic := range []*picture.Picture{noise(210, 170, 0), noise(9, 1, 0), noise(1, 9, 0), noise(2, 1, 0), noise(210, 170, 0.3)} {
		got, sigma := intensity.Pixels(pic, intensity.Scale{OfMean: 2})
		want, wantSigma := byDefinition(pic)
		near := func(a, b float32) bool { return math.Abs(float64(a/b-1)) < 1e-5 }
		if !near(float32(sigma), float32(wantSigma)) || !slices.Equal(got.Start, want.Start) ||
			!slices.Equal(got.Adj, want.Adj) || !slices.EqualFunc(got.Weight, want.Weight, near) {
			t.Errorf("%d×%d with %d hidden: the graphs differ; σ is %v, want %v", pic.Width, pic.Height, pic.Hidden, sigma, wantSigma)
		}
	}
}

func TestOneColourHasFullWeights(t *testing.T) {
	g, sigma := intensity.Pixels(picture.From(image.NewGray(image.Rect(0, 0, 3, 3))), intensity.Scale{OfMean: 2})
	if sigma <= 0 || slices.Min(g.Weight) != 1.0001 || slices.Max(g.Weight) != 1.0001 {
		t.Errorf("σ %v, weights %v", sigma, g.Weight)
	}
}

func TestRegionsWeighByLengthAndColour(t *testing.T) {
	borders := []intensity.Border{{A: 0, B: 1, Length: 3}, {A: 1, B: 2, Length: 2}}
	g, _ := intensity.Regions([][3]float32{{0, 0, 0}, {3, 4, 0}, {1000, 0, 0}}, borders, intensity.Scale{Sigma: 25})
	if _, w := g.Row(1); math.Abs(float64(w[0])-3*(1/math.E+1e-4)) > 1e-6 || math.Abs(float64(w[1])-2e-4) > 1e-9 {
		t.Errorf("weights %v", w)
	}
}

func BenchmarkPixels(b *testing.B) {
	pic := noise(481, 321, 0)
	for b.Loop() {
		intensity.Pixels(pic, intensity.Scale{OfMean: 2})
	}
}
