package eval

import (
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"segmentd/solver"
	"segmentd/solver/constraint"
	"segmentd/solver/picture"
	"segmentd/solver/score"
)

const (
	// TargetIoU is what a simulated person clicks for, at most MaxClicks times.
	TargetIoU = 0.85
	MaxClicks = 20
	// boxMargin is how loosely, in pixels, a simulated person draws a box.
	boxMargin = 10
)

var errNoObject = errors.New("the truth has no label 1, which must be the object")

// Scribbles answers the task's scribbles.
func (t *Trial) Scribbles(ctx context.Context, o solver.Options) (Outcome, error) {
	if t.inputs.Scribbles == nil {
		return Outcome{}, errors.New("the data set has no folder scribbles")
	}
	return t.once("scribbles", describe(o), func() (Outcome, error) {
		_, outcome, err := t.answer(ctx, o, constraint.Set{Scribbles: t.inputs.Scribbles})
		return outcome, err
	})
}

// Box answers a box round the truth's label 1, and nothing else.
func (t *Trial) Box(ctx context.Context, o solver.Options) (Outcome, error) {
	return t.once("box", describe(o), func() (Outcome, error) {
		box, err := t.inputs.Box()
		if err != nil {
			return Outcome{}, err
		}
		_, outcome, err := t.answer(ctx, o, constraint.Set{Box: &box})
		return outcome, err
	})
}

// Clicks counts the clicks that cut out the truth's label 1, when each goes to the centre of the largest error.
func (t *Trial) Clicks(ctx context.Context, o solver.Options) (Outcome, error) {
	return t.once("clicks", describe(o), func() (Outcome, error) {
		truth := t.inputs.Truths[0]
		if !slices.Contains(truth.Pix, constraint.ObjectLabel) {
			return Outcome{}, errNoObject
		}
		labels := picture.NewLabels(truth.Width, truth.Height)
		var marks constraint.Set
		var last Outcome
		for len(marks.Groups) < MaxClicks && last.IoU < TargetIoU {
			marks.Groups = append(marks.Groups, nextClick(labels, truth))
			var err error
			if labels, last, err = t.answer(ctx, o, marks); err != nil {
				return Outcome{}, err
			}
		}
		last.Clicks = len(marks.Groups)
		return last, nil
	})
}

func (t *Trial) answer(ctx context.Context, o solver.Options, marks constraint.Set) (*picture.Labels, Outcome, error) {
	o.Constraints = marks
	start := time.Now()
	result, err := t.prepared.Segment(ctx, o)
	if err != nil {
		return nil, Outcome{}, err
	}
	elapsed := time.Since(start)
	outcome := t.inputs.Match(result.Labels)
	outcome.Seconds = elapsed.Seconds()
	return result.Labels, outcome, nil
}

// Match gives the Dice of all labels, and the IoU of label 1, against the first truth.
func (in *Inputs) Match(labels *picture.Labels) Outcome {
	truth := in.Truths[0].Pix
	return Outcome{Dice: score.Dice(labels.Pix, truth), IoU: score.IoU(labels.Pix, truth, constraint.ObjectLabel)}
}

// Box lies loosely round the first truth's label 1. It leaves out the picture's rim, so that something is outside.
func (in *Inputs) Box() (constraint.Box, error) {
	truth := in.Truths[0]
	var bounds image.Rectangle
	for i, label := range truth.Pix {
		if x, y := i%truth.Width, i/truth.Width; label == constraint.ObjectLabel {
			bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	if bounds.Empty() {
		return constraint.Box{}, errNoObject
	}
	bounds = bounds.Inset(-boxMargin).Intersect(in.Image.Rect.Inset(1))
	return constraint.Box{bounds.Min.X, bounds.Min.Y, bounds.Dx(), bounds.Dy()}, nil
}
