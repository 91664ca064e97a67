package merge_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"segmentd/sample"
	"segmentd/solver/affinity/contour"
	"segmentd/solver/embedding"
	"segmentd/solver/graph"
	"segmentd/solver/numeric/disjoint"
	"segmentd/solver/picture"
	"segmentd/solver/region"
	"segmentd/solver/rounding/merge"
)

func grid(width, height int, weight func(a, b int) float32) *graph.Graph {
	var edges []graph.Edge
	for i := range width * height {
		if i%width+1 < width {
			edges = append(edges, graph.Edge{A: int32(i), B: int32(i + 1), Weight: weight(i, i+1)})
		}
		if i/width+1 < height {
			edges = append(edges, graph.Edge{A: int32(i), B: int32(i + width), Weight: weight(i, i+width)})
		}
	}
	return graph.FromEdges(width*height, edges)
}

// problems has one for each judge.
func problems(t *testing.T) map[string]merge.Problem {
	random := rand.New(rand.NewPCG(1, 1))
	p := picture.From(sample.Noise(64, 48, 1))
	cues, err := contour.Detect(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	regions := region.Describe(region.Superpixels(p, cues), cues)
	return map[string]merge.Problem{
		"graph":   {Graph: grid(30, 20, func(_, _ int) float32 { return 0.01 + random.Float32() })},
		"regions": {Graph: contour.RegionGraph(regions), Regions: regions},
	}
}

func build(t *testing.T, p merge.Problem) *merge.Tree {
	t.Helper()
	tree, err := merge.Build(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// cut also checks that the level has exactly k segments.
func cut(t *testing.T, tree *merge.Tree, k int) []int32 {
	t.Helper()
	parts, err := tree.Cut(k)
	if err != nil {
		t.Fatal(err)
	}
	if used := slices.Compact(slices.Sorted(slices.Values(parts))); len(used) != k || int(used[k-1]) != k-1 {
		t.Fatalf("level %d has the segments %v", k, used)
	}
	return parts
}

func TestEveryLevelHasKConnectedSegments(t *testing.T) {
	for name, p := range problems(t) {
		tree := build(t, p)
		if tree.Min != 1 || tree.Max != merge.MostSegments {
			t.Fatalf("%s: levels %d to %d", name, tree.Min, tree.Max)
		}
		for k := tree.Min; k <= tree.Max; k++ {
			parts, pieces := cut(t, tree, k), disjoint.New(p.Graph.Nodes())
			for i, part := range parts {
				adj, _ := p.Graph.Row(i)
				for _, j := range adj {
					if parts[j] == part {
						pieces.Join(pieces.Find(int32(i)), pieces.Find(j))
					}
				}
			}
			if _, count := pieces.Number(); count != k {
				t.Fatalf("%s: level %d has %d pieces", name, k, count)
			}
		}
		if _, err := tree.Cut(tree.Max + 1); err == nil {
			t.Errorf("%s: a level past the finest was cut", name)
		}
	}
}

func TestEveryLevelKeepsTheLinks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, p := range problems(t) {
		// Links that agree with hidden classes cannot contradict each other.
		const classes = 3
		member := func(class int) int32 { return int32(random.IntN(p.Graph.Nodes()/classes)*classes + class%classes) }
		p.Links = graph.Links{Groups: [][]int32{{0, 30, 201}, {1, 100}}}
		for i := range 60 {
			p.Links.Cannot = append(p.Links.Cannot, [2]int32{member(i), member(i + 1)})
			if i < 10 {
				p.Links.Must = append(p.Links.Must, [2]int32{member(i), member(i)})
			}
		}
		together := append([][2]int32{{0, 30}, {0, 201}, {1, 100}}, p.Links.Must...)
		tree := build(t, p)
		for k := tree.Min; k <= tree.Max; k++ {
			parts := cut(t, tree, k)
			joined := func(link [2]int32) bool { return parts[link[0]] == parts[link[1]] }
			parted := func(link [2]int32) bool { return !joined(link) }
			if joined([2]int32{0, 1}) || slices.ContainsFunc(p.Links.Cannot, joined) || slices.ContainsFunc(together, parted) {
				t.Fatalf("%s: level %d breaks a link", name, k)
			}
		}

		for i := range p.Graph.Nodes() {
			p.Parts = append(p.Parts, int32(i%classes))
		}
		if !slices.Equal(cut(t, build(t, p), classes), p.Parts) {
			t.Errorf("%s: the parts are not a level", name)
		}
	}
}

func TestWeakEdgesOrTheEmbeddingPlaceTheCut(t *testing.T) {
	const width, height, border = 40, 20, 13
	want, rows := make([]int32, width*height), embedding.NewRows(width*height, 1)
	for i := range want {
		if i%width >= border {
			want[i], rows.Row(i)[0] = 1, 1
		}
	}
	weak := grid(width, height, func(a, b int) float32 { return 1 - 0.99*float32(want[b]-want[a]) })
	even := grid(width, height, func(_, _ int) float32 { return 1 })
	for name, p := range map[string]merge.Problem{"weights": {Graph: weak}, "embedding": {Graph: even, Rows: rows}} {
		if tree := build(t, p); tree.Auto != 2 || !slices.Equal(cut(t, tree, 2), want) {
			t.Errorf("%s: the cut is misplaced, or the automatic level is %d", name, tree.Auto)
		}
	}
}

func TestGraphsWithoutEdgesAndStars(t *testing.T) {
	var spokes []graph.Edge
	for i := range int32(20_000) {
		spokes = append(spokes, graph.Edge{A: 0, B: i + 1, Weight: 1})
	}
	for _, g := range []*graph.Graph{graph.FromEdges(1, nil), graph.FromEdges(2, nil), graph.FromEdges(3000, nil), graph.FromEdges(20_001, spokes)} {
		tree := build(t, merge.Problem{Graph: g})
		cut(t, tree, 1)
		cut(t, tree, min(g.Nodes(), merge.MostSegments))
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := merge.Build(ctx, merge.Problem{Graph: graph.FromEdges(2, nil)}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
