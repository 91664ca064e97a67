package gpb

import (
	"context"
	"fmt"
	"math"

	"segmentd/solver/graph"
)

// minWeight keeps a pixel on a contour attached, however small ρ is.
const minWeight = 1e-6

type step struct{ dx, dy int }

// sightLines lists, for each pixel within the radius in reading order, the pixels of the straight way to it.
// The way back is over the same pixels, which makes the weights symmetric.
func sightLines(radius float64) [][]step {
	var lines [][]step
	for dy := -int(radius); dy <= int(radius); dy++ {
		for dx := -int(radius); dx <= int(radius); dx++ {
			length := max(dx, -dx, dy, -dy)
			if length == 0 || math.Hypot(float64(dx), float64(dy)) > radius {
				continue
			}
			line := make([]step, length)
			for t := range line {
				// Halves round up in both directions, so both pick one pixel.
				along := func(d int) int { return int(math.Floor(float64(d*(t+1))/float64(length) + 0.5)) }
				line[t] = step{along(dx), along(dy)}
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// Neighbours is the number of edges of a pixel that is far from the picture's edge.
func Neighbours(radius float64) int { return len(sightLines(radius)) }

// Graph joins pixels within the radius by exp(-s/ρ), where s is the strongest boundary on the line between them.
// Its nodes are the visible pixels, in order. No edge crosses a transparent pixel.
func (b *Boundaries) Graph(ctx context.Context, radius, rho float64) (*graph.Graph, error) {
	clearness := b.clearness(ctx, int(radius), rho)
	lines := clearness.offsets(sightLines(radius))
	g := &graph.Graph{Start: make([]int32, len(b.nodes.pixel)+1)}
	b.eachRowOfEdges(ctx, clearness, lines, func(node int32, _ []int32, weights []float32) { g.Start[node+1] = int32(len(weights)) })
	arcs := 0
	for i, count := range g.Start {
		arcs += int(count)
		g.Start[i] = int32(arcs)
	}
	if arcs > math.MaxInt32 {
		return nil, fmt.Errorf("a gPb graph of radius %g on %d pixels has too many edges: lower the radius, or downsample", radius, g.Nodes())
	}
	g.Adj, g.Weight = make([]int32, arcs), make([]float32, arcs)
	b.eachRowOfEdges(ctx, clearness, lines, func(node int32, adj []int32, weights []float32) {
		copy(g.Adj[g.Start[node]:], adj)
		copy(g.Weight[g.Start[node]:], weights)
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return g, nil
}

// clearMap holds exp(-strength/ρ), which is 0 at transparent pixels and in a margin all round.
type clearMap struct {
	margin, stride int
	values         []float32
}

func (b *Boundaries) clearness(ctx context.Context, margin int, rho float64) clearMap {
	c := clearMap{margin: margin, stride: b.Width + 2*margin}
	c.values = make([]float32, c.stride*(b.Height+2*margin))
	eachRow(ctx, b.Width, b.Height, func(y int) {
		for x := range b.Width {
			if b.nodes.visible(y*b.Width + x) {
				c.values[c.index(x, y)] = float32(max(minWeight, math.Exp(-float64(b.Strength[y*b.Width+x])/rho)))
			}
		}
	})
	return c
}

func (c clearMap) index(x, y int) int { return (y+c.margin)*c.stride + x + c.margin }

// sightLine is a line as offsets: of its pixels in a clearMap, and of its end in the picture.
type sightLine struct {
	through []int
	end     int
}

func (c clearMap) offsets(lines [][]step) []sightLine {
	flat := make([]sightLine, len(lines))
	for l, line := range lines {
		for _, s := range line {
			flat[l] = sightLine{append(flat[l].through, s.dy*c.stride+s.dx), s.dy*(c.stride-2*c.margin) + s.dx}
		}
	}
	return flat
}

// eachRowOfEdges gives visit each node's row, in parallel. The slices are reused.
func (b *Boundaries) eachRowOfEdges(ctx context.Context, c clearMap, lines []sightLine, visit func(node int32, adj []int32, weights []float32)) {
	eachRow(ctx, b.Width, b.Height, func(y int) {
		adj, weights := make([]int32, 0, len(lines)), make([]float32, 0, len(lines))
		for x := range b.Width {
			from, pixel := c.index(x, y), y*b.Width+x
			if c.values[from] == 0 {
				continue
			}
			adj, weights = adj[:0], weights[:0]
			for _, line := range lines {
				// Non-negative floats order as their bits do, and the integer minimum has no branch.
				least := math.Float32bits(c.values[from])
				for _, offset := range line.through {
					least = min(least, math.Float32bits(c.values[from+offset]))
				}
				if least > 0 {
					adj, weights = append(adj, b.nodes.nearest[pixel+line.end]), append(weights, math.Float32frombits(least))
				}
			}
			visit(b.nodes.nearest[pixel], adj, weights)
		}
	})
}
