package lattice

import (
	"slices"

	"segmentd/solver/constraint"
	"segmentd/solver/graph"
)

// mark is a marked pixel, by its place in its cell.
type mark struct{ place, class int32 }

// Split divides each cell that holds marks of several classes into a node per class.
// Every pixel of such a cell goes to the nearest mark.
func (l *Lattice) Split(marks *constraint.Marks) {
	if l.factor == 1 || marks.Classes < 2 {
		return
	}
	first := slices.Repeat([]int32{-1}, l.cells)
	mixed := map[int32][]mark{}
	var order []int32
	l.eachMark(marks, func(node int32, m mark) {
		if first[node] < 0 {
			first[node] = m.class
		}
		if first[node] == m.class {
			return
		}
		if _, known := mixed[node]; !known {
			mixed[node], order = nil, append(order, node)
		}
	})
	if len(order) == 0 {
		return
	}
	l.eachMark(marks, func(node int32, m mark) {
		if inside, ok := mixed[node]; ok {
			mixed[node] = append(inside, m)
		}
	})
	l.pieces = map[int32][]int32{}
	for _, node := range order {
		l.pieces[node] = l.divide(node, mixed[node])
	}
}

func (l *Lattice) eachMark(marks *constraint.Marks, visit func(node int32, m mark)) {
	for run := range marks.All() {
		y := int(run.Y)
		for x := int(run.Left); x < int(run.Right); x++ {
			visit(l.Cell(x/l.factor, y/l.factor), mark{int32(y%l.factor*l.factor + x%l.factor), run.Group})
		}
	}
}

// divide floods a cell from its marks, and returns the node of each of its pixels.
func (l *Lattice) divide(node int32, marks []mark) []int32 {
	pieces := slices.Repeat([]int32{-1}, l.factor*l.factor)
	nodeOf := map[int32]int32{marks[0].class: node}
	var queue []int
	for _, m := range marks {
		if _, known := nodeOf[m.class]; !known {
			nodeOf[m.class] = int32(l.Nodes())
			l.parents = append(l.parents, node)
		}
		pieces[m.place], queue = nodeOf[m.class], append(queue, int(m.place))
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, step := range [][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
			x, y := queue[0]%l.factor+step[0], queue[0]/l.factor+step[1]
			if next := y*l.factor + x; min(x, y) >= 0 && max(x, y) < l.factor && pieces[next] < 0 {
				pieces[next], queue = pieces[queue[0]], append(queue, next)
			}
		}
	}
	return pieces
}

// Parents lists, for each node that Split added, the node of the cell that it came from.
func (l *Lattice) Parents() []int32 { return l.parents }

// Extend turns a graph of the cells into one of all nodes: each added node has its cell's neighbours,
// and is joined to the rest of the cell by the weakest of those edges.
func (l *Lattice) Extend(cells *graph.Graph) *graph.Graph {
	if len(l.parents) == 0 {
		return cells
	}
	var edges []graph.Edge
	for i, parent := range l.parents {
		adj, weight := cells.Row(int(parent))
		var sibling float32 = 1
		if len(weight) > 0 {
			sibling = slices.Min(weight)
		}
		edges = append(edges, graph.Edge{A: int32(l.cells + i), B: parent, Weight: sibling})
		for e, neighbour := range adj {
			edges = append(edges, graph.Edge{A: int32(l.cells + i), B: neighbour, Weight: weight[e]})
		}
	}
	return cells.With(l.Nodes(), edges)
}
