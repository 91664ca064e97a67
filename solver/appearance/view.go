package appearance

import (
	"context"
	"image"
	"math"

	"segmentd/solver/cue"
	"segmentd/solver/embedding"
	"segmentd/solver/graph"
	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/multigrid"
	"segmentd/solver/numeric/neural"
	"segmentd/solver/region"
)

// tiny keeps a quotient finite.
const tiny = 1e-12

// A region's looks are its colour and texture, and then its place.
const lookDims, placeDims = 3 + cue.TextureDims, 2

// View is a scene as one division into regions shows it. Lengths are in a picture of unit area.
// It never changes once made.
type View struct {
	scene         *scene
	nodes         int
	unit          float32 // in pixels
	width, height float32
	x, y, area    []float32
	// framed lists the regions at the picture's edge.
	framed            []int32
	leaf              []int32
	levels            [len(levelSizes)][]int32
	colours, textures bags
	looks             *embedding.Rows

	// These graphs share their edges. The first four weigh them as lengths, the last two as conductances.
	straight, overContours, overTree, overColours, conducting, touching *graph.Graph
	// spreading inverts the Laplacian of conducting, plus a small mass.
	spreading *multigrid.Hierarchy
	general   table
}

// Split describes regions that were split from the view's.
func (v *View) Split(ctx context.Context, m *region.Map, g *region.Graph) (*View, error) {
	return v.scene.view(ctx, m, g)
}

// Leaves is each region's segment at the finest level of the hierarchy without constraints.
func (v *View) Leaves() []int32 { return v.leaf }

// Bytes is about the memory that the view holds, besides its cues and regions.
func (v *View) Bytes() int64 {
	const perRegion = 800
	return int64(perRegion*v.nodes + 4*(len(v.scene.colours)+len(v.scene.textures)) + 2*len(v.scene.parting))
}

func (s *scene) view(ctx context.Context, m *region.Map, g *region.Graph) (v *View, err error) {
	v = &View{scene: s, nodes: m.Count, unit: float32(math.Sqrt(float64(m.Width) * float64(m.Height)))}
	v.width, v.height = float32(m.Width)/v.unit, float32(m.Height)/v.unit
	v.place(g)
	anchors := anchorsOf(m)
	v.inherit(anchors)
	together(func() {
		colours, textures := s.countWords(m, anchors)
		v.colours, v.textures = newBags(colours, v.area), newBags(textures, v.area)
	}, func() {
		v.weighBorders(g)
		v.spreading, err = multigrid.New(ctx, kernel.Laplacian{Graph: v.conducting, Shift: v.scaled(nil, spreadingMass)}, multigrid.Iteration)
	})
	v.describeGenerally(g)
	return v, err
}

func (v *View) place(g *region.Graph) {
	v.x, v.y, v.area = make([]float32, v.nodes), make([]float32, v.nodes), make([]float32, v.nodes)
	v.looks = embedding.NewRows(v.nodes, lookDims+placeDims)
	for i := range g.Nodes {
		n := &g.Nodes[i]
		x, y := n.Centre()
		v.x[i], v.y[i], v.area[i] = x/v.unit, y/v.unit, float32(n.Area)/v.unit/v.unit
		if n.Frame > 0 {
			v.framed = append(v.framed, int32(i))
		}
		looks, colour, texture := v.looks.Row(i), n.Mean(), n.Descriptor()
		looks[0], looks[1], looks[2] = colour[0]/10, colour[1]/5, colour[2]/5
		copy(looks[3:], texture[:])
		looks[lookDims], looks[lookDims+1] = 10*v.x[i], 10*v.y[i]
	}
}

// anchorsOf picks a pixel of each region.
func anchorsOf(m *region.Map) []image.Point {
	anchors := make([]image.Point, m.Count)
	for y := m.Height - 1; y >= 0; y-- {
		for _, run := range m.Row(y) {
			if run.Region != region.None {
				anchors[run.Region] = image.Pt(int(run.End)-1, y)
			}
		}
	}
	return anchors
}

// inherit gives each region the place in the hierarchy of the region that it came from.
func (v *View) inherit(anchors []image.Point) {
	for _, p := range anchors {
		whole := v.scene.regions.At(p.X, p.Y)
		v.leaf = append(v.leaf, v.scene.tree.Leaf[whole])
		for l := range v.levels {
			v.levels[l] = append(v.levels[l], v.scene.levels[l][whole])
		}
	}
}

func (v *View) weighBorders(g *region.Graph) {
	const kinds = 6
	edges, weights := make([]graph.Edge, len(g.Borders)), make([][kinds]float32, len(g.Borders))
	for e := range g.Borders {
		b := &g.Borders[e]
		apart := hypot(v.x[b.A]-v.x[b.B], v.y[b.A]-v.y[b.B])
		strength, parted := b.MeanStrength(), v.scene.parted(v.leaf[b.A], v.leaf[b.B])
		wall, length := 1/sqrt(parted)-1/sqrt(neverParted), 50*b.Length/v.unit
		edges[e] = graph.Edge{A: b.A, B: b.B, Weight: float32(e + 1)}
		weights[e] = [kinds]float32{
			apart,
			0.1*apart + strength*strength,
			0.05*apart + wall,
			0.1*apart + 0.02*squaredDistance(v.looks.Row(int(b.A))[:lookDims], v.looks.Row(int(b.B))),
			length * (1e-4 + neural.Sigmoid(-8*strength-8*wall)),
			length,
		}
	}
	numbered := graph.FromEdges(v.nodes, edges)
	for kind, dst := range [kinds]**graph.Graph{&v.straight, &v.overContours, &v.overTree, &v.overColours, &v.conducting, &v.touching} {
		*dst = numbered.Reweighted(func(_ int, number float32) float32 { return weights[int(number)-1][kind] })
	}
}

// scaled is each region's area times its share and a factor. Without shares, each is 1.
func (v *View) scaled(shares []float32, factor float32) []float32 {
	mass := make([]float32, v.nodes)
	for i, area := range v.area {
		if mass[i] = area * factor; shares != nil {
			mass[i] *= shares[i]
		}
	}
	return mass
}

// massOf is the area of the listed regions, and 0 for the others.
func (v *View) massOf(nodes []int32) []float32 {
	mass := make([]float32, v.nodes)
	for _, node := range nodes {
		mass[node] = v.area[node]
	}
	return mass
}

// inset is a region's distance from the picture's edge.
func (v *View) inset(i int) float32 { return min(v.x[i], v.y[i], v.width-v.x[i], v.height-v.y[i]) }

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func hypot(x, y float32) float32 { return sqrt(x*x + y*y) }

func squaredDistance(a, b []float32) (sum float32) {
	for i, v := range a {
		sum += (v - b[i]) * (v - b[i])
	}
	return sum
}
