package block

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// InverseRoot is G^(-1/2) for a Gram matrix G = XᵀB X. Then X G^(-1/2) is the polar factor of X:
// the B-orthonormal block nearest to it. Directions that X does not span are left at zero.
func InverseRoot(gram *mat.Dense) *mat.Dense {
	const leastShare = 1e-12
	n, _ := gram.Dims()
	root := mat.NewDense(n, n, nil)
	var decomposition mat.EigenSym
	if math.IsNaN(mat.Sum(gram)) || !decomposition.Factorize(mat.NewSymDense(n, gram.RawMatrix().Data), true) {
		return root
	}
	values, vectors := decomposition.RawValues(), decomposition.RawQ()
	var scaled mat.Dense
	scaled.Apply(func(_, c int, v float64) float64 {
		if values[c] <= leastShare*values[n-1] {
			return 0
		}
		return v / math.Sqrt(values[c])
	}, vectors)
	root.Mul(&scaled, vectors.T())
	return root
}
