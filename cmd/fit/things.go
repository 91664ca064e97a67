package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"segmentd/solver/numeric/disjoint"
	"segmentd/solver/region"
)

// things is one person's segmentation of a photo, at the grain of its regions, as it is gathered into
// what a user might label. The truths divide an object into parts, and name no object.
type things struct {
	regions *region.Graph
	// segment is each region's true segment, and sets joins the segments.
	segment []int32
	sets    disjoint.Sets
	// nodes describes each set at its root.
	nodes []region.Node
}

func newThings(g *region.Graph, segment []int32) *things {
	count := int(slices.Max(segment)) + 1
	t := &things{regions: g, segment: segment, sets: disjoint.New(count), nodes: make([]region.Node, count)}
	for i, s := range segment {
		if t.nodes[s].Area == 0 {
			t.nodes[s] = g.Nodes[i]
		} else {
			t.nodes[s].Add(&g.Nodes[i])
		}
	}
	return t
}

// majority gives each region the true segment that has most of it.
func majority(m *region.Map, truth []uint16) []int32 {
	labels := int(slices.Max(truth)) + 1
	counts := make([]int32, m.Count*labels)
	for y := range m.Height {
		row, from := truth[y*m.Width:], int32(0)
		for _, run := range m.Row(y) {
			for _, label := range row[from:run.End] {
				counts[int(run.Region)*labels+int(label)]++
			}
			from = run.End
		}
	}
	var segment []int32
	for own := range slices.Chunk(counts, labels) {
		segment = append(segment, int32(slices.Index(own, slices.Max(own))))
	}
	return segment
}

func (t *things) of(node int32) int32 { return t.sets.Find(t.segment[node]) }

func (t *things) roots() (roots []int32) {
	for s := range int32(len(t.nodes)) {
		if t.sets.Find(s) == s && t.nodes[s].Area > 0 {
			roots = append(roots, s)
		}
	}
	return roots
}

func (t *things) join(a, b int32) {
	if a, b = t.sets.Find(a), t.sets.Find(b); a != b {
		union := t.nodes[a]
		union.Add(&t.nodes[b])
		t.nodes[t.sets.Join(a, b)] = union
	}
}

func (t *things) share(root int32) float64 {
	return float64(t.nodes[root].Area) / float64(t.regions.Width*t.regions.Height)
}

// inner reports whether a thing lies mostly off the picture's edge, as objects do.
func (t *things) inner(root int32) bool {
	n := &t.nodes[root]
	across := int(n.Right-n.Left) == t.regions.Width || int(n.Bottom-n.Top) == t.regions.Height
	cornered := (n.Left == 0 || int(n.Right) == t.regions.Width) && (n.Top == 0 || int(n.Bottom) == t.regions.Height)
	limit := 1.1
	if cornered || n.Top == 0 {
		limit = 0.4
	}
	return !across && float64(n.Frame) < limit*math.Sqrt(float64(n.Area))
}

func (t *things) unlike(a, b int32) float64 {
	var squares float32
	colourA, colourB, textureA, textureB := t.nodes[a].Mean(), t.nodes[b].Mean(), t.nodes[a].Descriptor(), t.nodes[b].Descriptor()
	for c := range colourA {
		squares += (colourA[c] - colourB[c]) * (colourA[c] - colourB[c]) / 25
	}
	for c := range textureA {
		squares += (textureA[c] - textureB[c]) * (textureA[c] - textureB[c])
	}
	return math.Sqrt(float64(squares))
}

// joinTwins joins segments that look the same and do not touch, such as sky on two sides of a tower.
func (t *things) joinTwins() {
	const alike = 2.2
	lengths, roots := t.borders(), t.roots()
	for i, a := range roots {
		for _, b := range roots[:i] {
			one, other := t.sets.Find(a), t.sets.Find(b)
			if lengths[a][b] == 0 && t.unlike(one, other) < alike && (!t.inner(one) || !t.inner(other)) {
				t.join(a, b)
			}
		}
	}
}

// joinParts joins neighbouring inner segments into objects.
func (t *things) joinParts() {
	lengths, roots := t.borders(), t.roots()
	parts := slices.DeleteFunc(roots, func(root int32) bool { return !t.inner(root) })
	areas := make([]float64, len(t.nodes))
	for _, part := range parts {
		areas[part] = float64(t.nodes[part].Area)
	}
	for i, a := range parts {
		for _, b := range parts[:i] {
			if lengths[a][b] > 0.4*math.Sqrt(min(areas[a], areas[b])) {
				t.join(a, b)
			}
		}
	}
}

// borders is the length of the border between each two things.
func (t *things) borders() [][]float64 {
	lengths := slices.Collect(slices.Chunk(make([]float64, len(t.nodes)*len(t.nodes)), len(t.nodes)))
	for i := range t.regions.Borders {
		border := &t.regions.Borders[i]
		if a, b := t.of(border.A), t.of(border.B); a != b {
			lengths[a][b] += float64(border.Length)
			lengths[b][a] += float64(border.Length)
		}
	}
	return lengths
}

// reduceTo joins small things to a neighbour that surrounds them and looks like them, until so many are left.
func (t *things) reduceTo(count int, random *rand.Rand) {
	const leastShare = 0.004
	for roots := t.roots(); len(roots) > 1; roots = t.roots() {
		lengths, best, pair := t.borders(), 0.0, [2]int32{}
		tooMany := len(roots) > count
		for _, a := range roots {
			for _, b := range roots {
				if lengths[a][b] == 0 || t.share(a) > t.share(b) || (!tooMany && t.share(a) >= leastShare) {
					continue
				}
				fit := lengths[a][b] / t.share(a) / (2 + t.unlike(a, b)) * math.Exp(0.3*random.NormFloat64())
				if t.inner(a) == t.inner(b) {
					fit *= 3
				}
				if fit > best {
					best, pair = fit, [2]int32{a, b}
				}
			}
		}
		if best == 0 {
			return
		}
		t.join(pair[0], pair[1])
	}
}

// pickObject draws an inner thing of fair size that is not just a sliver, by its area.
func (t *things) pickObject(random *rand.Rand) (object int32, found bool) {
	var total float64
	for _, root := range t.roots() {
		n := &t.nodes[root]
		solid := float64(n.Area) > 0.2*float64((n.Right-n.Left)*(n.Bottom-n.Top))
		if share := t.share(root); t.inner(root) && solid && share > 0.02 && share < 0.6 {
			if total += share; random.Float64()*total < share {
				object, found = root, true
			}
		}
	}
	return object, found
}
