package spectrum

import (
	"cmp"
	"slices"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/block"
)

// island is a node of a coarse level that is weakly tied for its mass. The quotient of the two is the
// Rayleigh quotient of its indicator, so a mode lies near it; the next level has merged it away.
type island struct {
	level, node int
	quotient    float64
}

// hintIslands points the last residuals at the islands that may be among the wanted modes. A start from the
// coarse levels lacks them, and a few pixels add so little to any residual that they would be skipped.
func (d descent[T]) hintIslands(masses []Mass, residual *block.Block[T], values []float64) bool {
	if len(values) < d.wanted {
		return false
	}
	// An indicator is a rough likeness of its mode, with up to about this many times the energy.
	const roughness = 3
	islands := d.islands(masses, roughness*values[d.wanted-1])
	if len(islands) == 0 {
		return false
	}
	islands = islands[:min(len(islands), d.vectors)]
	first := d.vectors - len(islands)
	column := d.paint(islands, len(masses)-1)
	// Each force is D times a centred indicator: one that did not add up to zero would have no solution.
	shares := graph.Merger{Parent: column, Nodes: len(islands) + 1}.Sum(d.Mass.Diagonal)
	residual.Ranges(func(lo, hi int) {
		for i := lo; i < hi; i++ {
			hints, mass := residual.Row(i)[first:d.vectors], T(d.Mass.Diagonal[i])
			for c, share := range shares[1:] {
				hints[c] = -mass * T(float64(share)/d.null.total)
			}
			if c := column[i]; c > 0 {
				hints[c-1] += mass
			}
		}
	})
	return true
}

// islands lists those below a bound, lowest first, on the levels that the start has passed through.
func (d descent[T]) islands(masses []Mass, bound float64) []island {
	var found []island
	for level := 1; level < len(masses)-1; level++ {
		for node, inverse := range d.Hierarchy.InverseDiagonal(level) {
			if reach := float64(inverse * masses[level].Diagonal[node]); reach*bound > 1 {
				found = append(found, island{level, node, 1 / reach})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b island) int { return cmp.Compare(a.quotient, b.quotient) })
	return found
}

// paint gives each node the number, from 1, of the smallest island that it is in, or else 0.
func (d descent[T]) paint(islands []island, top int) []int32 {
	numbers := make([]int32, d.Hierarchy.Matrix(top).Nodes())
	for level := top - 1; level >= 0; level-- {
		finer := make([]int32, d.Hierarchy.Matrix(level).Nodes())
		for i, parent := range d.Hierarchy.Aggregates(level).Parent {
			finer[i] = numbers[parent]
		}
		for n, found := range islands {
			if found.level == level {
				finer[found.node] = int32(n + 1)
			}
		}
		numbers = finer
	}
	return numbers
}
