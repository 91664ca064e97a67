// Package merge rounds an embedding to a hierarchy of segments, by merging neighbours from the bottom up.
//
// It works in rounds. Each prices every pair of neighbouring clusters afresh, merges the cheapest, and contracts
// the graph. A round removes a fixed share of the clusters, so a planar graph of n nodes costs O(n log n).
// Regions of a picture are priced by a fitted model; any other graph by its weights and the embedding alone.
package merge

import (
	"context"
	"slices"

	"segmentd/solver/embedding"
	"segmentd/solver/graph"
	"segmentd/solver/numeric/disjoint"
	"segmentd/solver/region"
)

// MostSegments is the finest level that a tree keeps, unless cannot-links force a finer one.
const MostSegments = 256

// Problem is a graph whose nodes are to be merged.
type Problem struct {
	Graph *graph.Graph
	// Regions describes the nodes, if they are regions of a picture. Its borders are then the neighbours.
	Regions *region.Graph
	// Rows is the embedding, if there is one.
	Rows *embedding.Rows
	// Links hold at every level. They must not contradict each other.
	Links graph.Links
	// Parts, if set, gives each node a number from 0 that agrees with Links. Parts merge with each other only
	// once each is a single segment, so they form one level of the tree.
	Parts []int32
}

// Build merges with the built-in model.
func Build(ctx context.Context, p Problem) (*Tree, error) {
	if p.Regions == nil {
		return mergerOfGraph(p).run(ctx)
	}
	return Fitted().Build(ctx, p, nil)
}

// pair is two clusters, the lower first.
type pair = [2]int32

// price is what a judge thinks of merging a pair.
type price struct {
	// cost orders the merges, and same is the probability that both clusters lie in one true segment.
	cost, same float32
}

// judge prices merges from figures that it keeps on each cluster and on each pair of neighbours.
type judge interface {
	// price prices the listed neighbours of m.
	price(m *merger, listed []int32) []price
	// gap is how unlike two clusters look that do not touch.
	gap(m *merger, a, b int32) float32
	contract(c contraction)
}

// merger is a graph of clusters part-way through the merging.
type merger struct {
	judge      judge
	rules      rules
	guide      guide
	sizes      []float32 // of the clusters, as shares of the whole
	neighbours []pair
	// renamed holds, for each round so far, the new number of each cluster.
	renamed [][]int32
}

// begin completes a merger that has its judge, sizes and neighbours, and contracts the must-links.
func (m *merger) begin(p Problem) *merger {
	m.rules, m.guide = newRules(p), newGuide(p, m.sizes, m.neighbours)
	m.contract(mustLinked(p))
	return m
}

func (m *merger) run(ctx context.Context) (*Tree, error) {
	var log *recorder
	for {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		n := len(m.sizes)
		if log == nil && n <= MostSegments {
			log = newRecorder(m.clusterOfNodes(), n)
		}
		offers := m.offers(quota(n))
		if len(offers) == 0 {
			if m.rules.parts == nil {
				break
			}
			m.rules.parts = nil
			continue
		}
		c := m.contract(m.accept(offers, log))
		if log != nil {
			log.leaves = gather(log.leaves, c.clusters, func(_, _ *int32) {})
		}
	}
	if log == nil {
		log = newRecorder(m.clusterOfNodes(), len(m.sizes))
	}
	return log.tree(), nil
}

// quota is the most merges that a round of n clusters may make. The last merges matter most, and are made singly.
func quota(n int) int {
	switch {
	case n > 20_000:
		return n / 2
	case n > 700:
		return n / 3
	case n > MostSegments:
		return min(n/6, n-MostSegments)
	case n > 48:
		return n / 4
	}
	return max(1, n/12)
}

// accept merges the offers in turn. It leaves for the next round those whose price has gone stale:
// where the smaller cluster has merged in this round, or the larger has grown by much.
func (m *merger) accept(offers []offer, log *recorder) disjoint.Sets {
	const growth = 1.3
	sets := disjoint.New(len(m.sizes))
	grown := slices.Clone(m.sizes)
	m.rules.beginRound()
	for _, o := range offers {
		small, large := o.pair[0], o.pair[1]
		if m.sizes[small] > m.sizes[large] {
			small, large = large, small
		}
		root := sets.Find(large)
		if sets.Size(sets.Find(small)) > 1 || grown[root] > growth*m.sizes[large] || !m.rules.stillAllow(sets, small, root) {
			continue
		}
		if log != nil {
			log.add(small, large, grown[small], grown[root], o.same)
		}
		union := sets.Join(root, small)
		grown[union] = grown[root] + grown[small]
		m.rules.merged(union, root, small)
	}
	return sets
}

// clusterOfNodes tells which cluster each node of the problem is in by now.
func (m *merger) clusterOfNodes() []int32 {
	var clusters []int32
	for _, renamed := range slices.Backward(m.renamed) {
		earlier := slices.Clone(renamed)
		for i := 0; i < len(earlier) && clusters != nil; i++ {
			earlier[i] = clusters[earlier[i]]
		}
		clusters = earlier
	}
	return clusters
}
