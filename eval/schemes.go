package eval

import (
	"context"

	"segmentd/solver"
	"segmentd/solver/score"
)

// DynamicK are the numbers of segments that the dynamic scheme chooses among.
var DynamicK = []int{5, 10, 15, 20, 25}

// Dynamic is the best value of each measure over DynamicK. Its time is that of all of them.
func (t *Trial) Dynamic(ctx context.Context, o solver.Options) (Outcome, error) {
	outcomes, err := t.ScoreAt(ctx, o, DynamicK)
	if err != nil {
		return Outcome{}, err
	}
	best := Outcome{Scores: outcomes[0].Scores}
	for _, each := range outcomes {
		b, s := best.Scores, each.Scores
		best.Scores = score.Scores{Covering: max(b.Covering, s.Covering), PRI: max(b.PRI, s.PRI), VI: min(b.VI, s.VI)}
		best.Seconds += each.Seconds
	}
	return best, nil
}

// Fixed takes k from each truth in turn, scores against all the truths, and averages.
func (t *Trial) Fixed(ctx context.Context, o solver.Options) (Outcome, error) {
	var counts []int
	for _, truth := range t.inputs.Truths {
		counts = append(counts, min(max(score.Segments(truth.Pix), 1), solver.MaxK))
	}
	outcomes, err := t.ScoreAt(ctx, o, counts)
	return Outcome{Scores: MeanScores(outcomes), Seconds: Mean(outcomes, seconds)}, err
}

// ScoreAt is Score at each of several k.
func (t *Trial) ScoreAt(ctx context.Context, o solver.Options, counts []int) ([]Outcome, error) {
	outcomes := make([]Outcome, len(counts))
	for i, k := range counts {
		o.K = solver.Count(k)
		var err error
		if outcomes[i], err = t.Score(ctx, o); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

// MeanScores averages the outcomes' scores.
func MeanScores(outcomes []Outcome) score.Scores {
	scores := make([]score.Scores, len(outcomes))
	for i, o := range outcomes {
		scores[i] = o.Scores
	}
	return score.Mean(scores)
}

// Mean averages one figure of the outcomes.
func Mean(outcomes []Outcome, figure func(Outcome) float64) float64 {
	var sum float64
	for _, o := range outcomes {
		sum += figure(o)
	}
	return sum / float64(len(outcomes))
}
