package solver_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"segmentd/solver"
	"segmentd/solver/constraint"
	"segmentd/solver/picture"
)

func group(label int, points ...constraint.Point) constraint.Group {
	return constraint.Group{Label: label, Points: points}
}

func TestEveryCombinationKeepsMixedConstraints(t *testing.T) {
	prepared := solver.Prepare(quarters(40, 32))
	scribbles := picture.NewLabels(40, 32)
	for x := 2; x < 30; x++ {
		scribbles.Pix[5*40+x] = 300
	}
	marks := constraint.Set{
		Scribbles: scribbles, Groups: []constraint.Group{group(3, constraint.Point{9, 6}, constraint.Point{38, 30})},
		MustLink: []constraint.Pair{{{1, 30}, {38, 1}}}, CannotLink: []constraint.Pair{{{1, 30}, {2, 30}}},
	}
	for _, o := range combinations() {
		t.Run(nameOf(o), func(t *testing.T) {
			o.K, o.Embedding = 4, true
			segment(t, prepared, o)
			o.Constraints, o.Downsample = marks, 2
			if r := segment(t, prepared, o); len(r.Summary.Violations) > 0 {
				t.Errorf("violations %v", r.Summary.Violations)
			}
		})
	}
}

func TestPairsFromATrueLabellingComeBackSatisfied(t *testing.T) {
	skipIfShort(t)
	const width, height = 36, 28
	prepared, all := solver.Prepare(quarters(width, height)), papersAndDefault()
	for seed := range 48 {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		o, pairs := all[seed%len(all)], 100
		if o.K, o.Downsample = solver.Count(2+seed/len(all)%3), 1+random.IntN(3); o.K == 2 {
			pairs = 1 + random.IntN(1000)
		}
		// The truth ignores the picture, and few points make many cycles.
		points := make([]constraint.Point, 8+random.IntN(pairs/2+1))
		for i := range points {
			points[i] = constraint.Point{random.IntN(width), random.IntN(height)}
		}
		truth := func(p constraint.Point) int { return (p[0]/3 + p[1]) % int(o.K) }
		for range pairs {
			if pair := (constraint.Pair{points[random.IntN(len(points))], points[random.IntN(len(points))]}); truth(pair[0]) != truth(pair[1]) {
				o.Constraints.CannotLink = append(o.Constraints.CannotLink, pair)
			} else if seed%3 == 0 {
				o.Constraints.MustLink = append(o.Constraints.MustLink, pair)
			}
		}
		t.Run(fmt.Sprint(seed, nameOf(o)), func(t *testing.T) {
			if broken := segment(t, prepared, o).Summary.Violations; len(broken) > 0 {
				t.Errorf("violations %v", broken)
			}
		})
	}
}

func TestImpossibleCannotLinksAreListed(t *testing.T) {
	a, b, c := constraint.Point{1, 1}, constraint.Point{20, 2}, constraint.Point{5, 18}
	for _, o := range papersAndDefault() {
		o.K, o.Constraints.CannotLink = 2, []constraint.Pair{{a, b}, {b, c}, {c, a}}
		if broken := segment(t, solver.Prepare(quarters(24, 20)), o).Summary.Violations; len(broken) != 1 {
			t.Errorf("%s: violations %v, want one", nameOf(o), broken)
		}
	}
}

func TestAMarkMovesItsRegion(t *testing.T) {
	for _, o := range papersAndDefault() {
		o.Constraints.Groups = []constraint.Group{
			group(1, constraint.Point{5, 5}, constraint.Point{55, 45}), group(2, constraint.Point{55, 5}, constraint.Point{5, 45}),
		}
		for _, s := range segment(t, solver.Prepare(quarters(60, 48)), o).Summary.Segments {
			if s.Area < 1400 || s.Area > 1480 {
				t.Errorf("%s: label %d has %d pixels, want two quarters", nameOf(o), s.Label, s.Area)
			}
		}
	}
}

func TestALabelReachesWhatLooksLikeItsMarks(t *testing.T) {
	// Six squares of 30×30 pixels, of which one is marked.
	img := grainy(210, 140, func(x, y int) int { return min(1, (x+50)%70/30+(y+50)%70/30) })
	marks := constraint.Set{Groups: []constraint.Group{group(1, constraint.Point{35, 35}), group(2, constraint.Point{70, 70})}}
	if s := segment(t, solver.Prepare(img), solver.Options{Constraints: marks}).Summary.Segments; s[0].Area != 6*30*30 {
		t.Errorf("segments %v", s)
	}
}

func TestOneLabelOrABoxCutsOutTheObject(t *testing.T) {
	skipIfShort(t)
	img, object := disc(96, 72), image.Rect(28, 16, 69, 57)
	click := []constraint.Group{group(1, constraint.Point{48, 36})}
	for name, marks := range map[string]constraint.Set{
		"click": {Groups: click}, "box": {Box: &constraint.Box{22, 10, 55, 52}},
		"box and click": {Box: &constraint.Box{22, 10, 55, 52}, Groups: click}, "whole box": {Box: &constraint.Box{0, 0, 96, 72}},
	} {
		for _, o := range papersAndDefault() {
			o.Constraints = marks
			s := segment(t, solver.Prepare(img), o).Summary.Segments
			found := image.Rect(0, 0, s[0].BBox[2], s[0].BBox[3]).Add(image.Pt(s[0].BBox[0], s[0].BBox[1]))
			if len(s) != 2 || !found.In(object.Inset(-1)) || s[0].Area < 1200 {
				t.Errorf("%s, %s: segments %v", name, nameOf(o), s)
			}
		}
	}
}

func TestRecutsKeepConstraintsAndEqualAJob(t *testing.T) {
	prepared := solver.Prepare(quarters(48, 40))
	o := solver.Options{Constraints: constraint.Set{
		Groups:   []constraint.Group{group(7, constraint.Point{3, 3}, constraint.Point{44, 3}), group(2, constraint.Point{3, 36})},
		MustLink: []constraint.Pair{{{10, 30}, {40, 30}}}, CannotLink: []constraint.Pair{{{20, 10}, {21, 10}}},
	}}
	stored, err := segment(t, prepared, o).Hierarchy.MarshalBinary()
	var h solver.Hierarchy
	if err = errors.Join(err, h.UnmarshalBinary(stored)); err != nil {
		t.Fatal(err)
	}
	for _, k := range []int{2, 3, 9, h.Levels().MaxK} {
		o.K = solver.Count(k)
		if labels, err := h.Cut(k); err != nil || !slices.Equal(labels.Pix, segment(t, prepared, o).Labels.Pix) {
			t.Errorf("the recut at %d is not the job at %[1]d: %v", k, err)
		}
	}
	if _, err := h.Cut(1); !isInputError(err) || !strings.Contains(err.Error(), "too small for the constraints") {
		t.Errorf("k=1 gave %v", err)
	}
	for _, damaged := range [][]byte{nil, stored[:len(stored)/2], append([]byte{9}, stored[1:]...), bytes.Repeat([]byte{1}, 99)} {
		if h.UnmarshalBinary(damaged) == nil {
			t.Errorf("%d damaged bytes were read", len(damaged))
		}
	}
}

func TestPreparedGivesTheLabelsOfAFreshRequest(t *testing.T) {
	img := disc(64, 48)
	prepared := solver.Prepare(img)
	before := prepared.Bytes()
	marks := constraint.Set{Groups: []constraint.Group{group(1, constraint.Point{32, 24}), group(2, constraint.Point{33, 24})}}
	for _, o := range []solver.Options{
		{Constraints: marks}, {}, {Downsample: 2}, {Constraints: marks}, {K: 3, Init: "gmm", Rounding: "kmeans"},
		{K: 5, Init: "gmm", Rounding: "kmeans"}, {K: 5, Init: "gmm", Rounding: "kmeans", Affinity: "gpb"},
	} {
		if !slices.Equal(segment(t, prepared, o).Labels.Pix, segment(t, solver.Prepare(img), o).Labels.Pix) {
			t.Errorf("%+v depends on earlier requests", o)
		}
	}
	if prepared.Bytes() <= before {
		t.Error("nothing was kept")
	}
}
