package merge

import (
	"math"
	"slices"

	"segmentd/solver/cue"
	"segmentd/solver/numeric/neural"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/region"
)

// Features is the number of the model's inputs. Each is shifted and scaled to lie mostly within ±2,
// and none depends on the picture's size in pixels.
const Features = 72

// guessScale turns the first feature into log-odds.
const guessScale = 2

// scene holds what all regions of a picture share.
type scene struct {
	width, height float32
	area, side    float32 // of the visible pixels, and its square root
	// strength and chroma are features: how busy and how colourful the picture is.
	strength, chroma float32
}

func newScene(g *region.Graph) scene {
	var all region.Node
	for i := range g.Nodes {
		all.Add(&g.Nodes[i])
	}
	_, chroma := spreads(&all)
	return scene{
		width: float32(g.Width), height: float32(g.Height), area: float32(all.Area), side: root(float32(all.Area)),
		strength: neural.Log2(all.Strength/all.Samples+0.005) + 4, chroma: neural.Log2(chroma+1)/2 - 1.5,
	}
}

// spreads are the standard deviations of a region's lightness and of its colour.
func spreads(n *region.Node) (lightness, chroma float32) {
	mean := n.Mean()
	return root(n.Squares[0]/n.Samples - mean[0]*mean[0]),
		root((n.Squares[1]+n.Squares[2])/n.Samples - mean[1]*mean[1] - mean[2]*mean[2])
}

// profile is what a round knows of one cluster.
type profile struct {
	// outline and broad are the strengths along its borders with all neighbours, and weakest the least mean among them.
	outline, broad      mean
	weakest, neighbours float32
	colour              [3]float32
	texture             cue.Texture
	textureRange        float32
	x, y                float32
	// histograms each sum to 1.
	histograms [3][region.Bins]float32
	features   [14]float32
}

func (j *modelJudge) updateProfiles(m *merger) {
	j.profiles = slices.Grow(j.profiles[:0], len(j.nodes))[:len(j.nodes)]
	for i := range j.profiles {
		j.profiles[i] = profile{outline: mean{terms: 1e-6}, broad: mean{terms: 1e-6}, weakest: 1}
	}
	for e, ends := range m.neighbours {
		line := &j.lines[e]
		for _, end := range ends {
			p := &j.profiles[end]
			p.outline.add(&mean{line.Strength, line.Length})
			p.neighbours++
			p.broad.add(&mean{line.Broad, line.Length})
			p.weakest = min(p.weakest, line.MeanStrength())
		}
	}
	parallel.Ranges(len(j.nodes), batch, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			j.profiles[i].complete(&j.nodes[i], &j.scene)
		}
	})
}

func (p *profile) complete(n *region.Node, s *scene) {
	p.colour, p.texture = n.Mean(), n.Descriptor()
	p.x, p.y = n.Centre()
	perSample := 1 / n.Samples
	for c := range p.histograms {
		for bin, count := range &n.Histograms[c] {
			p.histograms[c][bin] = count * perSample
		}
	}
	var origin cue.Texture
	norm := cue.Distance(p.texture[:], origin[:])
	p.textureRange = root(n.SquaredTextureNorm/n.Samples - norm*norm)
	area, perimeter := float32(n.Area), p.outline.terms+n.Frame
	lightness, chroma := spreads(n)
	p.features = [...]float32{
		neural.Log2(area/s.area)/3 + 2.5,
		2*neural.Log2(perimeter/root(area)) - 6,
		logStrength(p.outline.value()),
		logStrength(p.weakest),
		logStrength(n.Strength / n.Samples),
		neural.Log2(lightness+0.5) - 2.5,
		neural.Log2(chroma+0.5) - 2,
		2*p.textureRange - 1.5,
		(p.colour[0] - 50) / 25,
		p.colour[1] / 20,
		p.colour[2] / 25,
		4*p.y/s.height - 2,
		3*root(n.Frame/perimeter) - 0.5,
		neural.Log2(float32(n.Right-n.Left) / float32(n.Bottom-n.Top)),
	}
}

func logStrength(s float32) float32 { return neural.Log2(s+0.004)/1.5 + 2 }

// describe writes the features of one pair of neighbours.
func (j *modelJudge) describe(dst []float32, m *merger, e int32) {
	small, large := m.neighbours[e][0], m.neighbours[e][1]
	if m.sizes[small] > m.sizes[large] {
		small, large = large, small
	}
	line, s := &j.lines[e], &j.scene
	a, b, nodeA, nodeB := &j.profiles[small], &j.profiles[large], &j.nodes[small], &j.nodes[large]
	strength, perLength := line.MeanStrength(), 1/line.Length
	texture := cue.Distance(a.texture[:], b.texture[:])
	box := float32(max(nodeA.Right, nodeB.Right)-min(nodeA.Left, nodeB.Left)) *
		float32(max(nodeA.Bottom, nodeB.Bottom)-min(nodeA.Top, nodeB.Top))
	f := (*[Features]float32)(dst)

	// The border.
	f[0] = neural.Log2((1.01-strength)/(strength+0.01))*math.Ln2/guessScale - 0.2
	f[1] = 4*strength - 1
	f[2], f[3] = logStrength(line.Least), logStrength(line.Most)
	for g, length := range line.Grades {
		f[4+g] = 3*length*perLength - 0.75
	}
	f[8] = neural.Log2(line.Contrast*perLength+0.3) - 2.5
	f[9] = neural.Log2(line.Length/s.side)/1.5 + 2.5
	f[10] = neural.Log2(line.Length/(a.outline.terms+nodeA.Frame)) + 2.5
	f[11] = neural.Log2(line.Length/(b.outline.terms+nodeB.Frame))/1.5 + 2.5

	// How the two differ.
	f[12] = neural.Log2(cue.Distance(a.colour[:], b.colour[:])+0.5) - 3.5
	f[13] = neural.Log2(abs(a.colour[0]-b.colour[0])+1) - 3
	f[14] = neural.Log2(cue.Distance(a.colour[1:], b.colour[1:])+0.5) - 2.5
	for c := range 3 {
		f[15+2*c], f[16+2*c] = compareHistograms(&a.histograms[c], &b.histograms[c])
	}
	f[21] = texture/1.2 - 1.5
	f[22] = neural.Log2((texture + 0.05) / (a.textureRange + b.textureRange + 0.1))
	f[23] = 1.5*neural.Log2(abs(a.features[5]-b.features[5])+0.5) - 0.5

	// How they lie, and the picture they lie in.
	reach := 1 / root(float32(nodeA.Area+nodeB.Area))
	f[24], f[25] = 2*abs(a.x-b.x)*reach-1, 1.5*(a.y-b.y)*reach
	f[26] = 5*float32(nodeA.Area+nodeB.Area)/box - 2.5
	f[27], f[28] = 6*abs(a.x/s.width-0.5)-1.5, 6*abs(b.x/s.width-0.5)-1.5
	f[29], f[30] = s.strength, s.chroma
	f[31] = neural.Log2(float32(len(j.nodes)))/2 - 3

	// The embedding.
	f[32], f[33], f[34], f[35] = 0, 0, 0, 0
	if m.guide.dims > 0 {
		apart := m.guide.distance(m.sizes, small, large)
		f[32], f[33], f[34], f[35] = 1, apart-0.5, neural.Log2(apart+0.01)/2+1, neural.Log2(m.guide.jump(e)+0.05)/2
	}

	// Each by itself.
	*(*[14]float32)(f[36:]), *(*[14]float32)(f[50:]) = a.features, b.features

	// The wider view: the picture at half size, and the rest of each outline.
	f[64], f[65] = logStrength(line.Broad*perLength), 4*line.Broad*perLength-1
	for i, p := range [2]*profile{a, b} {
		f[66+i] = neural.Log2(p.neighbours) - 2
		f[68+i] = logStrength(p.broad.value())
		f[70+i] = logStrength((max(0, p.outline.sum-line.Strength) + 0.1) / (max(0, p.outline.terms-line.Length) + 1))
	}
}

// compareHistograms gives features for the mass that two histograms do not share, and for how far it must move.
func compareHistograms(a, b *[region.Bins]float32) (unshared, moved float32) {
	var carried float32
	for i := range a {
		d := a[i] - b[i]
		carried += d
		unshared += abs(d)
		moved += abs(carried)
	}
	return 1.5*unshared - 1.5, 1.5*root(moved) - 1.5
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
