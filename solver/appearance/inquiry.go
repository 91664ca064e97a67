package appearance

import (
	"cmp"
	"context"
	"math"
	"slices"

	"segmentd/solver/constraint"
	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/multigrid"
	"segmentd/solver/numeric/parallel"
)

// Question asks how the regions divide among two or more groups.
type Question struct {
	// Groups lists each label's marked regions. One that has none stands for the rest of the picture.
	Groups [][]int32
	// Box, if set, lies round the object of the first group, which may have no marks. The second has its outside.
	Box *constraint.Box
}

// Inquiry is a question with its measures.
type Inquiry struct {
	*View
	Question
	// Open lists the regions that are in no group.
	Open   []int32
	labels []label
	// ranking is the measure by which a label's chief rival is chosen.
	ranking int
}

// Ask measures every region against the marks.
func (v *View) Ask(ctx context.Context, question Question) (*Inquiry, error) {
	q := &Inquiry{View: v, Question: question, labels: make([]label, len(question.Groups)), ranking: harmonic}
	marked := v.massOf(slices.Concat(q.Groups...))
	for node, mass := range marked {
		if mass == 0 {
			q.Open = append(q.Open, int32(node))
		}
	}
	var err error
	for g := range q.labels {
		q.labels[g] = q.sow(g)
	}
	parallel.Each(len(q.labels)+1, func(piece int) {
		if piece == 0 {
			err = q.interpolate(ctx)
		} else if ctx.Err() == nil {
			v.measureSeeds(&q.labels[piece-1])
		}
	})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	q.measureEnclosure()
	return q, nil
}

// interpolate measures each label's share in the harmonic interpolation of the seeds.
func (q *Inquiry) interpolate(ctx context.Context) error {
	sources, shift := q.sources()
	hierarchy, err := multigrid.New(ctx, kernel.Laplacian{Graph: q.conducting, Shift: shift}, multigrid.Iteration)
	if err == nil {
		diffuse(hierarchy, sources, func(g int) column { return q.labels[g].measures.column(harmonic) })
	}
	return err
}

// sow finds a label's marks and seeds.
func (q *Inquiry) sow(g int) label {
	l := label{marks: q.Groups[g], seeds: q.Groups[g], measures: newTable(q.nodes, measures)}
	if q.Box != nil {
		l.marks = slices.DeleteFunc(slices.Clone(l.marks), func(node int32) bool { return q.offCentre(node, math.Max) > 1 })
	}
	switch {
	case q.Box != nil && g == 0:
		const middle = 0.4
		l.seeds = slices.Concat(l.seeds, q.lowest(func(node int32) float32 { return max(middle, q.offCentre(node, math.Hypot)) }))
		l.guessed = true
	case len(l.seeds) == 0:
		l.seeds, l.guessed = q.guessRest(), true
	}
	return l
}

// guessRest takes the regions at the picture's edge, but for those in a marked segment.
func (q *Inquiry) guessRest() []int32 {
	rank := slices.Repeat([]float32{2}, q.nodes)
	for _, node := range q.framed {
		rank[node] = 0
	}
	marked := make([]bool, q.scene.tree.Max)
	for _, node := range slices.Concat(q.Groups...) {
		marked[q.levels[1][node]] = true
	}
	return q.lowest(func(node int32) float32 { return rank[node] + truth(marked[q.levels[1][node]]) })
}

// lowest lists the open regions that share the lowest score.
func (q *Inquiry) lowest(score func(node int32) float32) (nodes []int32) {
	least := float32(math.Inf(1))
	for _, node := range q.Open {
		if s := score(node); s < least {
			least, nodes = s, append(nodes[:0], node)
		} else if s == least {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// inBox is a region's place in the box, from -1 to 1 each way.
func (q *Inquiry) inBox(node int32) (x, y float64) {
	along := func(at float32, start, size int) float64 {
		return math.Abs(2*(float64(at*q.unit)-float64(start))/float64(size) - 1)
	}
	return along(q.x[node], q.Box[0], q.Box[2]), along(q.y[node], q.Box[1], q.Box[3])
}

func (q *Inquiry) offCentre(node int32, norm func(x, y float64) float64) float32 {
	return float32(norm(q.inBox(node)))
}

// sources pins each label's marks firmly, and its guessed seeds loosely.
func (q *Inquiry) sources() (sources [][]float32, shift []float32) {
	const firm, loose, leak = 10, 0.05, 1e-6
	shift = slices.Repeat([]float32{leak}, q.nodes)
	for g := range q.labels {
		source := make([]float32, q.nodes)
		for _, node := range q.labels[g].seeds {
			source[node] = loose
		}
		for _, node := range q.Groups[g] {
			source[node] = firm
		}
		for node, pin := range source {
			shift[node] += pin
		}
		sources = append(sources, source)
	}
	return sources, shift
}

// measureEnclosure tells how far each label's seeds lie round those of another, as a background's do.
func (q *Inquiry) measureEnclosure() {
	for g := range q.labels {
		l := &q.labels[g]
		l.traits[enclosing] = -10
		for other := range q.labels {
			if centre := q.labels[other].seeded; other != g {
				l.traits[enclosing] = max(l.traits[enclosing], 0.5+l.seeded.within(centre.x, centre.y))
			}
		}
	}
}

// Revise measures every region against a round's beliefs, for the next round.
func (q *Inquiry) Revise(ctx context.Context, beliefs Beliefs) error {
	q.ranking = believed
	parallel.Each(len(q.labels)+1, func(piece int) {
		switch {
		case ctx.Err() != nil:
		case piece > 0:
			q.measureBelief(&q.labels[piece-1], beliefs[piece-1])
		default:
			var sources [][]float32
			for _, belief := range beliefs {
				sources = append(sources, q.scaled(belief, spreadingMass))
			}
			diffuse(q.spreading, sources, func(g int) column { return q.labels[g].measures.column(spread) })
		}
	})
	return ctx.Err()
}
