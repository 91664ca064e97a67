package merge

import (
	"math"

	"segmentd/solver/embedding"
	"segmentd/solver/graph"
	"segmentd/solver/numeric/parallel"
)

// GuideSize is the K of the embeddings that the model was fitted on. It does not follow k,
// so that a job at some k equals a recut at that k.
const GuideSize = 8

// guideDims is how many of an embedding's leading coordinates are used.
const guideDims = 16

// guide is what the embedding says about clusters, in units that do not depend on the method.
// Without an embedding, all its distances are 0.
type guide struct {
	dims int
	// sums[i*dims:][:dims] is the size of cluster i times its mean point. The points have a variance of 1.
	sums []float32
	// jumps is, for each pair of neighbours, the distance summed over the edges between them.
	jumps []mean
}

// mean is a sum and the number of its terms.
type mean struct{ sum, terms float32 }

func (m *mean) add(o *mean) { m.sum, m.terms = m.sum+o.sum, m.terms+o.terms }

func (m mean) value() float32 { return m.sum / m.terms }

// normalize scales means of one term each so that their own mean is 1, unless it is 0.
func normalize(means []mean) {
	var total float64
	for _, m := range means {
		total += float64(m.sum)
	}
	for i := 0; i < len(means) && total > 0; i++ {
		means[i].sum = float32(float64(means[i].sum) / total * float64(len(means)))
	}
}

func newGuide(p Problem, sizes []float32, neighbours []pair) guide {
	if p.Rows == nil || p.Rows.Dims == 0 {
		return guide{}
	}
	g := guide{dims: min(p.Rows.Dims, guideDims), jumps: make([]mean, len(neighbours))}
	g.sums = make([]float32, len(sizes)*g.dims)
	centres, scales := standardize(p.Graph, p.Rows, g.dims, sizes)
	for i, size := range sizes {
		for c, v := range p.Rows.Row(i)[:g.dims] {
			g.sums[i*g.dims+c] = size * float32((float64(v)-centres[c])*scales[c])
		}
	}
	parallel.Ranges(len(neighbours), graph.Grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			g.jumps[i] = mean{g.distance(sizes, neighbours[i][0], neighbours[i][1]), 1}
		}
	})
	normalize(g.jumps)
	return g
}

// standardize weighs each coordinate x by 1/√(xᵀLx), which for an eigenvector is the usual 1/√λ:
// the smoother a coordinate is on the graph, the more its steps mean.
func standardize(g *graph.Graph, rows *embedding.Rows, dims int, sizes []float32) (centres, scales []float64) {
	centres, scales = make([]float64, dims), make([]float64, dims)
	variances, roughness := make([]float64, dims), make([]float64, dims)
	for i, size := range sizes {
		for c, v := range rows.Row(i)[:dims] {
			centres[c] += float64(size) * float64(v)
		}
	}
	for i, size := range sizes {
		own := rows.Row(i)[:dims]
		for c, v := range own {
			variances[c] += float64(size) * (float64(v) - centres[c]) * (float64(v) - centres[c])
		}
		adj, weights := g.Row(i)
		for e, j := range adj {
			for c, v := range rows.Row(int(j))[:dims] {
				step := float64(v - own[c])
				roughness[c] += float64(weights[e]) * step * step
			}
		}
	}
	// The least roughness keeps a coordinate that only tells islands apart from drowning the others.
	var typical, total float64
	for c, variance := range variances {
		if variance > 0 {
			typical += roughness[c] / variance / float64(dims)
		}
	}
	for c, variance := range variances {
		if variance > 0 {
			scales[c] = 1 / (roughness[c] + variance*(0.02*typical+1e-30))
			total += variance * scales[c]
		}
	}
	for c := 0; c < dims && total > 0; c++ {
		scales[c] = math.Sqrt(scales[c] / total)
	}
	return centres, scales
}

// distance is that between two clusters' mean points.
func (g *guide) distance(sizes []float32, a, b int32) float32 {
	sumA, sumB := g.sums[int(a)*g.dims:][:g.dims], g.sums[int(b)*g.dims:][:g.dims]
	perA, perB := 1/sizes[a], 1/sizes[b]
	var squared float32
	for c := range sumA {
		d := sumA[c]*perA - sumB[c]*perB
		squared += d * d
	}
	return root(squared)
}

// jump is the mean step across the border of two neighbours, against that of all edges.
func (g *guide) jump(neighbours int32) float32 {
	if g.dims == 0 {
		return 0
	}
	return g.jumps[neighbours].value()
}

func (g *guide) contract(c contraction) {
	if g.dims == 0 {
		return
	}
	g.jumps = gather(g.jumps, c.neighbours, (*mean).add)
	count := int32(0)
	for i, to := range c.clusters {
		sum, item := g.sums[int(to)*g.dims:][:g.dims], g.sums[i*g.dims:][:g.dims]
		if to == count {
			copy(sum, item)
			count++
			continue
		}
		for d, v := range item {
			sum[d] += v
		}
	}
}
