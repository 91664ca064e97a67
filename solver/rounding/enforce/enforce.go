// Package enforce makes a partition obey its links.
//
// It gives each must-linked class a part, as near to the present ones as the cannot-links allow, and then
// moves the region round every node that had to change. The cost is linear in the links, besides a
// bounded search, and at most O(n log n) in the nodes.
package enforce

import (
	"context"
	"slices"

	"segmentd/solver/graph"
)

// Links changes part, which puts each node in one of k parts, so that group i is in part i, must-linked
// nodes share a part and no part is empty. Cannot-linked nodes end apart whenever k is 2 and that is possible,
// and for a larger k whenever the search finds a way. The links must not contradict each other, and
// must leave room for k parts. A linked node with fewer than speck free nodes of its part round it
// gets a region too.
func Links(ctx context.Context, g *graph.Graph, links graph.Links, part []int32, k, speck int) error {
	if links.Empty() {
		return nil
	}
	classes := classify(g.Nodes(), links)
	colours := newColouring(classes, links, part, k)
	if err := colours.solve(ctx); err != nil {
		return err
	}
	m := &mover{graph: g, part: part, k: k, state: make([]state, len(part))}
	for class, nodes := range classes.members {
		m.hold(nodes, colours.colour[class])
	}
	m.fillEmptyParts(classes, len(links.Groups))
	m.findSpecks(speck)
	return m.grow(ctx)
}

// classList holds the sets of nodes that groups and must-links join, and the lone ends of cannot-links.
// They are numbered by their first group, then in the order of the links.
type classList struct {
	// of holds each node's class, or -1.
	of      []int32
	members [][]int32
}

// classify finds the classes of a graph with the given number of nodes.
func classify(nodes int, links graph.Links) classList {
	c := classList{of: slices.Repeat([]int32{-1}, nodes)}
	joined := map[int32][]int32{}
	for _, pair := range links.Must {
		joined[pair[0]], joined[pair[1]] = append(joined[pair[0]], pair[1]), append(joined[pair[1]], pair[0])
	}
	for _, group := range links.Groups {
		c.add(group, joined)
	}
	for _, pair := range slices.Concat(links.Must, links.Cannot) {
		c.add(pair[:1], joined)
		c.add(pair[1:], joined)
	}
	return c
}

// add makes a class of the nodes that have none yet, and of all that is joined to them.
func (c *classList) add(nodes []int32, joined map[int32][]int32) {
	var members []int32
	take := func(nodes []int32) {
		for _, node := range nodes {
			if c.of[node] < 0 {
				c.of[node], members = int32(len(c.members)), append(members, node)
			}
		}
	}
	take(nodes)
	for done := 0; done < len(members); {
		take(joined[members[done]])
		done++
	}
	if len(members) > 0 {
		c.members = append(c.members, members)
	}
}
