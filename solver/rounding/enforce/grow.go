package enforce

import (
	"context"
	"math"
	"slices"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/frontier"
)

// patch is a connected set of stranded nodes of one part, and the free nodes that it has reached.
type patch struct {
	part    int32
	reached []int32
	// cut is the weight from the patch to other parts, and volume its total degree.
	cut, volume float64
	// The first keep nodes of reached gave the lowest cut per volume, which is best.
	keep int
	best float64
}

// The owner of a node is its patch's number, or one of these.
const (
	unreached = -1
	staying   = -2
)

// growth is a race along strong edges, between the patches and the held nodes.
type growth struct {
	*mover
	patches  []patch
	owner    []int32
	distance []float32
	queue    frontier.Queue
	// racing counts the patches' entries in the queue.
	racing int
	// spare is how many more nodes each part may lose.
	spare     []int
	strongest float32
}

// grow moves the region round each patch to the patch's part. The region is a sweep cut: of the sets that
// the patch reaches before any held node does, nearest first, it is the one with the lowest conductance.
// So it ends at an object's edge where there is one. No part loses more than half of its nodes.
func (m *mover) grow(ctx context.Context) error {
	if !slices.Contains(m.state, stranded) || len(m.graph.Weight) == 0 {
		return nil
	}
	g := &growth{mover: m, spare: graph.Sizes(m.part, m.k), strongest: slices.Max(m.graph.Weight)}
	g.owner = slices.Repeat([]int32{unreached}, len(m.part))
	g.distance = slices.Repeat([]float32{math.MaxFloat32}, len(m.part))
	for part := range g.spare {
		g.spare[part] /= 2
	}
	g.start()
	const checkEvery = 1 << 14
	for step := 0; g.racing > 0; step++ {
		if step%checkEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		g.advance(g.queue.Pop())
	}
	for _, p := range g.patches {
		for _, node := range p.reached[:p.keep] {
			m.part[node] = p.part
		}
	}
	return nil
}

func (g *growth) start() {
	for node, s := range g.state {
		if s == held {
			g.owner[node] = staying
		} else if s == stranded && g.owner[node] == unreached {
			g.gather(int32(node))
		}
	}
	for node, owner := range g.owner {
		if owner != unreached {
			g.expand(frontier.Entry{Node: int32(node), Source: owner})
		}
	}
}

// gather makes a patch of a stranded node and those of its part that touch it.
func (g *growth) gather(first int32) {
	number := int32(len(g.patches))
	g.patches = append(g.patches, patch{part: g.part[first]})
	g.owner[first] = number
	for queue := []int32{first}; len(queue) > 0; queue = queue[1:] {
		g.weigh(number, queue[0])
		adj, _ := g.graph.Row(int(queue[0]))
		for _, next := range adj {
			if g.state[next] == stranded && g.part[next] == g.part[first] && g.owner[next] == unreached {
				g.owner[next], queue = number, append(queue, next)
			}
		}
	}
	p := &g.patches[number]
	p.best = p.cut / p.volume
}

// weigh brings a patch's cut and volume up to date with one more node.
func (g *growth) weigh(number, node int32) {
	p := &g.patches[number]
	adj, weight := g.graph.Row(int(node))
	for e, next := range adj {
		w := float64(weight[e])
		p.volume += w
		switch {
		case g.owner[next] == number && g.state[node] == free:
			p.cut -= w
		case g.part[next] != p.part:
			p.cut += w
		}
	}
}

func (g *growth) advance(e frontier.Entry) {
	if e.Source != staying {
		g.racing--
	}
	if g.owner[e.Node] != unreached {
		return
	}
	if e.Source != staying {
		p := &g.patches[e.Source]
		if g.spare[g.part[e.Node]] == 0 || len(p.reached) > len(g.part)/(2*g.k) {
			return
		}
		g.spare[g.part[e.Node]]--
		g.weigh(e.Source, e.Node)
		if p.reached = append(p.reached, e.Node); p.cut/p.volume < p.best {
			p.best, p.keep = p.cut/p.volume, len(p.reached)
		}
	}
	g.owner[e.Node] = e.Source
	g.expand(e)
}

// expand offers a node's neighbours to its owner. A patch runs through other parts, a held node through its own.
func (g *growth) expand(e frontier.Entry) {
	adj, weight := g.graph.Row(int(e.Node))
	for i, next := range adj {
		open := g.part[next] == g.part[e.Node]
		if e.Source != staying {
			open = g.part[next] != g.patches[e.Source].part
		}
		// An edge's length is its resistance, so a path crosses a boundary last.
		distance := e.Distance + min(g.strongest/weight[i], 1e12)
		if open && g.owner[next] == unreached && distance < g.distance[next] {
			g.distance[next] = distance
			g.queue.Push(frontier.Entry{Distance: distance, Node: next, Source: e.Source})
			if e.Source != staying {
				g.racing++
			}
		}
	}
}
