package fastge

import (
	"gonum.org/v1/gonum/mat"

	"segmentd/solver/block"
	"segmentd/solver/graph"
	"segmentd/solver/parallel"
)

// owners gives each node the group that has the largest share in it. The eigenvectors are harmonic off the
// marks, so a node's row is a mixture of the rows of the groups' hubs, which follow the nodes in x.
// It returns nil if the hubs span no simplex.
func owners(x *block.Block[float32], nodes, groups int) []int32 {
	corners := mat.NewDense(groups, groups, nil)
	for g := range groups {
		corners.Set(groups-1, g, 1)
		for c, v := range x.Row(nodes + g)[:groups-1] {
			corners.Set(c, g, float64(v))
		}
	}
	var shares mat.Dense
	if shares.Inverse(corners) != nil {
		return nil
	}
	owner := make([]int32, nodes)
	parallel.Ranges(nodes, graph.Grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			var largest float64
			for g := range groups {
				weights := shares.RawRowView(g)
				share := weights[groups-1]
				for c, v := range x.Row(i)[:groups-1] {
					share += weights[c] * float64(v)
				}
				if share > largest {
					largest, owner[i] = share, int32(g)
				}
			}
		}
	})
	return owner
}
