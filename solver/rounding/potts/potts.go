// Package potts tidies a soft assignment into parts with cheap borders.
//
// Where two parts are about equally likely, taking the likelier at each node tears a flat area into
// ragged pieces. This minimizes instead the nodes' costs plus the weight of the cut, by α-expansion
// (Boykov, Veksler and Zabih 2001). It is meant for some thousand nodes: the worst case is not linear.
package potts

import (
	"context"

	"segmentd/solver/graph"
)

// Problem says what each choice costs, in the units of the graph's weights.
type Problem struct {
	Graph *graph.Graph
	Parts int
	// Cost is that of putting a node in a part.
	Cost func(node, part int32) float32
	// Fixed tells the nodes that keep their part.
	Fixed []bool
}

// Improve changes part until no expansion lowers the total cost, or for a few sweeps over the parts.
func Improve(ctx context.Context, p Problem, part []int32) error {
	const sweeps = 3
	f := newFlow(p.Graph)
	for step, idle := 0, 0; step < sweeps*p.Parts && idle < p.Parts; step, idle = step+1, idle+1 {
		grower := int32(step % p.Parts)
		p.pose(f, part, grower)
		movers, err := f.cut(ctx)
		if err != nil {
			return err
		}
		for _, node := range movers {
			part[node], idle = grower, 0
		}
	}
	return nil
}

// pose sets up the choice that each node has between its part and the grower.
func (p Problem) pose(f *flow, part []int32, grower int32) {
	open := func(node int32) bool { return !p.Fixed[node] && part[node] != grower }
	clear(f.gain)
	clear(f.capacity)
	for node := range int32(len(part)) {
		if !open(node) {
			continue
		}
		gain := p.Cost(node, part[node]) - p.Cost(node, grower)
		for arc := p.Graph.Start[node]; arc < p.Graph.Start[node+1]; arc++ {
			switch other, w := p.Graph.Adj[arc], p.Graph.Weight[arc]; {
			case part[other] == grower:
				gain += w
			case open(other) && part[other] == part[node]:
				f.capacity[arc] = w
			case open(other):
				// The edge is cut unless both ends move.
				f.capacity[arc], gain = w/2, gain+w/2
			case part[other] == part[node]:
				gain -= w
			}
		}
		f.gain[node] = gain
	}
}
