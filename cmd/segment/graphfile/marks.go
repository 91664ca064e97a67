package graphfile

import (
	"fmt"
	"maps"
	"slices"

	"segmentd/solver/constraint"
	"segmentd/solver/graph"
)

// Marks are constraints on a Network.
type Marks struct {
	Links graph.Links
	// groupLabels has the user's label for each of Links.Groups.
	groupLabels []int
}

// Labels gives the label of each of k clusters: the groups' own, then the lowest that are free.
func (m Marks) Labels(k int) []int {
	labels := slices.Clone(m.groupLabels)
	for free := 1; len(labels) < k; free++ {
		if !slices.Contains(m.groupLabels, free) {
			labels = append(labels, free)
		}
	}
	return labels
}

// ReadMarks reads constraints like a picture's, with node ids in place of points.
func (n *Network) ReadMarks(data []byte) (Marks, error) {
	named, err := constraint.ParseNamed(data)
	if err != nil {
		return Marks{}, err
	}
	find := nodeFinder{numbers: make(map[string]int32, len(n.Names))}
	for i, name := range n.Names {
		find.numbers[name] = int32(i)
	}
	m := Marks{groupLabels: slices.Sorted(maps.Keys(named.Groups))}
	for _, label := range m.groupLabels {
		members := find.nodes(named.Groups[label])
		slices.Sort(members)
		m.Links.Groups = append(m.Links.Groups, slices.Compact(members))
	}
	m.Links.Must, m.Links.Cannot = find.pairs(named.MustLink), find.pairs(named.CannotLink)
	if err = find.err; err == nil {
		err = n.contradiction(m)
	}
	if err != nil {
		return Marks{}, fmt.Errorf("constraints: %w", err)
	}
	return m, nil
}

// nodeFinder numbers node ids, and keeps an error.
type nodeFinder struct {
	numbers map[string]int32
	err     error
}

func (f *nodeFinder) nodes(ids []string) (nodes []int32) {
	for _, id := range ids {
		number, known := f.numbers[canonicalName(id)]
		if !known {
			f.err = fmt.Errorf("the graph has no node %.60q", id)
		}
		nodes = append(nodes, number)
	}
	return nodes
}

func (f *nodeFinder) pairs(named [][2]string) (pairs [][2]int32) {
	for _, ids := range named {
		pairs = append(pairs, [2]int32(f.nodes(ids[:])))
	}
	return pairs
}

// contradiction words one by the nodes' names, which the solver does not know.
func (n *Network) contradiction(m Marks) error {
	set, _ := m.Links.Sets(len(n.Names))
	type member struct {
		node  int32
		label int
	}
	first := map[int32]member{}
	for g, nodes := range m.Links.Groups {
		for _, node := range nodes {
			other, seen := first[set[node]]
			if seen && other.label != m.groupLabels[g] {
				return fmt.Errorf("groups %d and %d share a node, or must-links join them (see %q and %q)",
					other.label, m.groupLabels[g], n.Names[other.node], n.Names[node])
			}
			first[set[node]] = member{node, m.groupLabels[g]}
		}
	}
	for _, pair := range m.Links.Cannot {
		if set[pair[0]] == set[pair[1]] {
			return fmt.Errorf("%q and %q are cannot-linked, but must-links or a group join them", n.Names[pair[0]], n.Names[pair[1]])
		}
	}
	return nil
}
