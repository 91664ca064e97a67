package kernel

import (
	"unsafe"

	"segmentd/solver/graph"
)

// Bregman is the state of a Split Bregman iteration for ‖M y‖₁, where (M y)ₑ = wₑ (yᵢ - yⱼ).
type Bregman struct {
	// Edges lists each edge once.
	Edges *graph.Graph
	// B has a row per edge.
	B      []float32
	Lambda float32
	Width  int
}

// Shrink takes one step on the edges of nodes lo to hi: d = shrink(M y + b, 1/λ), b += M y - d.
// It adds λ Mᵀ(d - b) to rhs, at both ends of each edge, and returns those edges' share of ‖M y‖₁.
func (s Bregman) Shrink(rhs, y []float32, lo, hi int) float32 {
	limit, width := 1/s.Lambda, s.Width
	var total float32
	if vector != nil {
		c := sparseCall(Laplacian{Graph: s.Edges}, y, width, lo, hi)
		c.Dst, c.Y = address(rhs, len(y)), address(s.B, len(s.Edges.Adj)*width)
		c.A, c.Alpha, c.Beta = unsafe.Pointer(&total), limit, s.Lambda
		run[float32](&vector.Shrink, width, c)
		return total
	}
	for i := lo; i < hi; i++ {
		for e := int(s.Edges.Start[i]); e < int(s.Edges.Start[i+1]); e++ {
			j, w := int(s.Edges.Adj[e]), s.Edges.Weight[e]
			for c := range width {
				jump := w * (y[i*width+c] - y[j*width+c])
				u := jump + s.B[e*width+c]
				b := max(-limit, min(limit, u))
				s.B[e*width+c] = b
				rhs[i*width+c] += s.Lambda * w * (u - 2*b)
				rhs[j*width+c] -= s.Lambda * w * (u - 2*b)
				total += max(jump, -jump)
			}
		}
	}
	return total
}

// Distances adds ‖mask∘(yᵢ - yⱼ)‖² to squares at each edge of nodes lo to hi,
// and returns the sum of w ‖mask∘(yᵢ - yⱼ)‖₁ over those edges.
func Distances(squares []float32, g *graph.Graph, y, mask []float32, lo, hi int) float32 {
	width := len(mask)
	var total float32
	if vector != nil {
		c := sparseCall(Laplacian{Graph: g}, y, width, lo, hi)
		c.Dst, c.A, c.B = address(squares, len(g.Adj)), unsafe.Pointer(&total), address(mask, width)
		run[float32](&vector.Distances, width, c)
		return total
	}
	for i := lo; i < hi; i++ {
		for e := g.Start[i]; e < g.Start[i+1]; e++ {
			for c, kept := range mask {
				gap := kept * (y[i*width+c] - y[int(g.Adj[e])*width+c])
				squares[e] += gap * gap
				total += g.Weight[e] * max(gap, -gap)
			}
		}
	}
	return total
}
