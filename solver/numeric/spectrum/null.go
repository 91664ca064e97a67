package spectrum

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/block"
	"segmentd/solver/numeric/kernel"
)

// nullSpace is what the Laplacian maps to zero: the vectors that are constant on each component.
// The constant vector is the trivial mode. Components without mass are null for B too, and stay at zero.
// The other combinations are modes with λ = 0, known without iterating.
type nullSpace struct {
	// balance weighs the nodes in the mean that is taken out of every vector; total is its sum.
	balance []float32
	total   float64
	// rank is the number of finite, non-trivial eigenvalues, and modes of those wanted are zero.
	rank, modes int

	nodes int
	// The rest is set where there are several components.
	component []int32
	massive   []bool
	// levels has the value of each zero mode on each component.
	levels *block.Block[float64]
}

func findNullSpace(p Problem, connected bool) nullSpace {
	n := nullSpace{nodes: p.Graph.Nodes(), balance: p.Mass.Diagonal}
	if n.balance == nil {
		n.balance = slices.Repeat([]float32{1}, n.nodes)
	}
	carriers := p.Mass.carriers(n.nodes)
	for _, carries := range carriers {
		if carries {
			n.rank++
		}
	}
	n.rank = max(0, n.rank-1)
	if !connected && n.rank > 0 {
		n.separate(p, carriers)
	}
	n.total = graph.Total(n.balance)
	return n
}

// carriers marks the nodes on which the matrix is not zero.
func (m Mass) carriers(nodes int) []bool {
	carries := make([]bool, nodes)
	for i, d := range m.Diagonal {
		carries[i] = d > 0
	}
	for _, i := range m.marked() {
		carries[i] = true
	}
	return carries
}

func (n *nullSpace) separate(p Problem, carriers []bool) {
	var count int
	n.component, count = p.Graph.Components()
	n.massive = make([]bool, count)
	for i, carries := range carriers {
		n.massive[n.component[i]] = n.massive[n.component[i]] || carries
	}
	if p.Mass.Diagonal == nil {
		for i, c := range n.component {
			if !n.massive[c] {
				n.balance[i] = 0
			}
		}
	}
	components := graph.Merger{Parent: n.component, Nodes: count}
	size := components.Sum(n.balance)
	var largest []int
	for c, massive := range n.massive {
		if massive {
			largest = append(largest, c)
		}
	}
	slices.SortStableFunc(largest, func(a, b int) int { return cmp.Compare(size[b], size[a]) })
	if n.modes = min(p.Count, len(largest)-1); n.modes == 0 {
		return
	}
	// The largest component is the one left out, which keeps the others' indicators far from dependent.
	n.levels = block.New[float64](count, n.modes)
	for mode, c := range largest[1 : n.modes+1] {
		n.levels.Row(c)[mode] = 1
	}
	n.levels.Centre(size, graph.Total(size))
	mass := NewMassOperator[float64](p.Mass.contract(components))
	scales := mat.NewDense(n.modes, n.modes, nil)
	gram := n.levels.Gram(n.modes, mass.Product(n.levels))
	for mode := range n.modes {
		scales.Set(mode, mode, 1/math.Sqrt(gram.At(mode, mode)))
	}
	n.levels.Transform(scales)
	n.levels.Transform(block.InverseRoot(n.levels.Gram(n.modes, mass.Product(n.levels))))
}

// zeroModes returns the modes with λ = 0 in a block with room for so many columns.
func zeroModes[T kernel.Float](n *nullSpace, columns int) *block.Block[T] {
	levels, modes := block.New[T](n.levels.Nodes, columns), block.New[T](n.nodes, columns)
	block.Set(levels, n.levels, n.modes)
	kernel.Prolong(modes.Data, 1, levels.Data, n.component, modes.Width)
	return modes
}

// prepend returns the zero modes, followed by the leading columns of x, if there is an x.
func (n *nullSpace) prepend(x *block.Block[float32], columns int) *block.Block[float32] {
	all := x
	switch {
	case n.modes > 0:
		all = zeroModes[float32](n, n.modes+columns)
		for i := 0; x != nil && i < n.nodes; i++ {
			copy(all.Row(i)[n.modes:], x.Row(i)[:columns])
		}
	case x == nil:
		return block.New[float32](n.nodes, 1)
	}
	for i, c := range n.component {
		if !n.massive[c] {
			clear(all.Row(i))
		}
	}
	return all
}
