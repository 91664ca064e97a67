package spectrum

import "segmentd/solver/numeric/block"

// faintShare is the share of the mean mass below which a node is faint. Pixels stay above it, by their weights' floor.
const faintShare = 1e-5

// settleFaint solves the equations of faint nodes, such as the outliers of a Gaussian kernel, for their own entries.
// The search bounds an error times the root of its mass, so such an entry may be far off, and k-means would give it a cluster.
// True eigenvectors stay as they are.
func (s *solve) settleFaint(x *block.Block[float32], values []float64) {
	const sweeps = 4
	least := float32(faintShare * s.null.total / float64(s.Graph.Nodes()))
	var faint []int
	for i, mass := range s.Mass.Diagonal {
		if mass < least {
			faint = append(faint, i)
		}
	}
	if len(faint) == 0 {
		return
	}
	coupled := make([]bool, x.Nodes)
	for _, i := range s.Mass.marked() {
		coupled[i] = true
	}
	for range sweeps {
		for _, i := range faint {
			if !coupled[i] {
				s.settle(x, i, values)
			}
		}
	}
}

// settle sets row i from its neighbours, in each mode that is too low to lie on that node alone.
func (s *solve) settle(x *block.Block[float32], i int, values []float64) {
	adj, weight := s.Graph.Row(i)
	for c, lambda := range values {
		var degree, pull float64
		for e, j := range adj {
			degree, pull = degree+float64(weight[e]), pull+float64(weight[e])*float64(x.Row(int(j))[c])
		}
		if stiffness := degree - lambda*float64(s.Mass.Diagonal[i]); stiffness > degree/2 {
			x.Row(i)[c] = float32(pull / stiffness)
		}
	}
}
