package kernel

import (
	"slices"
	"sort"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/kernel/abi"
)

// Run is nodes Lo to Hi from the inside of a grid: the row of node i names i-Width, i-1, i+1 and i+Width, and no other.
// The kernels need no indices there, which spares them a third of their loads.
type Run struct{ Lo, Hi, Width int }

// shortestRun is worth the two calls that it adds.
const shortestRun = 32

// FindRuns lists the runs among nodes lo to hi.
func FindRuns(g *graph.Graph, lo, hi int) (runs []Run) {
	for ; lo < hi; lo++ {
		if g.Start[lo+1]-g.Start[lo] != 4 {
			continue
		}
		first, width := lo, int32(lo)-g.Adj[g.Start[lo]]
		for adj := g.Adj[g.Start[lo]:]; lo < hi && g.Start[lo+1]-g.Start[lo] == 4; lo, adj = lo+1, adj[4:] {
			if i := int32(lo); [4]int32(adj) != [4]int32{i - width, i - 1, i + 1, i + width} {
				break
			}
		}
		if lo-first >= shortestRun {
			runs = append(runs, Run{first, lo, int(width)})
		}
	}
	return runs
}

// split calls body on the pieces of nodes lo to hi, in order: their runs, and with no Width what lies between.
func (a Laplacian) split(lo, hi int, backward bool, body func(Run)) {
	from := sort.Search(len(a.Runs), func(n int) bool { return a.Runs[n].Hi > lo })
	runs := a.Runs[from:]
	runs = runs[:sort.Search(len(runs), func(n int) bool { return runs[n].Lo >= hi })]
	if backward {
		for _, r := range slices.Backward(runs) {
			r.Lo, r.Hi = max(lo, r.Lo), min(hi, r.Hi)
			body(Run{Lo: r.Hi, Hi: hi})
			body(r)
			hi = r.Lo
		}
	} else {
		for _, r := range runs {
			r.Lo, r.Hi = max(lo, r.Lo), min(hi, r.Hi)
			body(Run{Lo: lo, Hi: r.Lo})
			body(r)
			lo = r.Hi
		}
	}
	body(Run{Lo: lo, Hi: hi})
}

// runOn is run for one piece, by the kernel for any graph or by that for grids.
func runOn[T Float](piece Run, general, grid *abi.Strips, width int, c *abi.Call) {
	c.First, c.Count, c.Below = piece.Lo, piece.Hi-piece.Lo, piece.Width*width*sizeOf[T]()
	if c.Step < 0 {
		c.First = piece.Hi - 1
	}
	if piece.Width == 0 {
		run[T](general, width, *c)
	} else {
		run[T](grid, width, *c)
	}
}
