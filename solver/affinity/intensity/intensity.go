// Package intensity weights edges by the difference of colour alone, as (4.13) of Hayes (2017) does:
//
//	w = exp(-‖Δ‖²/σ) + 1e-4
//
// where Δ is the difference in CIE Lab. The floor keeps the graph connected.
package intensity

import (
	"math"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/picture"
)

const floor = 1e-4

// Scale says how σ is chosen.
type Scale struct {
	// Sigma is used if it is positive.
	Sigma float64
	// OfMean is otherwise the multiple that σ is of the mean of ‖Δ‖² over the edges.
	OfMean float64
}

func (s Scale) sigma(sum float64, edges int) float64 {
	switch {
	case s.Sigma > 0:
		return s.Sigma
	case sum > 0:
		return s.OfMean * sum / float64(edges)
	}
	return 1
}

// Pixels joins each visible pixel to its four neighbours, and returns the σ that it used.
// Nodes are the visible pixels in reading order.
func Pixels(pic *picture.Picture, scale Scale) (*graph.Graph, float64) {
	d := differences(pic)
	sigma := scale.sigma(d.sum, d.edges)
	parallel.Ranges(len(d.squares), 4*graph.Grain, func(lo, hi int) { weigh(d.squares[lo:hi], float32(1/sigma)) })
	return assemble(pic, d), sigma
}

// Border is the line between regions A and B.
type Border struct {
	A, B   int32
	Length float32
}

// Regions weights each border by its length and the mean colours on its two sides, and returns the σ that it used.
func Regions(colours [][3]float32, borders []Border, scale Scale) (*graph.Graph, float64) {
	squares := make([]float32, len(borders))
	var sum float64
	for e, border := range borders {
		a, b := colours[border.A], colours[border.B]
		squares[e] = square(a[0]-b[0], a[1]-b[1], a[2]-b[2])
		sum += float64(squares[e])
	}
	sigma := scale.sigma(sum, len(borders))
	weigh(squares, float32(1/sigma))
	edges := make([]graph.Edge, len(borders))
	for e, border := range borders {
		edges[e] = graph.Edge{A: border.A, B: border.B, Weight: squares[e] * border.Length}
	}
	return graph.FromEdges(len(colours), edges), sigma
}

func square(l, a, b float32) float32 { return l*l + a*a + b*b }

// weigh replaces each ‖Δ‖² by its weight, to float32's precision: a table gives the exponential
// at the step below, and a short series the rest.
func weigh(squares []float32, perSigma float32) {
	for i, s := range squares {
		steps := min(s*perSigma*stepsPerUnit, float32(len(decay)-1))
		whole := int32(steps)
		rest := (steps - float32(whole)) * (1.0 / stepsPerUnit)
		squares[i] = decay[whole]*(1-rest*(1-rest*(0.5-rest*(1.0/6)))) + floor
	}
}

const stepsPerUnit = 32

// decay reaches exp(-32), which vanishes beside the floor.
var decay = func() (table [1024]float32) {
	for i := range table {
		table[i] = float32(math.Exp(-float64(i) / stepsPerUnit))
	}
	return table
}()
