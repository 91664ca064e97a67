package main

import (
	"context"
	"errors"
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"segmentd/solver/numeric/neural"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/rounding/merge"
)

// example is a merge that the model was offered.
type example struct {
	features     [merge.Features]float32
	same, weight float32
}

const (
	passes = 3
	// pairsPerRound is how many of a round's pairs become examples.
	pairsPerRound   = 8
	examplesPerStep = 1024
	// mergeDecay is high because the examples, though many, come from few photos.
	mergeDecay = 0.2
	// weightPower lets large merges count for more, but not for so much more that they are all that counts.
	weightPower = 0.3
)

// fitMerge fits the merge model on the choices that it meets itself (Ross, Gordon and Bagnell 2011):
// each pass merges every scene with the latest model, and fits a new one on the examples of all passes.
func fitMerge(ctx context.Context, scenes []*scene, steps int, random *rand.Rand) (*merge.Model, error) {
	model := merge.NewModel()
	var examples []example
	for pass := range passes {
		found, failures, seed := make([][]example, len(scenes)), make([]error, len(scenes)), random.Uint64()
		parallel.Each(len(scenes), func(i int) {
			found[i], failures[i] = scenes[i].examples(ctx, model, taught[(pass+i)%len(taught)], rand.New(rand.NewPCG(seed, uint64(i))))
		})
		if err := errors.Join(failures...); err != nil {
			return nil, err
		}
		examples = append(examples, slices.Concat(found...)...)
		var loss float32
		model, loss = fitExamples(examples, steps*(pass+1)/passes, random)
		log.Printf("merge: pass %d of %d, %d examples, squared error %.4f", pass+1, passes, len(examples), loss)
	}
	return model, nil
}

// examples merges the scene under one of its embeddings.
func (s *scene) examples(ctx context.Context, model *merge.Model, m method, random *rand.Rand) (examples []example, err error) {
	problem, err := s.embedded(ctx, m)
	if err != nil {
		return nil, err
	}
	_, err = model.Build(ctx, problem, func(round merge.Round) {
		overlaps := s.overlapsOf(round.Clusters)
		for _, i := range random.Perm(len(round.Pairs))[:min(pairsPerRound, len(round.Pairs))] {
			var e example
			round.Describe(e.features[:], i)
			e.same, e.weight = judge(overlaps[round.Pairs[i][0]], overlaps[round.Pairs[i][1]])
			examples = append(examples, e)
		}
	})
	return examples, err
}

// judge takes two clusters' overlaps with the true segments. same is the share of the split's entropy that
// says nothing about the truth: 1 if both lie in one segment, 0 if they share none. Merging them changes
// the variation of information by that entropy times 1 - 2·same.
func judge(a, b []float32) (same, weight float32) {
	entropy := func(x, y float64) float64 { return x*math.Log((x+y)/x) + y*math.Log((x+y)/y) }
	var sizeA, sizeB, within float64
	for segment := range a {
		x, y := float64(a[segment]), float64(b[segment])
		sizeA, sizeB = sizeA+x, sizeB+y
		if x > 0 && y > 0 {
			within += entropy(x, y)
		}
	}
	whole := entropy(sizeA, sizeB)
	return float32(within / whole), float32(math.Pow(whole, weightPower))
}

// fitExamples minimizes the weighted cross-entropy. It returns the squared error over the last tenth of the steps.
func fitExamples(examples []example, steps int, random *rand.Rand) (*merge.Model, float32) {
	model := merge.NewModel()
	trainer := neural.NewTrainer(model.Network, random)
	input := &trainer.Values[neural.Input]
	input.Resize(examplesPerStep, 1, merge.Features)
	batch := make([]*example, examplesPerStep)
	var squares, weights float32
	for step := range steps {
		for i := range batch {
			batch[i] = &examples[random.IntN(len(examples))]
			copy(input.At(i, 0), batch[i].features[:])
		}
		trainer.Forward()
		for i, e := range batch {
			miss := neural.Sigmoid(model.Odds(trainer.Values, i)) - e.same
			trainer.Slopes[model.Correction].At(i, 0)[0] = e.weight * miss
			if step >= steps*9/10 {
				squares, weights = squares+e.weight*miss*miss, weights+e.weight
			}
		}
		trainer.Backward()
		trainer.Step(learningRate(0.02, step, steps), mergeDecay)
	}
	return model, squares / weights
}
