package graphfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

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

// nodeID is a node's name, from a JSON string or number.
type nodeID string

func (id *nodeID) UnmarshalJSON(data []byte) error {
	name := string(data)
	if data[0] == '"' {
		if err := json.Unmarshal(data, &name); err != nil {
			return err
		}
	}
	*id = nodeID(canonicalName(name))
	return nil
}

type marksFile struct {
	Groups []struct {
		Label int      `json:"label"`
		Nodes []nodeID `json:"nodes"`
	} `json:"groups"`
	MustLink   [][]nodeID `json:"must_link"`
	CannotLink [][]nodeID `json:"cannot_link"`
}

// ReadMarks reads constraints like a picture's, with node ids in place of points.
func (n *Network) ReadMarks(data []byte) (m Marks, err error) {
	text, err := toText(data)
	if err != nil {
		return m, err
	}
	var file marksFile
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(&file); err == nil && decoder.More() {
		err = errors.New("more follows the object")
	}
	if err != nil {
		return m, fmt.Errorf(`%w; write {"groups": [{"label": 1, "nodes": [ID, ...]}], "must_link": [[ID, ID]], "cannot_link": [[ID, ID]]}`, err)
	}
	find := nodeFinder{numbers: make(map[nodeID]int32, len(n.Names))}
	for i, name := range n.Names {
		find.numbers[nodeID(name)] = int32(i)
	}
	members := map[int][]int32{}
	for _, group := range file.Groups {
		if group.Label < 1 || len(group.Nodes) == 0 {
			return m, errors.New("each group needs a label from 1 up, and at least one node")
		}
		members[group.Label] = append(members[group.Label], find.nodes(group.Nodes)...)
	}
	m.groupLabels = slices.Sorted(maps.Keys(members))
	for _, label := range m.groupLabels {
		slices.Sort(members[label])
		m.Links.Groups = append(m.Links.Groups, slices.Compact(members[label]))
	}
	m.Links.Must, m.Links.Cannot = find.pairs(file.MustLink), find.pairs(file.CannotLink)
	if find.err != nil {
		return m, find.err
	}
	return m, n.contradiction(m)
}

// nodeFinder numbers node ids, and keeps an error.
type nodeFinder struct {
	numbers map[nodeID]int32
	err     error
}

func (f *nodeFinder) nodes(ids []nodeID) (nodes []int32) {
	for _, id := range ids {
		number, known := f.numbers[id]
		if !known {
			f.err = fmt.Errorf("the graph has no node %.60q", id)
		}
		nodes = append(nodes, number)
	}
	return nodes
}

func (f *nodeFinder) pairs(lists [][]nodeID) (pairs [][2]int32) {
	for _, ids := range lists {
		if len(ids) != 2 {
			f.err = fmt.Errorf("a link joins two nodes, not %d", len(ids))
			return nil
		}
		pairs = append(pairs, [2]int32(f.nodes(ids)))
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
