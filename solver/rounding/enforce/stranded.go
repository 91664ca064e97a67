package enforce

import (
	"slices"

	"segmentd/solver/graph"
)

type state uint8

const (
	// free nodes may move.
	free state = iota
	// held nodes stay in their part.
	held
	// stranded nodes stay too, but lie amid another part, and need a region round them.
	stranded
)

// mover carries a partition from painted nodes to moved regions.
type mover struct {
	graph *graph.Graph
	part  []int32
	k     int
	state []state
}

func (m *mover) hold(nodes []int32, part int32) {
	for _, node := range nodes {
		if m.part[node] != part {
			m.part[node], m.state[node] = part, stranded
		} else if m.state[node] == free {
			m.state[node] = held
		}
	}
}

// fillEmptyParts moves to each empty part a free node or else a class, from a part that can spare it.
func (m *mover) fillEmptyParts(classes classList, groups int) {
	sizes := graph.Sizes(m.part, m.k)
	for empty := slices.Index(sizes, 0); empty >= 0; empty = slices.Index(sizes, 0) {
		var nodes []int32
		donor := -1
		for node, part := range m.part {
			if m.state[node] == free && sizes[part] > 1 && (donor < 0 || sizes[part] > sizes[m.part[donor]]) {
				donor = node
			}
		}
		if donor >= 0 {
			nodes = []int32{int32(donor)}
		} else {
			loose := classes.members[groups:]
			nodes = loose[slices.IndexFunc(loose, func(class []int32) bool { return sizes[m.part[class[0]]] > len(class) })]
		}
		sizes[m.part[nodes[0]]] -= len(nodes)
		sizes[empty] = len(nodes)
		m.hold(nodes, int32(empty))
	}
}

// findSpecks strands each held node whose piece of its part has hardly a free node.
// An embedding that meets a link with a spike leaves such specks.
func (m *mover) findSpecks(enough int) {
	seenFrom := make([]int32, len(m.part))
	var piece []int32
	for node := range int32(len(m.part)) {
		if m.state[node] != held || seenFrom[node] != 0 {
			continue
		}
		seenFrom[node], piece = node+1, append(piece[:0], node)
		found := 0
		for i := 0; i < len(piece) && found < enough; i++ {
			adj, _ := m.graph.Row(int(piece[i]))
			for _, next := range adj {
				if m.part[next] != m.part[node] || seenFrom[next] == node+1 {
					continue
				}
				// An earlier search that stopped short of this node had found enough.
				if seenFrom[next] != 0 {
					found = enough
				} else if seenFrom[next], piece = node+1, append(piece, next); m.state[next] == free {
					found++
				}
			}
		}
		for i := 0; found < enough && i < len(piece); i++ {
			m.state[piece[i]] = stranded
		}
	}
}
