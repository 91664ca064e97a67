package solver_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"segmentd/solver"
	"segmentd/solver/constraint"
	"segmentd/solver/picture"
	"segmentd/solver/picture/picturetest"
)

// grainy paints from a palette, with a little noise.
func grainy(width, height int, index func(x, y int) int) *image.NRGBA {
	palette := [][3]int{{200, 40, 40}, {40, 160, 60}, {40, 60, 200}, {230, 220, 90}}
	random := rand.New(rand.NewPCG(1, 1))
	return picturetest.Paint(width, height, func(x, y int) color.NRGBA {
		c, grain := palette[index(x, y)], random.IntN(7)
		return color.NRGBA{uint8(c[0] + grain), uint8(c[1] + grain), uint8(c[2] + grain), 255}
	})
}

func quarters(width, height int) *image.NRGBA {
	return grainy(width, height, func(x, y int) int { return 2*x/width + 2*(2*y/height) })
}

// disc has a radius of 20, in the middle.
func disc(width, height int) *image.NRGBA {
	return grainy(width, height, func(x, y int) int {
		return int(min(1, math.Hypot(float64(x-width/2), float64(y-height/2))/20.01))
	})
}

func values(parameter string) []string {
	all := solver.Parameters()
	p := all[slices.IndexFunc(all, func(p solver.Parameter) bool { return p.Name == parameter })]
	return slices.DeleteFunc(slices.Clone(p.Enum), func(value string) bool { return value == solver.Auto })
}

// papersAndDefault is every method on both graphs.
func papersAndDefault() (all []solver.Options) {
	for _, method := range values("method") {
		all = append(all, solver.Options{Method: method}, solver.Options{Method: method, Graph: "pixels", Affinity: "intensity"})
	}
	return all
}

func combinations() (all []solver.Options) {
	for _, o := range papersAndDefault() {
		for i, affinity := range values("affinity") {
			for n, rounding := range values("rounding") {
				o.Affinity, o.Rounding, o.Init = affinity, rounding, values("init")[(i+n)%2]
				all = append(all, o)
			}
		}
	}
	return all
}

func nameOf(o solver.Options) string {
	return fmt.Sprintf("%s,%s,%s,%s,k=%v", o.Method, o.Graph, o.Affinity, o.Rounding, o.K)
}

func isInputError(err error) bool {
	_, ok := errors.AsType[*solver.InputError](err)
	return ok
}

// segment runs a request, and checks all that holds for every result.
func segment(t *testing.T, prepared *solver.Prepared, o solver.Options) *solver.Result {
	t.Helper()
	r, err := prepared.Segment(t.Context(), o)
	if err != nil {
		t.Fatalf("%s: %v", nameOf(o), err)
	}
	if _, err := json.Marshal(r.Summary); err != nil {
		t.Errorf("%s: %v", nameOf(o), err)
	}
	if k := r.Summary.K; len(r.Summary.Segments) != k || int(r.Params.K) != k || (o.K > 0 && int(o.K) != k) {
		t.Errorf("%s: k is %d, with %d segments", nameOf(o), k, len(r.Summary.Segments))
	}
	if o.Constraints.Empty() && r.Summary.Segments[r.Summary.K-1].Label != r.Summary.K {
		t.Errorf("%s: the labels have gaps: %v", nameOf(o), r.Summary.Segments)
	}
	for i, label := range r.Labels.Pix {
		if hidden := prepared.Image().Pix[4*i+3] == 0; hidden != (label == 0) {
			t.Fatalf("%s: pixel %d has label %d", nameOf(o), i, label)
		}
	}
	if o.Embedding && slices.ContainsFunc(r.Embedding.Rows.Data, func(v float32) bool { return v-v != 0 }) {
		t.Errorf("%s: the embedding is not finite", nameOf(o))
	}
	if fault := brokenConstraint(o.Constraints, r.Labels, r.Summary.Violations); fault != "" {
		t.Errorf("%s: %s", nameOf(o), fault)
	}
	return r
}

func brokenConstraint(set constraint.Set, labels *picture.Labels, violations []constraint.Pair) string {
	at := func(p constraint.Point) int { return int(labels.At(p[0], p[1])) }
	for _, g := range set.Groups {
		if i := slices.IndexFunc(g.Points, func(p constraint.Point) bool { return at(p) != g.Label && at(p) != 0 }); i >= 0 {
			return fmt.Sprintf("%v lost label %d", g.Points[i], g.Label)
		}
	}
	for i, label := range labels.Pix {
		p := constraint.Point{i % labels.Width, i / labels.Width}
		if label != 0 && set.Scribbles != nil && set.Scribbles.Pix[i] != 0 && set.Scribbles.Pix[i] != label {
			return fmt.Sprintf("%v lost its scribble", p)
		}
		if label != 0 && set.Box != nil && !set.Box.Contains(p) && label != constraint.OutsideLabel {
			return fmt.Sprintf("%v is outside the box, with label %d", p, label)
		}
	}
	if i := slices.IndexFunc(set.MustLink, func(p constraint.Pair) bool { return at(p[0]) != at(p[1]) }); i >= 0 {
		return fmt.Sprintf("must-link %v is broken", set.MustLink[i])
	}
	broken := slices.DeleteFunc(slices.Clone(set.CannotLink), func(p constraint.Pair) bool { return at(p[0]) != at(p[1]) })
	if !slices.Equal(broken, violations) {
		return fmt.Sprintf("%v are broken, and the violations are %v", broken, violations)
	}
	return ""
}

// skipIfShort leaves out a test that sweeps many requests, each of which others cover for data races.
func skipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("a long sweep")
	}
}
