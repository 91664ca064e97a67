package appearance

import (
	"slices"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/block"
	"segmentd/solver/numeric/frontier"
	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/multigrid"
	"segmentd/solver/numeric/neural"
)

// table has a row of measures for each region.
type table struct {
	width  int
	values []float32
}

func newTable(rows, width int) table { return table{width, make([]float32, rows*width)} }

func (t table) row(i int) []float32 { return t.values[i*t.width:][:t.width] }

// column is one measure of every region.
type column table

func (t table) column(measure int) column { return column{t.width, t.values[measure:]} }

func (c column) set(i int, value float32) { c.values[i*c.width] = value }

// closeness turns a distance into a measure: higher is nearer, and distances below the grain are all alike.
func closeness(distance, grain float32) float32 { return -neural.Log2(1+distance/grain) / 3 }

// odds turns a probability into a measure.
func odds(p float32) float32 {
	const least = 0.003
	p = min(max(p, 0), 1)
	return neural.Log2((p+least)/(1-p+least)) / 5
}

// farthest is the length of the path to a region that no path reaches.
const farthest = 20

// geodesic measures the shortest path from any seed. If there are tolls, each step is multiplied by that of its end.
func geodesic(dst column, g *graph.Graph, seeds []int32, tolls []float32, grain float32) {
	distance := slices.Repeat([]float32{farthest}, g.Nodes())
	queue := make(frontier.Queue, 0, len(seeds)+256)
	for _, seed := range seeds {
		distance[seed] = 0
	}
	leave := func(node int32) {
		adj, length := g.Row(int(node))
		for i, next := range adj {
			step := length[i]
			if tolls != nil {
				step *= tolls[next]
			}
			if d := distance[node] + step; d < distance[next] {
				distance[next] = d
				queue.Push(frontier.Entry{Distance: d, Node: next})
			}
		}
	}
	for _, seed := range seeds {
		leave(seed)
	}
	for len(queue) > 0 {
		if e := queue.Pop(); e.Distance == distance[e.Node] {
			leave(e.Node)
		}
	}
	for i, d := range distance {
		dst.set(i, closeness(d, grain))
	}
}

// kinship measures how fine a level of the hierarchy still has the region with a seed.
func (v *View) kinship(dst column, seeds []int32) {
	finest := slices.Repeat([]float32{1}, v.scene.tree.Max)
	for _, seed := range seeds {
		if own := v.leaf[seed]; finest[own] < neverParted {
			for leaf := range finest {
				finest[leaf] = max(finest[leaf], v.scene.parted(own, int32(leaf)))
			}
		}
	}
	for i, leaf := range v.leaf {
		dst.set(i, neural.Log2(finest[leaf])/3-1.5)
	}
}

// resemblance measures the distance to the nearest seed, in some dimensions of the looks.
func (v *View) resemblance(dst column, seeds []int32, from, to int, grain float32) {
	const mostSeeds = 128
	var centres [][]float32
	for i := range min(len(seeds), mostSeeds) {
		centres = append(centres, v.looks.Row(int(seeds[i*len(seeds)/min(len(seeds), mostSeeds)]))[from:to])
	}
	matches := make([]kernel.Match, v.nodes)
	kernel.Nearest(matches, v.looks.Data[from:], v.looks.Stride, centres)
	for i, match := range matches {
		dst.set(i, closeness(match.Distance(), grain))
	}
}

// ellipse is the mean and the covariance of a mass, with its total and its mean inset.
type ellipse struct{ total, inset, x, y, xx, xy, yy float32 }

func (v *View) ellipseOf(mass []float32) ellipse {
	const leastVariance = 0.002
	total, inset, x, y, xx, xy, yy := tiny, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
	for i, m := range mass {
		if m > 0 {
			m, px, py := float64(m), float64(v.x[i]), float64(v.y[i])
			total, inset, x, y = total+m, inset+m*float64(v.inset(i)), x+m*px, y+m*py
			xx, xy, yy = xx+m*px*px, xy+m*px*py, yy+m*py*py
		}
	}
	x, y = x/total, y/total
	return ellipse{
		float32(total), float32(inset / total), float32(x), float32(y),
		float32(xx/total - x*x + leastVariance), float32(xy/total - x*y), float32(yy/total - y*y + leastVariance),
	}
}

func (e ellipse) determinant() float32 { return max(e.xx*e.yy-e.xy*e.xy, tiny) }

// within measures the Mahalanobis distance of a point.
func (e ellipse) within(x, y float32) float32 {
	x, y = x-e.x, y-e.y
	return closeness(max(0, e.yy*x*x-2*e.xy*x*y+e.xx*y*y)/e.determinant(), 2)
}

func (v *View) within(dst column, e ellipse) {
	for i := range v.nodes {
		dst.set(i, e.within(v.x[i], v.y[i]))
	}
}

// blur measures a belief after a few rounds of averaging with the neighbours.
func blur(dst column, g *graph.Graph, belief []float32) {
	const rounds, inertia = 3, 0.1
	now, next := slices.Clone(belief), make([]float32, len(belief))
	for range rounds {
		for i := range now {
			sum, total := inertia*now[i], float32(inertia)
			adj, weight := g.Row(i)
			for e, j := range adj {
				sum, total = sum+weight[e]*now[j], total+weight[e]
			}
			next[i] = sum / total
		}
		now, next = next, now
	}
	for i, p := range now {
		dst.set(i, odds(p))
	}
}

// pool measures the mean belief of each region's segment.
func (v *View) pool(dst column, segment []int32, belief []float32) {
	sums := make([][2]float32, v.scene.tree.Max)
	for i, s := range segment {
		sums[s][0], sums[s][1] = sums[s][0]+v.area[i]*belief[i], sums[s][1]+v.area[i]
	}
	for i, s := range segment {
		dst.set(i, odds(sums[s][0]/sums[s][1]))
	}
}

// spreadingMass lets a belief spread over about a fifth of the picture, where no contour stops it.
const spreadingMass = 20

// diffuse solves for each label's sources, by a fixed number of cycles, and measures the label's share of the result.
func diffuse(h *multigrid.Hierarchy, sources [][]float32, dst func(label int) column) {
	const cycles = 6
	nodes := len(sources[0])
	rhs := block.New[float32](nodes, len(sources))
	for label, source := range sources {
		for i, value := range source {
			rhs.Row(i)[label] = value
		}
	}
	x, cycle := rhs.Like(), multigrid.NewCycle[float32](h, len(sources))
	for range cycles {
		cycle.Improve(0, x, rhs)
	}
	totals := slices.Repeat([]float32{tiny}, nodes)
	for i := range totals {
		for _, value := range x.Row(i)[:len(sources)] {
			totals[i] += max(0, value)
		}
	}
	for label := range sources {
		shares := dst(label)
		for i, total := range totals {
			shares.set(i, odds(x.Row(i)[label]/total))
		}
	}
}
