package solver

import (
	"cmp"
	"math"
	"slices"

	"segmentd/solver/constraint"
	"segmentd/solver/picture"
)

// The CCNCut that scores best on BSDS500 train.
const defaultMethod, defaultInit = "ccncut-soc", "gmm"

// Check refuses whatever can be known to fail from a picture's size, and otherwise returns the options
// with their defaults filled in. K and Sigma stay automatic where they depend on the pixels.
// Any error is an *InputError.
func Check(width, height int, o Options) (Options, error) {
	o, _, err := resolve(width, height, o)
	return o, err
}

func resolve(width, height int, o Options) (Options, *constraint.Marks, error) {
	if width < 1 || height < 1 || width > math.MaxInt32/height {
		return o, nil, refuse("image", "a picture of %d×%d pixels cannot be segmented", width, height)
	}
	if err := o.fill(); err != nil {
		return o, nil, err
	}
	if err := checkTruths(width, height, o.Truths); err != nil {
		return o, nil, err
	}
	o.Truths = slices.DeleteFunc(slices.Clone(o.Truths), isBlank)
	marks, err := o.Constraints.Resolve(width, height)
	if err != nil {
		return o, nil, asInputError(err)
	}
	if err := o.resolveK(marks, width*height); err != nil {
		return o, nil, err
	}
	err = o.choose(!marks.Empty(), defaultInit)
	return o, marks, err
}

// choose settles the automatic choices, and checks the chosen method's settings against each other.
func (o *Options) choose(constrained bool, init string) error {
	if constrained {
		o.Method = cmp.Or(o.Method, "fastge")
	}
	o.Method = cmp.Or(o.Method, defaultMethod)
	if o.Graph == "pixels" {
		o.Rounding = cmp.Or(o.Rounding, "kmeans")
	}
	o.Rounding = cmp.Or(o.Rounding, "merge")
	o.Init = cmp.Or(o.Init, init)
	o.dropUnused()
	if err := o.socSettings().Check(); err != nil {
		return refuse("soc_lambda", "%v (soc_r1, soc_r2)", err)
	}
	return nil
}

// resolveK fits k to the marks, on a picture with so many visible pixels.
func (o *Options) resolveK(marks *constraint.Marks, pixels int) error {
	groups := len(marks.Labels)
	room := marks.Room(pixels)
	if o.K == 0 && groups > 0 {
		o.K = Count(max(groups, min(2, room)))
	}
	switch k := int(o.K); {
	case k > pixels:
		return refuse("k", "%d segments do not fit in the %d visible pixels of a %d×%d picture; lower k", k, pixels, marks.Width, marks.Height)
	case k < groups:
		return refuse("k", "there are %d groups (%s), more than k=%d; raise k or leave it at auto", groups, marks.Describe(), k)
	case k > room:
		return refuse("k", "the constraints join so many pixels that at most %d segments remain, not %d; lower k", room, k)
	}
	return nil
}

func checkTruths(width, height int, truths []*picture.Labels) error {
	for i, truth := range truths {
		if truth.Width != width || truth.Height != height || len(truth.Pix) != width*height {
			return refuse("truth", "number %d is %d×%d and the picture is %d×%d; they must be the same size",
				i+1, truth.Width, truth.Height, width, height)
		}
	}
	return nil
}

// isBlank tells of a truth that scores no pixel. Against nothing else, any result would get a perfect VI.
func isBlank(truth *picture.Labels) bool {
	return !slices.ContainsFunc(truth.Pix, func(label uint16) bool { return label != 0 })
}
