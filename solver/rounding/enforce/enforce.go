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
// must leave Room for k parts.
func Links(ctx context.Context, g *graph.Graph, links graph.Links, part []int32, k int) error {
	if links.Empty() {
		return nil
	}
	classes := Classify(g.Nodes(), links)
	colours := newColouring(classes, links, part, k)
	if err := colours.solve(ctx); err != nil {
		return err
	}
	m := &mover{graph: g, part: part, k: k, state: make([]state, len(part))}
	for class, nodes := range classes.Members {
		m.hold(nodes, colours.colour[class])
	}
	m.fillEmptyParts(classes, len(links.Groups))
	m.findSpecks()
	return m.grow(ctx)
}

// Classes are the sets of nodes that groups and must-links join, and the lone ends of cannot-links.
// They are numbered by their first group, then in the order of the links.
type Classes struct {
	// Of holds each node's class, or -1.
	Of      []int32
	Members [][]int32
}

// Classify finds the classes of a graph with the given number of nodes.
func Classify(nodes int, links graph.Links) Classes {
	c := Classes{Of: slices.Repeat([]int32{-1}, nodes)}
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
func (c *Classes) add(nodes []int32, joined map[int32][]int32) {
	var members []int32
	take := func(nodes []int32) {
		for _, node := range nodes {
			if c.Of[node] < 0 {
				c.Of[node], members = int32(len(c.Members)), append(members, node)
			}
		}
	}
	take(nodes)
	for i := 0; i < len(members); i++ {
		take(joined[members[i]])
	}
	if len(members) > 0 {
		c.Members = append(c.Members, members)
	}
}

// Room is the most parts that the nodes can form.
func (c Classes) Room() int {
	room := len(c.Of)
	for _, members := range c.Members {
		room -= len(members) - 1
	}
	return room
}
