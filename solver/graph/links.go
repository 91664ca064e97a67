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
