package potts

import (
	"context"
	"slices"

	"segmentd/solver/graph"
)

// flow finds the set of nodes whose gains exceed by most the capacity of the arcs that leave it.
type flow struct {
	*graph.Graph
	gain, capacity []float32
	reverse        []int32
	// A search reached each node by an arc, when seen held that search's number.
	by, seen []int32
	search   int32
	moved    []bool
	queue    []int32
}

func newFlow(g *graph.Graph) *flow {
	n := g.Nodes()
	f := &flow{
		Graph: g, gain: make([]float32, n), capacity: make([]float32, len(g.Adj)), reverse: make([]int32, len(g.Adj)),
		by: make([]int32, n), seen: make([]int32, n), moved: make([]bool, n),
	}
	for node := range int32(n) {
		for arc := g.Start[node]; arc < g.Start[node+1]; arc++ {
			back, _ := g.Row(int(g.Adj[arc]))
			f.reverse[arc] = g.Start[g.Adj[arc]] + int32(slices.Index(back, node))
		}
	}
	return f
}

// cut sends each gain along shortest paths to losses. What a gain still reaches when no loss is left in reach moves.
func (f *flow) cut(ctx context.Context) (movers []int32, err error) {
	clear(f.moved)
	for source := range int32(len(f.gain)) {
		for f.gain[source] > 0 && !f.moved[source] {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if sink := f.nearestLoss(source); sink >= 0 {
				f.augment(source, sink)
				continue
			}
			movers = append(movers, f.queue...)
			for _, node := range f.queue {
				f.moved[node] = true
			}
		}
	}
	return movers, nil
}

// nearestLoss returns -1 if it reaches none, and then leaves all that it reached in the queue.
func (f *flow) nearestLoss(source int32) int32 {
	f.search++
	f.seen[source], f.queue = f.search, append(f.queue[:0], source)
	for i := 0; i < len(f.queue); i++ {
		for arc := f.Start[f.queue[i]]; arc < f.Start[f.queue[i]+1]; arc++ {
			if next := f.Adj[arc]; f.capacity[arc] > 0 && f.seen[next] != f.search && !f.moved[next] {
				f.seen[next], f.by[next], f.queue = f.search, arc, append(f.queue, next)
				if f.gain[next] < 0 {
					return next
				}
			}
		}
	}
	return -1
}

func (f *flow) augment(source, sink int32) {
	amount := min(f.gain[source], -f.gain[sink])
	for node := sink; node != source; node = f.Adj[f.reverse[f.by[node]]] {
		amount = min(amount, f.capacity[f.by[node]])
	}
	for node := sink; node != source; node = f.Adj[f.reverse[f.by[node]]] {
		f.capacity[f.by[node]] -= amount
		f.capacity[f.reverse[f.by[node]]] += amount
	}
	f.gain[source] -= amount
	f.gain[sink] += amount
}
