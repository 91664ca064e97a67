package gmm

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"segmentd/solver/numeric/parallel"
)

const (
	emSteps = 10
	// varianceFloor, in squared Lab units, keeps a flat colour's Gaussian invertible.
	varianceFloor = 1.0
)

// negligible is the log-odds against the likeliest Gaussian past which a posterior is taken as 0.
const negligible = 10

type point [3]float64

func widen(c Color) point { return point{float64(c[0]), float64(c[1]), float64(c[2])} }

// gaussian has the log density offset - ½ dᵀΣ⁻¹d, for d = x - mean, weight included.
type gaussian struct {
	weight, offset float64
	mean           point
	// form holds the terms of ½ dᵀΣ⁻¹d in the order 00, 01, 02, 11, 12, 22.
	form [6]float64
}

// mixture is sorted by falling weight.
type mixture []gaussian

// fit runs expectation-maximization from a k-means++ seeding.
func fit(points []point, rng *rand.Rand) mixture {
	var sums [components]moments
	for i, c := range seedClusters(points, rng) {
		sums[c].add(points[i], 1)
	}
	m := newMixture(sums[:])
	posteriors := make([][components]float64, len(points))
	for range emSteps {
		parallel.Ranges(len(points), grain, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				m.posterior(&posteriors[i], points[i])
			}
		})
		clear(sums[:])
		for i, x := range points {
			for c, p := range posteriors[i][:len(m)] {
				if p > 0 {
					sums[c].add(x, p)
				}
			}
		}
		m = newMixture(sums[:])
	}
	return m
}

// seedClusters gives each point the index of its nearest k-means++ seed.
func seedClusters(points []point, rng *rand.Rand) []int {
	cluster, distance := make([]int, len(points)), make([]float64, len(points))
	seed := points[rng.IntN(len(points))]
	for c := range components {
		var total float64
		for i, x := range points {
			l, a, b := x[0]-seed[0], x[1]-seed[1], x[2]-seed[2]
			if d := l*l + a*a + b*b; c == 0 || d < distance[i] {
				cluster[i], distance[i] = c, d
			}
			total += distance[i]
		}
		// Once every colour is a seed, the seed repeats and wins no point.
		for i, left := 0, rng.Float64()*total; i < len(points) && left > 0; i++ {
			seed, left = points[i], left-distance[i]
		}
	}
	return cluster
}

func (m mixture) posterior(dst *[components]float64, x point) {
	top := math.Inf(-1)
	for c := range m {
		g := &m[c]
		l, a, b := x[0]-g.mean[0], x[1]-g.mean[1], x[2]-g.mean[2]
		v := g.offset - l*(g.form[0]*l+g.form[1]*a+g.form[2]*b) - a*(g.form[3]*a+g.form[4]*b) - g.form[5]*b*b
		dst[c] = v
		if v > top {
			top = v
		}
	}
	var sum float64
	for c, v := range dst[:len(m)] {
		dst[c] = 0
		if v > top-negligible {
			dst[c] = math.Exp(v - top)
			sum += dst[c]
		}
	}
	scale := 1 / sum
	for c := range m {
		dst[c] *= scale
	}
}

// moments are weighted sums of 1, x and xxᵀ.
type moments struct {
	weight float64
	first  point
	second [3]point
}

func (s *moments) add(x point, weight float64) {
	s.weight += weight
	for i, v := range x {
		v *= weight
		s.first[i] += v
		s.second[i][0] += v * x[0]
		s.second[i][1] += v * x[1]
		s.second[i][2] += v * x[2]
	}
}

func newMixture(sums []moments) mixture {
	var m mixture
	for _, s := range sums {
		if g, ok := s.gaussian(); ok {
			m = append(m, g)
		}
	}
	slices.SortStableFunc(m, func(a, b gaussian) int { return cmp.Compare(b.weight, a.weight) })
	return m
}

// gaussian reports false for a component that has lost all its points.
func (s *moments) gaussian() (gaussian, bool) {
	if s.weight == 0 {
		return gaussian{}, false
	}
	g := gaussian{weight: s.weight}
	covariance := mat.NewSymDense(3, nil)
	for i := range 3 {
		g.mean[i] = s.first[i] / s.weight
		for j := range i + 1 {
			covariance.SetSym(i, j, s.second[i][j]/s.weight-g.mean[i]*g.mean[j])
		}
		covariance.SetSym(i, i, covariance.At(i, i)+varianceFloor)
	}
	var factor mat.Cholesky
	var p mat.SymDense
	if !factor.Factorize(covariance) || factor.InverseTo(&p) != nil {
		panic("gmm: a colour is not finite")
	}
	g.offset = math.Log(s.weight) - factor.LogDet()/2
	g.form = [6]float64{p.At(0, 0) / 2, p.At(0, 1), p.At(0, 2), p.At(1, 1) / 2, p.At(1, 2), p.At(2, 2) / 2}
	return g, true
}
