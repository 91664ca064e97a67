package merge

import (
	"context"
	_ "embed"
	"slices"
	"sync"

	"segmentd/solver/cue"
	"segmentd/solver/numeric/neural"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/region"
)

// Model is a small network that tells from a pair's features whether two regions are one segment.
// It has a cell for each pair, whose first input is a guess at the log-odds from the boundary strength alone.
type Model struct {
	*neural.Network
	// Correction has, in its first channel, what to add to that guess.
	Correction neural.Layer
	// SizePower is how much log-odds a merge forfeits when the smaller region is twice as large.
	// It makes specks merge first, so that the top of the tree holds the picture's main parts.
	SizePower float32
}

// NewModel returns the network without weights, which leaves the guess as it is.
func NewModel() *Model {
	n := neural.New(Features)
	return &Model{Network: n, Correction: n.Linear(n.Rectified(n.Rectified(neural.Input, 1, 48), 1, 32), 16), SizePower: 0.08}
}

// weights are written by cmd/fit.
//
//go:embed weights.bin
var weights []byte

// Fitted returns the model with the built-in weights.
var Fitted = sync.OnceValue(func() *Model { return neural.Load(NewModel(), weights) })

// Odds is the log-odds that pair i of an evaluated batch is one segment.
func (m *Model) Odds(values neural.Values, i int) float32 {
	return guessScale*values[neural.Input].At(i, 0)[0] + values[m.Correction].At(i, 0)[0]
}

// Round shows one round's choices to whoever fits the model.
type Round struct {
	// Clusters is the cluster of each node, and Pairs are the clusters that may merge.
	Clusters []int32
	Pairs    [][2]int32
	// Describe writes the features of one pair. It is valid until the observer returns.
	Describe func(features []float32, pair int)
}

// Build merges the problem's Regions. It shows each round to observe, unless that is nil.
func (m *Model) Build(ctx context.Context, p Problem, observe func(Round)) (*Tree, error) {
	g := p.Regions
	j := &modelJudge{model: m, observe: observe, nodes: slices.Clone(g.Nodes), lines: make([]region.Line, len(g.Borders)), scene: newScene(g)}
	start := &merger{judge: j, sizes: make([]float32, len(g.Nodes)), neighbours: make([]pair, len(g.Borders))}
	for i := range g.Nodes {
		start.sizes[i] = float32(g.Nodes[i].Area) / j.scene.area
	}
	for i, b := range g.Borders {
		start.neighbours[i], j.lines[i] = pair{b.A, b.B}, b.Line
	}
	return start.begin(p).run(ctx)
}

// modelJudge prices merges of a picture's regions.
type modelJudge struct {
	model    *Model
	observe  func(Round)
	scene    scene
	nodes    []region.Node
	lines    []region.Line
	profiles []profile
}

// batch is the number of pairs that the network takes at once. It is small, so that late rounds still have work for two threads.
const batch = 64

func (j *modelJudge) price(m *merger, listed []int32) []price {
	j.updateProfiles(m)
	if j.observe != nil {
		round := Round{Clusters: m.clusterOfNodes(), Describe: func(dst []float32, i int) { j.describe(dst, m, listed[i]) }}
		for _, e := range listed {
			round.Pairs = append(round.Pairs, m.neighbours[e])
		}
		j.observe(round)
	}
	prices := make([]price, len(listed))
	parallel.Ranges(len(listed), batch, func(lo, hi int) {
		j.model.Evaluate(func(input *neural.Tensor) {
			input.Resize(hi-lo, 1, Features)
			for i, e := range listed[lo:hi] {
				j.describe(input.At(i, 0), m, e)
			}
		}, func(values neural.Values) {
			for i, e := range listed[lo:hi] {
				odds, size := j.model.Odds(values, i), balance(m.sizes[m.neighbours[e][0]], m.sizes[m.neighbours[e][1]])
				prices[lo+i] = price{cost: j.model.SizePower*neural.Log2(size) - odds, same: neural.Sigmoid(odds)}
			}
		})
	})
	return prices
}

// gap adds the distance in colour, in units of 20, to that in the embedding.
func (j *modelJudge) gap(m *merger, a, b int32) float32 {
	meanA, meanB := j.nodes[a].Mean(), j.nodes[b].Mean()
	return cue.Distance(meanA[:], meanB[:])/20 + m.guide.distance(m.sizes, a, b)
}

func (j *modelJudge) contract(c contraction) {
	j.nodes = gather(j.nodes, c.clusters, (*region.Node).Add)
	j.lines = gather(j.lines, c.neighbours, (*region.Line).Add)
}
