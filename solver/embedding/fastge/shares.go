package fastge

import (
	"gonum.org/v1/gonum/mat"

	"segmentd/solver/embedding"
	"segmentd/solver/numeric/block"
)

// sharesOf gives each group's share in each node. The eigenvectors are harmonic off the marks,
// so a node's row is a mixture of the rows of the groups' hubs, which follow the nodes in x.
// It returns nil if the hubs span no simplex.
func sharesOf(x *block.Block[float32], nodes, groups int) *embedding.Rows {
	points := mat.NewDense(nodes+groups, groups, nil)
	for i := range nodes + groups {
		point := points.RawRowView(i)
		for c, v := range x.Row(i)[:groups-1] {
			point[c] = float64(v)
		}
		point[groups-1] = 1
	}
	var inverse, mixtures mat.Dense
	if inverse.Inverse(points.Slice(nodes, nodes+groups, 0, groups)) != nil {
		return nil
	}
	mixtures.Mul(points, &inverse)
	shares := embedding.NewRows(nodes, groups)
	for i := range nodes {
		for g, share := range mixtures.RawRowView(i) {
			shares.Row(i)[g] = float32(share)
		}
	}
	return shares
}
