package score_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"segmentd/solver/score"
)

func near(a, b score.Scores) bool {
	return math.Abs(a.Covering-b.Covering)+math.Abs(a.PRI-b.PRI)+math.Abs(a.VI-b.VI) < 1e-12
}

func TestCompareByHand(t *testing.T) {
	halves := []uint16{1, 1, 2, 2}
	cases := map[string]struct {
		labels []uint16
		truths [][]uint16
		want   score.Scores
	}{
		"renamed": {[]uint16{65535, 65535, 3, 3}, [][]uint16{halves}, score.Scores{Covering: 1, PRI: 1}},
		// Each half is half of the one segment; 2 of 6 pairs agree; one bit is lost.
		"merged": {[]uint16{1, 1, 1, 1}, [][]uint16{halves}, score.Scores{Covering: 0.5, PRI: 2. / 6, VI: 1}},
		// Every overlap is 1 of 3; only the 2 diagonal pairs agree; the maps are independent.
		"crossed": {[]uint16{1, 2, 1, 2}, [][]uint16{halves}, score.Scores{Covering: 1. / 3, PRI: 2. / 6, VI: 2}},
		// Covering is of the truth: its one segment is covered by 3 of 4, where the reverse gives 10/16.
		"direction": {[]uint16{1, 1, 1, 2}, [][]uint16{{1, 1, 1, 1}},
			score.Scores{Covering: 0.75, PRI: 0.5, VI: 2 - 0.75*math.Log2(3)}},
		"two truths":  {halves, [][]uint16{halves, {1, 1, 1, 1}}, score.Scores{Covering: 0.75, PRI: 4. / 6, VI: 0.5}},
		"unscored":    {[]uint16{1, 2, 2, 2}, [][]uint16{{1, 0, 2, 2}}, score.Scores{Covering: 1, PRI: 1}},
		"empty truth": {halves, [][]uint16{halves, {0, 0, 0, 0}}, score.Scores{Covering: 1, PRI: 1}},
		"one pixel":   {[]uint16{1}, [][]uint16{{4}}, score.Scores{Covering: 1, PRI: 1}},
	}
	for name, c := range cases {
		if got := score.Compare(c.labels, c.truths); !near(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestRandIndexCountsPairs(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	labels, truth := make([]uint16, 200), make([]uint16, 200)
	for i := range labels {
		labels[i], truth[i] = uint16(1+rng.IntN(5)), uint16(rng.IntN(4))
	}
	var agree, pairs float64
	for i := range labels {
		for j := range i {
			if truth[i] == 0 || truth[j] == 0 {
				continue
			}
			pairs++
			if (labels[i] == labels[j]) == (truth[i] == truth[j]) {
				agree++
			}
		}
	}
	if got := score.Compare(labels, [][]uint16{truth}).PRI; math.Abs(got-agree/pairs) > 1e-12 {
		t.Errorf("PRI = %v, want %v", got, agree/pairs)
	}
}

func TestMatchedLabels(t *testing.T) {
	labels, truth := []uint16{1, 1, 1, 2, 2, 1}, []uint16{1, 1, 2, 2, 3, 0}
	if got, want := score.Dice(labels, truth), (4./5+2./4+0)/3; math.Abs(got-want) > 1e-12 {
		t.Errorf("Dice = %v, want %v", got, want)
	}
	if got := score.IoU(labels, truth, 1); got != 2./3 {
		t.Errorf("IoU = %v, want 2/3", got)
	}
	if got := score.IoU(labels, truth, 3); got != 0 {
		t.Errorf("IoU of a missed label = %v", got)
	}
}
