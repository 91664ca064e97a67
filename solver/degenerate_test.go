package solver_test

import (
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"

	"segmentd/solver"
	"segmentd/solver/constraint"
	"segmentd/solver/picture"
	"segmentd/solver/picture/picturetest"
)

func grey(v int) color.NRGBA { return color.NRGBA{uint8(v), uint8(v), uint8(v), 255} }

// islands are squares of 5×5 on transparent ground, whose hidden colour is given.
func islands(hidden uint8) *image.NRGBA {
	return picturetest.Paint(24, 16, func(x, y int) color.NRGBA {
		if x%8 < 5 && y%8 < 5 {
			return grey(40 * (x / 8))
		}
		return color.NRGBA{hidden * uint8(x), hidden, 0, 0}
	})
}

func TestDegeneratePictures(t *testing.T) {
	skipIfShort(t)
	random := rand.New(rand.NewPCG(5, 6))
	for name, img := range map[string]*image.NRGBA{
		"one colour":   picturetest.Paint(20, 14, func(_, _ int) color.NRGBA { return grey(90) }),
		"one row":      picturetest.Paint(40, 1, func(x, _ int) color.NRGBA { return grey(x / 10 * 60) }),
		"one column":   picturetest.Paint(1, 40, func(_, y int) color.NRGBA { return grey(y * 6) }),
		"one pixel":    picturetest.Paint(1, 1, func(_, _ int) color.NRGBA { return grey(0) }),
		"two pixels":   picturetest.Paint(2, 1, func(x, _ int) color.NRGBA { return grey(255 * x) }),
		"checkerboard": picturetest.Paint(16, 16, func(x, y int) color.NRGBA { return grey((x + y) % 2 * 255) }),
		"noise":        picturetest.Paint(20, 14, func(_, _ int) color.NRGBA { return grey(random.IntN(256)) }),
		"two colours":  picturetest.Paint(20, 14, func(x, _ int) color.NRGBA { return grey(x / 10 * 200) }),
		"islands":      islands(0),
		"dust":         picturetest.Paint(12, 12, func(x, y int) color.NRGBA { return color.NRGBA{9, 9, 9, uint8((x + y + 1) % 2 * 255)} }),
	} {
		t.Run(name, func(t *testing.T) {
			prepared, pic := solver.Prepare(img), picture.From(img)
			visible := pic.Width*pic.Height - pic.Hidden
			for i, o := range combinations() {
				o.K, o.Downsample, o.Embedding = solver.Count(min(visible, []int{0, 1, 2, 5, 17}[i%5])), 1+i%7/6*15, true
				if i%4 == 3 {
					o.Constraints.Groups = []constraint.Group{group(9, constraint.Point{0, 0})}
				}
				segment(t, prepared, o)
			}
			if _, err := prepared.Check(solver.Options{K: solver.Count(visible + 1)}); !isInputError(err) {
				t.Errorf("a k above the pixels gave %v", err)
			}
		})
	}
}

func TestIslandsAreSegmentsWhateverIsHidden(t *testing.T) {
	for _, o := range papersAndDefault() {
		o.K = 6
		r := segment(t, solver.Prepare(islands(0)), o)
		if !slices.Equal(r.Labels.Pix, segment(t, solver.Prepare(islands(77)), o).Labels.Pix) {
			t.Errorf("%s: hidden colours changed the labels", nameOf(o))
		}
		if o.Graph == "" && slices.ContainsFunc(r.Summary.Segments, func(s solver.SegmentInfo) bool { return s.Area != 25 }) {
			t.Errorf("%s: segments %v", nameOf(o), r.Summary.Segments)
		}
	}
}

func TestMarksThatLeaveLittleRoom(t *testing.T) {
	enclosed, crowded := picture.NewLabels(20, 14), picture.NewLabels(20, 14)
	for i := range enclosed.Pix {
		if x, y := i%20, i/20; x >= 4 && x <= 6 && y >= 4 && y <= 6 {
			enclosed.Pix[i] = 2
		}
		crowded.Pix[i] = uint16(1 + i/140)
	}
	enclosed.Pix[5*20+5], crowded.Pix[33], crowded.Pix[250] = 1, 0, 0
	for _, o := range papersAndDefault() {
		for _, o.Downsample = range []int{1, 4} {
			o.K, o.Constraints.Scribbles = 0, enclosed
			segment(t, solver.Prepare(quarters(20, 14)), o)
			o.K, o.Constraints.Scribbles = 4, crowded
			segment(t, solver.Prepare(quarters(20, 14)), o)
		}
	}
}
