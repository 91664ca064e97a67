package solver_test

import (
	"image/color"
	"math/rand/v2"
	"testing"

	"segmentd/solver"
	"segmentd/solver/constraint"
	"segmentd/solver/picture"
	"segmentd/solver/picture/picturetest"
)

// Tiny pictures crowd every kind of constraint together, on transparent pixels and in one cell too.
func FuzzAnyAcceptedRequestSucceeds(f *testing.F) {
	skipIfShort(f)
	for seed := range uint64(150) {
		f.Add(seed)
	}
	all := combinations()
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 7))
		width, height := 1+random.IntN(1+random.IntN(40)), 1+random.IntN(1+random.IntN(30))
		shades, hidden := 1+random.IntN(4), 0.5*random.Float64()*float64(random.IntN(2))
		prepared := solver.Prepare(picturetest.Paint(width, height, func(_, _ int) color.NRGBA {
			if random.Float64() < hidden {
				return color.NRGBA{}
			}
			return grey(80 * random.IntN(shades))
		}))
		o := all[random.IntN(len(all))]
		o.K, o.Downsample, o.Embedding = solver.Count(random.IntN(2)*random.IntN(8)), 1+random.IntN(2)*random.IntN(16), true
		o.Constraints = randomConstraints(width, height, random)
		if _, err := prepared.Check(o); isInputError(err) {
			return
		}
		r := segment(t, prepared, o)
		for k := 0; r.Hierarchy != nil && k < 2; k++ {
			levels := r.Hierarchy.Levels()
			labels, err := r.Hierarchy.Cut([]int{levels.MinK, levels.MaxK}[k])
			if err != nil {
				t.Fatal(err)
			}
			kept := o.Constraints
			if len(r.Summary.Violations) > 0 {
				kept.CannotLink = nil
			}
			if fault := brokenConstraint(kept, labels, nil); fault != "" {
				t.Errorf("%s, recut: %s", nameOf(o), fault)
			}
		}
	})
}

func randomConstraints(width, height int, random *rand.Rand) (set constraint.Set) {
	point := func() constraint.Point { return constraint.Point{random.IntN(width), random.IntN(height)} }
	some := func(most int) int { return random.IntN(2) * random.IntN(most+1) }
	for range some(3) {
		set.Groups = append(set.Groups, group(1+random.IntN(4), point()))
	}
	for range some(3) {
		set.MustLink = append(set.MustLink, constraint.Pair{point(), point()})
	}
	for range some(8) {
		set.CannotLink = append(set.CannotLink, constraint.Pair{point(), point()})
	}
	if corner := point(); random.IntN(4) == 0 {
		set.Box = &constraint.Box{corner[0] / 2, corner[1] / 2, width - corner[0], height - corner[1]}
	} else if random.IntN(4) == 0 {
		set.Scribbles = picture.NewLabels(width, height)
		for range random.IntN(3 * width * height) {
			set.Scribbles.Pix[random.IntN(width*height)] = uint16(1 + some(2))
		}
	}
	return set
}
