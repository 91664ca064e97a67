package graph

// Links are constraints between the nodes of a graph.
type Links struct {
	// Groups are disjoint, non-empty sets of nodes, each must-linked inside and
	// cannot-linked to the others. A group names no node twice.
	Groups [][]int32
	Must   [][2]int32
	Cannot [][2]int32
}

// Empty reports whether there is no constraint.
func (l Links) Empty() bool {
	return len(l.Groups) == 0 && len(l.Must) == 0 && len(l.Cannot) == 0
}

// Sets numbers the must-linked sets of a graph with so many nodes, in the order of their first nodes.
// A node with no must-link is a set by itself.
func (l Links) Sets(nodes int) (set []int32, count int) {
	var edges []Edge
	for _, pair := range l.Must {
		edges = append(edges, Edge{pair[0], pair[1], 1})
	}
	for _, group := range l.Groups {
		for _, i := range group {
			edges = append(edges, Edge{group[0], i, 1})
		}
	}
	return FromEdges(nodes, edges).Components()
}
