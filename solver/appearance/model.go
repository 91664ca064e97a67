package appearance

import (
	"context"
	_ "embed"
	"math"
	"slices"
	"sync"

	"segmentd/solver/numeric/neural"
	"segmentd/solver/numeric/parallel"
)

// Rounds is the number of times that the regions are judged.
const Rounds = 3

// Judge is one round's network. It has a cell for each region and label, and scores them one by one.
type Judge struct {
	*neural.Network
	// Score has, in its first channel, the log of the label's probability, up to a term common to all labels.
	Score neural.Layer
}

// NewJudge returns the network without weights.
func NewJudge() Judge {
	n := neural.New(Features)
	return Judge{n, n.Linear(n.Rectified(n.Rectified(neural.Input, 1, 48), 1, 16), 16)}
}

// Model has a judge for each round.
type Model []Judge

// Networks lists them in the order of their stored weights.
func (m Model) Networks() (all []*neural.Network) {
	for _, judge := range m {
		all = append(all, judge.Network)
	}
	return all
}

// weights are written by cmd/fit.
//
//go:embed weights.bin
var weights []byte

// Fitted returns the model with the built-in weights.
var Fitted = sync.OnceValue(func() (m Model) {
	for range Rounds {
		m = append(m, NewJudge())
	}
	return neural.Load(m, weights)
})

// Believe answers a question. Each group without marks needs an open region.
func (m Model) Believe(ctx context.Context, v *View, question Question) (beliefs Beliefs, err error) {
	q, err := v.Ask(ctx, question)
	for round := 0; round < len(m) && err == nil; round++ {
		if beliefs = m[round].Believe(ctx, q); round+1 < len(m) {
			err = q.Revise(ctx, beliefs)
		}
	}
	if err != nil {
		return nil, err
	}
	return beliefs, ctx.Err()
}

// Believe judges the open regions by their present measures, unless the context ends first.
func (j Judge) Believe(ctx context.Context, q *Inquiry) Beliefs {
	const batchCells = 240
	labels := len(q.Groups)
	beliefs := make(Beliefs, labels)
	for g, nodes := range q.Groups {
		beliefs[g] = make([]float32, q.nodes)
		for _, node := range nodes {
			beliefs[g][node] = 1
		}
	}
	parallel.Ranges(len(q.Open), max(1, batchCells/labels), func(lo, hi int) {
		if ctx.Err() != nil {
			return
		}
		j.Evaluate(func(input *neural.Tensor) {
			input.Resize((hi-lo)*labels, 1, Features)
			for i, node := range q.Open[lo:hi] {
				q.Describe(input.Row(0)[i*labels*Features:], node)
			}
		}, func(values neural.Values) {
			shares := make([]float32, labels)
			for i, node := range q.Open[lo:hi] {
				j.Shares(shares, values, i*labels)
				for g, share := range shares {
					beliefs[g][node] = share
				}
			}
		})
	})
	return beliefs
}

// Shares writes the probabilities of one region's labels, whose evaluated cells begin at first.
func (j Judge) Shares(dst []float32, values neural.Values, first int) {
	for g := range dst {
		dst[g] = values[j.Score].At(first+g, 0)[0]
	}
	highest, total := slices.Max(dst), float32(0)
	for g, score := range dst {
		dst[g] = float32(math.Exp(float64(score - highest)))
		total += dst[g]
	}
	for g := range dst {
		dst[g] /= total
	}
}
