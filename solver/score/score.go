// Package score measures a label map against ground truths, as the BSDS500 benchmark does
// (Arbeláez, Maire, Fowlkes and Malik 2011).
//
// Label maps are flat and of one length. A pixel whose truth is 0 is not scored.
package score

import (
	"math"

	"segmentd/solver/numeric/parallel"
)

// Scores are means over an image's truths.
type Scores struct {
	// Covering is of the truth by the result: 1 is best.
	Covering float64 `json:"covering"`
	// PRI is the probabilistic Rand index: 1 is best.
	PRI float64 `json:"pri"`
	// VI is the variation of information, in bits: 0 is best.
	VI float64 `json:"vi"`
}

// Compare scores labels against each truth and returns the means.
// A truth that scores no pixel is left out; if all are, the scores are zero.
func Compare(labels []uint16, truths [][]uint16) Scores {
	tables := make([]overlap, len(truths))
	parallel.Each(len(truths), func(t int) { tables[t] = newOverlap(labels, truths[t]) })
	var each []Scores
	for _, o := range tables {
		if o.pixels > 0 {
			each = append(each, Scores{Covering: o.covering(), PRI: o.rand(), VI: o.variation()})
		}
	}
	return Mean(each)
}

// Mean averages each measure. The mean of nothing is zero.
func Mean(all []Scores) Scores {
	var sum Scores
	for _, s := range all {
		sum = Scores{sum.Covering + s.Covering, sum.PRI + s.PRI, sum.VI + s.VI}
	}
	n := float64(max(1, len(all)))
	return Scores{sum.Covering / n, sum.PRI / n, sum.VI / n}
}

// covering is Σ |R| max IoU(R, ·) / N over the truth's segments R.
func (o overlap) covering() float64 {
	best := make([]float64, len(o.truthArea))
	for _, c := range o.cells {
		best[c.truth] = max(best[c.truth], o.jaccard(c))
	}
	var sum float64
	for t, area := range o.truthArea {
		sum += area * best[t]
	}
	return sum / o.pixels
}

// rand is the share of pixel pairs that both maps join or both part.
func (o overlap) rand() float64 {
	if o.pixels < 2 {
		return 1
	}
	return 1 - o.disagreement(func(n float64) float64 { return n * n })/(o.pixels*(o.pixels-1))
}

// variation is H(result | truth) + H(truth | result).
func (o overlap) variation() float64 {
	return max(0, o.disagreement(func(n float64) float64 { return n * math.Log2(max(n, 1)) })/o.pixels)
}

// disagreement is Σ f(segments of the result) + Σ f(segments of the truth) - 2 Σ f(their intersections).
func (o overlap) disagreement(f func(pixels float64) float64) float64 {
	var sum float64
	for _, area := range o.labelArea {
		sum += f(area)
	}
	for _, area := range o.truthArea {
		sum += f(area)
	}
	for _, c := range o.cells {
		sum -= 2 * f(c.pixels)
	}
	return sum
}
