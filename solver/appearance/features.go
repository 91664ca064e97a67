package appearance

import (
	"slices"

	"segmentd/solver/numeric/neural"
	"segmentd/solver/region"
)

// The measures of a region against a label. For each, higher speaks for the label.
const (
	// Against the label's seeds.
	pathOverContours = iota
	pathOverTree
	pathFromMarks
	kinToSeeds
	kinToMarks
	nearInPlace
	nearInLooks
	nearInBoth
	seedColours
	seedTextures
	seedEllipse
	harmonic
	// Against the beliefs of the round before; 0 in the first.
	believed
	blurredAlongContours
	blurredEvenly
	spread
	pooledFine
	pooledCoarse
	beliefColours
	beliefTextures
	beliefEllipse
	pathWithinBelief
	measures
)

// The measures of a region by itself.
const (
	fromFrame = iota
	fromCentre
	pathFromFrame
	frameColours
	framedFine
	framedCoarse
	roughness
	size
	generalMeasures
)

const (
	// traits is the number of figures about a label as a whole, and contexts the number about the question.
	traits, contexts = 11, 6
	// Features is the width of the network's input: a region's measures, their lead over the best rival's,
	// the traits of the label and of its chief rival, the region's general measures and its context.
	Features = 2*measures + 2*traits + generalMeasures + contexts
)

func (v *View) describeGenerally(g *region.Graph) {
	v.general = newTable(v.nodes, generalMeasures)
	geodesic(v.general.column(pathFromFrame), v.overTree, v.framed, nil, 0.02)
	v.colours.likeness(v.general.column(frameColours), v.massOf(v.framed))
	for l, measure := range []int{framedFine, framedCoarse} {
		frame, area := make([]float32, v.scene.tree.Max), make([]float32, v.scene.tree.Max)
		for i, s := range v.levels[l] {
			frame[s], area[s] = frame[s]+g.Nodes[i].Frame/v.unit, area[s]+v.area[i]
		}
		for i, s := range v.levels[l] {
			v.general.row(i)[measure] = min(3, frame[s]/sqrt(area[s]))
		}
	}
	for i := range v.nodes {
		row := v.general.row(i)
		row[fromFrame] = 5*v.inset(i) - 1
		row[fromCentre] = 4*hypot(v.x[i]/v.width-0.5, v.y[i]/v.height-0.5) - 1.5
		row[roughness] = 4 * g.Nodes[i].Strength / g.Nodes[i].Samples
		row[size] = max(-2, neural.Log2(2000*v.area[i])/3)
	}
}

// label is what an inquiry knows of one label.
type label struct {
	// marks are the user's own, without a box's outside. seeds add that, and any guess at where the label is.
	marks, seeds []int32
	guessed      bool
	measures     table
	seeded       ellipse
	traits       [traits]float32
}

func (v *View) measureSeeds(l *label) {
	m, mass := l.measures, v.massOf(l.seeds)
	geodesic(m.column(pathOverContours), v.overContours, l.seeds, nil, 0.01)
	geodesic(m.column(pathOverTree), v.overTree, l.seeds, nil, 0.02)
	geodesic(m.column(pathFromMarks), v.overColours, l.marks, nil, 0.05)
	v.kinship(m.column(kinToSeeds), l.seeds)
	v.kinship(m.column(kinToMarks), l.marks)
	v.resemblance(m.column(nearInPlace), l.seeds, lookDims, lookDims+placeDims, 0.5)
	v.resemblance(m.column(nearInLooks), l.seeds, 0, lookDims, 0.5)
	v.resemblance(m.column(nearInBoth), l.seeds, 0, lookDims+placeDims, 1)
	v.colours.likeness(m.column(seedColours), mass)
	v.textures.likeness(m.column(seedTextures), mass)
	l.seeded = v.ellipseOf(mass)
	v.within(m.column(seedEllipse), l.seeded)
	l.traits = [traits]float32{
		truth(l.guessed), truth(len(l.marks) > 0), neural.Log2(float32(len(l.seeds)))/4 - 1,
		neural.Log2(float32(1+v.pieces(l.marks)))/2 - 0.5, 6*l.seeded.inset - 1.5,
		neural.Log2(l.seeded.xx+l.seeded.yy)/2 + 2.5, neural.Log2(l.seeded.determinant())/4 + 3,
	}
}

// The traits that follow those which measureSeeds sets.
const (
	enclosing = 7 + iota
	believedArea
	believedInset
	believedFrame
)

// pieces counts the connected sets among the nodes: the strokes of a label.
func (v *View) pieces(nodes []int32) (count int) {
	waiting := make([]bool, v.nodes)
	for _, node := range nodes {
		waiting[node] = true
	}
	for _, node := range nodes {
		if !waiting[node] {
			continue
		}
		count++
		for queue := []int32{node}; len(queue) > 0; queue = queue[1:] {
			adj, _ := v.touching.Row(int(queue[0]))
			for _, next := range adj {
				if waiting[next] {
					waiting[next], queue = false, append(queue, next)
				}
			}
		}
	}
	return count
}

func (v *View) measureBelief(l *label, belief []float32) {
	m, mass, tolls := l.measures, v.scaled(belief, 1), slices.Clone(belief)
	for i, p := range belief {
		m.row(i)[believed], tolls[i] = odds(p), 0.02+(1-p)*(1-p)
	}
	blur(m.column(blurredAlongContours), v.conducting, belief)
	blur(m.column(blurredEvenly), v.touching, belief)
	v.pool(m.column(pooledFine), v.levels[0], belief)
	v.pool(m.column(pooledCoarse), v.levels[1], belief)
	geodesic(m.column(pathWithinBelief), v.straight, l.seeds, tolls, 0.005)
	e := v.ellipseOf(mass)
	v.within(m.column(beliefEllipse), e)
	var frame float32
	for _, node := range v.framed {
		frame += belief[node] / float32(len(v.framed))
	}
	l.traits[believedArea], l.traits[believedInset], l.traits[believedFrame] = neural.Log2(e.total+1e-3)/3+1, 6*e.inset-1.5, odds(frame)
	// Doubtful regions count for little in a label's looks.
	for i, p := range belief {
		mass[i] *= p
	}
	v.colours.likeness(m.column(beliefColours), mass)
	v.textures.likeness(m.column(beliefTextures), mass)
}

func truth(b bool) float32 {
	if b {
		return 1
	}
	return 0
}
