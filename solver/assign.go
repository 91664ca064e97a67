package solver

import (
	"context"
	"slices"

	"segmentd/solver/graph"
	"segmentd/solver/rounding/enforce"
	"segmentd/solver/rounding/potts"
)

const (
	// shareWeight is what it costs to give the whole picture to a group without a share in it, against
	// the weight of the graph. It is the lowest, and so the tidiest, that loses nothing
	// on tasks generated from held-out BSDS500 training photos.
	shareWeight = 0.1
	// mostTidied bounds the nodes for a minimum cut. Only very many pairs split the superpixels that far.
	mostTidied = 10_000
)

// assignsGroups reports whether the embedding divides all nodes among the groups. The hierarchy then
// has that division as a level, and finds further segments within it.
func (c *cutting) assignsGroups() bool {
	return methods[c.options.Method].contrastive && len(c.links.Groups) > 1
}

// assignGroups gives each node to the group with the largest share in it, unless that makes a costly border.
func (c *cutting) assignGroups(ctx context.Context) ([]int32, error) {
	groups, shares := len(c.links.Groups), c.embedded.Shares
	if shares == nil {
		return c.cluster(ctx, groups)
	}
	part, fixed := make([]int32, shares.Nodes), make([]bool, shares.Nodes)
	for node := range part {
		part[node] = int32(max(0, slices.Index(shares.Row(node), slices.Max(shares.Row(node)))))
	}
	for group, nodes := range c.links.Groups {
		for _, node := range nodes {
			part[node], fixed[node] = int32(group), true
		}
	}
	if shares.Nodes <= mostTidied {
		perArea := float32(shareWeight * graph.Total(c.graph.Weight) / graph.Total(c.areas))
		cost := func(node, group int32) float32 { return perArea * c.areas[node] * (1 - shares.Row(int(node))[group]) }
		if err := potts.Improve(ctx, potts.Problem{Graph: c.graph, Parts: groups, Cost: cost, Fixed: fixed}, part); err != nil {
			return nil, err
		}
	}
	return part, enforce.Links(ctx, c.graph, c.links, part, groups, c.speck)
}
