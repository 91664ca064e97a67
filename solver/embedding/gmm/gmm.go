// Package gmm gives CCNCut the colour start of Yu, Fang and Liao's Piecewise Flat Embedding (2015).
//
// It fits 16 Gaussians to the nodes' colours and ranks them by weight. Channel b of the start is
// the summed posterior of the Gaussians whose rank has bit b clear, centred. So the start has
// 4 dimensions whatever the number of segments, and fewer only where there are under 9 colours.
// The fit takes a sample of fixed size; the rest is O(nodes).
package gmm

import (
	"context"
	"math/bits"
	"math/rand/v2"

	"segmentd/solver/embedding"
	"segmentd/solver/numeric/parallel"
)

const (
	channels   = 4
	components = 1 << channels
	sampleSize = 1024
	// grain is small because a posterior is slow, and a picture has only hundreds of regions.
	grain = 128
)

// Color is a point of CIE Lab.
type Color = [3]float32

// Embed returns a row for each colour. A node counts for its area, or for 1 where areas is nil.
// Pixels should pass through Smooth first; regions' mean colours are smooth already.
func Embed(ctx context.Context, colors []Color, areas []float32, seed uint64) (*embedding.Rows, error) {
	if len(colors) == 0 {
		return embedding.NewRows(0, 0), nil
	}
	area := func(int) float64 { return 1 }
	if areas != nil {
		area = func(i int) float64 { return float64(areas[i]) }
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	m := fit(sample(colors, area, rng), rng)
	rows := embedding.NewRows(len(colors), bits.Len(uint(len(m)-1)))
	parallel.Ranges(len(colors), grain, func(lo, hi int) {
		if ctx.Err() != nil {
			return
		}
		for i := lo; i < hi; i++ {
			m.encode(rows.Row(i), colors[i])
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	centre(rows, area)
	return rows, nil
}

// sample draws one colour from each of sampleSize equal shares of the total area.
func sample(colors []Color, area func(int) float64, rng *rand.Rand) []point {
	var total float64
	for i := range colors {
		total += area(i)
	}
	points := make([]point, sampleSize)
	i, passed := 0, area(0)
	for s := range points {
		for at := (float64(s) + rng.Float64()) * total / sampleSize; passed < at && i+1 < len(colors); {
			i++
			passed += area(i)
		}
		points[s] = widen(colors[i])
	}
	return points
}

func (m mixture) encode(row []float32, color Color) {
	var posterior [components]float64
	m.posterior(&posterior, widen(color))
	for rank, p := range posterior[:len(m)] {
		if p == 0 {
			continue
		}
		for b := range row {
			row[b] += float32(p) * float32(^rank>>b&1)
		}
	}
}

func centre(rows *embedding.Rows, area func(int) float64) {
	var sum [channels]float64
	var total float64
	for i := range rows.Nodes {
		a := area(i)
		total += a
		for c, v := range rows.Row(i) {
			sum[c] += a * float64(v)
		}
	}
	for c := range sum {
		sum[c] /= total
	}
	for i := range rows.Nodes {
		for c := range rows.Dims {
			rows.Data[i*rows.Stride+c] -= float32(sum[c])
		}
	}
}
