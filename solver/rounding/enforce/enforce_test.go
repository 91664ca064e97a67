package enforce_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"segmentd/solver/graph"
	"segmentd/solver/rounding/enforce"
)

const side = 40

func at(x, y int) int32 { return int32(y*side + x) }

// grid has weak edges between different colours.
func grid(colour func(x, y int) int32) (g *graph.Graph, colours []int32) {
	var edges []graph.Edge
	for i := range side * side {
		x, y := i%side, i/side
		colours = append(colours, colour(x, y))
		for _, to := range [][2]int{{min(x+1, side-1), y}, {x, min(y+1, side-1)}} {
			edge := graph.Edge{A: at(x, y), B: at(to[0], to[1]), Weight: 1}
			if colour(x, y) != colour(to[0], to[1]) {
				edge.Weight = 1e-4
			}
			edges = append(edges, edge)
		}
	}
	return graph.FromEdges(side*side, edges), colours
}

func halves(x, _ int) int32 { return int32(2 * x / side) }

func apply(t *testing.T, g *graph.Graph, links graph.Links, part []int32, k int) (broken int) {
	t.Helper()
	if err := enforce.Links(t.Context(), g, links, part, k, len(part)/100); err != nil {
		t.Fatal(err)
	}
	if used := slices.Compact(slices.Sorted(slices.Values(part))); len(used) != k {
		t.Fatalf("k=%d gave the parts %v", k, used)
	}
	for _, pair := range links.Must {
		if part[pair[0]] != part[pair[1]] {
			t.Fatalf("must-link %v is broken", pair)
		}
	}
	for group, nodes := range links.Groups {
		if slices.ContainsFunc(nodes, func(node int32) bool { return int(part[node]) != group }) {
			t.Fatalf("group %d is not in its part", group)
		}
	}
	for _, pair := range links.Cannot {
		if part[pair[0]] == part[pair[1]] {
			broken++
		}
	}
	return broken
}

func TestAMarkTakesItsObjectAlong(t *testing.T) {
	g, want := grid(func(x, y int) int32 {
		if x >= 4 && x < 12 && y >= 10 && y < 20 {
			return 1
		}
		return halves(x, y)
	})
	for name, spike := range map[string]int32{"wrong part": 0, "right part, alone": 1} {
		_, part := grid(halves)
		part[at(5, 11)] = spike
		apply(t, g, graph.Links{Groups: [][]int32{{at(0, 39)}, {at(39, 0), at(5, 11)}}}, part, 2)
		if !slices.Equal(part, want) {
			t.Errorf("%s: the square did not move as a whole", name)
		}
	}
}

func TestAMarkOnFlatGroundMovesARegion(t *testing.T) {
	g, part := grid(halves)
	if apply(t, g, graph.Links{Cannot: [][2]int32{{at(5, 20), at(6, 20)}}}, part, 2) > 0 {
		t.Fatal("the cannot-link is broken")
	}
	moved := 0
	for i, p := range part {
		moved += int(p ^ halves(i%side, 0))
	}
	if moved < 50 || moved > side*side/4 {
		t.Errorf("%d nodes moved", moved)
	}
}

func TestPairsFromATrueLabellingHold(t *testing.T) {
	g, _ := grid(halves)
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		k, pairs := 2+int(seed%4), 100
		if k == 2 {
			pairs = 1 + random.IntN(3000)
		}
		// Few points make many cycles, and about 43 make three colours hardest.
		points := int32(10 + random.IntN(pairs/2+1))
		links := graph.Links{Groups: [][]int32{{0}, {1}}[:seed/4%3]}
		for len(links.Cannot) < pairs {
			if a, b := random.Int32N(points), random.Int32N(points); (a-b)%int32(k) != 0 {
				links.Cannot = append(links.Cannot, [2]int32{a, b})
			} else if seed%3 == 0 && random.IntN(10) == 0 {
				links.Must = append(links.Must, [2]int32{a, b})
			}
		}
		_, part := grid(func(_, y int) int32 { return int32(y * k / side) })
		if broken := apply(t, g, links, part, k); broken > 0 {
			t.Errorf("seed %d, k=%d: %d of %d cannot-links are broken", seed, k, broken, pairs)
		}
	}
}

func TestACliqueTooLargeBreaksOneLink(t *testing.T) {
	for k := 1; k <= 4; k++ {
		var links graph.Links
		for a := range int32(k + 1) {
			for b := range a {
				links.Cannot = append(links.Cannot, [2]int32{7 * a, 7 * b})
			}
		}
		g, part := grid(func(_, y int) int32 { return int32(y * k / side) })
		if broken := apply(t, g, links, part, k); broken != 1 {
			t.Errorf("k=%d: %d links are broken", k, broken)
		}
	}
}

func TestNoPartEndsEmpty(t *testing.T) {
	path := graph.FromEdges(4, []graph.Edge{{A: 0, B: 1, Weight: 1}, {A: 1, B: 2, Weight: 1}, {A: 2, B: 3, Weight: 1}})
	apply(t, path, graph.Links{Must: [][2]int32{{0, 3}}}, []int32{0, 1, 1, 2}, 3)
	apply(t, path, graph.Links{Must: [][2]int32{{0, 1}, {2, 3}}}, []int32{0, 1, 0, 1}, 2)
}
