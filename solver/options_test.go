package solver_test

import (
	"encoding/json"
	"image/color"
	"reflect"
	"strings"
	"testing"

	"segmentd/solver"
	"segmentd/solver/constraint"
	"segmentd/solver/picture"
	"segmentd/solver/picture/picturetest"
)

func TestSetNamesTheFault(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{"methd", "ncut", `"method"`}, {"K", "5", `"k"`}, {"soc-lambda", "1", `"soc_lambda"`},
		{"method", "cut", "ncut"}, {"graph", "auto", "regions, pixels"}, {"embedding", "maybe", "true nor false"},
		{"k", "0", "1 to 256"}, {"k", "257", "1 to 256"}, {"k", "2.5", "whole"}, {"k", "", "or auto"},
		{"sigma", "NaN", "out of range"}, {"sigma", "-1", "out of range"}, {"downsample", "17", "1 to 16"}, {"seed", "-1", "out of range"},
	} {
		var o solver.Options
		if err := o.Set(c.name, c.value); !isInputError(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s=%s gave %v, want %s", c.name, c.value, err, c.want)
		}
	}
}

func TestStatedDefaultsAreTheZeroValue(t *testing.T) {
	for _, zero := range combinations() {
		stated := solver.Options{}
		for _, p := range solver.Parameters() {
			if err := stated.Set(p.Name, p.Default); err != nil || p.Help == "" {
				t.Fatalf("%+v: %v", p, err)
			}
		}
		stated.Method, stated.Graph, stated.Affinity, stated.Rounding, stated.Init = zero.Method, zero.Graph, zero.Affinity, zero.Rounding, zero.Init
		want, _ := solver.Check(9, 9, zero)
		if got, err := solver.Check(9, 9, stated); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v, want %+v", got, err, want)
		}
		var decoded solver.Options
		if text, err := json.Marshal(want); err != nil || json.Unmarshal(text, &decoded) != nil || !reflect.DeepEqual(decoded, want) {
			t.Fatalf("%s came back as %+v", text, decoded)
		}
	}
}

func TestCheckResolvesAutomaticChoices(t *testing.T) {
	marks := constraint.Set{Groups: []constraint.Group{group(4, constraint.Point{0, 0})}}
	o, err := solver.Check(9, 9, solver.Options{Graph: "pixels", Constraints: marks, SOCOuter: 3})
	if err != nil || o.K != 2 || o.Method != "fastge" || o.Rounding != "kmeans" || o.Mu == 0 || o.SOCOuter != 0 || o.Init != "" {
		t.Errorf("got %+v, %v", o, err)
	}
}

func TestRequestsThatCannotSucceed(t *testing.T) {
	// The last column is transparent.
	prepared := solver.Prepare(picturetest.Paint(3, 2, func(x, _ int) color.NRGBA { return color.NRGBA{A: uint8(2 - x)} }))
	a, b, hidden := constraint.Point{0, 0}, constraint.Point{1, 1}, constraint.Point{2, 0}
	for want, o := range map[string]solver.Options{
		"k: -1 is out of range":                {K: -1},
		"method: \"kmeans\" is not one of":     {Method: "kmeans"},
		"do not fit in the 4 visible pixels":   {K: 5},
		"label 1 at [0, 0], label 8 at [1, 1]": {K: 1, Constraints: constraint.Set{Groups: []constraint.Group{group(1, a), group(8, b)}}},
		"at most 3 segments":                   {K: 4, Constraints: constraint.Set{MustLink: []constraint.Pair{{a, b}}}},
		"[2, 0], a transparent pixel":          {Constraints: constraint.Set{CannotLink: []constraint.Pair{{a, hidden}}}},
		"label 2 marks only transparent":       {Constraints: constraint.Set{Groups: []constraint.Group{group(1, a, b), group(2, hidden)}}},
		"2×3 and the picture is 3×2":           {Truths: []*picture.Labels{picture.NewLabels(2, 3)}},
	} {
		if _, err := prepared.Segment(t.Context(), o); !isInputError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzSet(f *testing.F) {
	for _, p := range solver.Parameters() {
		f.Add(p.Name, p.Default)
		f.Add(p.Name, " 1e2 ")
	}
	f.Fuzz(func(t *testing.T, name, value string) {
		var o solver.Options
		if err := o.Set(name, value); err != nil {
			if !isInputError(err) {
				t.Fatalf("untyped error %v", err)
			}
		} else if _, err := solver.Check(16, 16, o); err != nil {
			t.Errorf("Set took %s=%s, and Check says %v", name, value, err)
		}
	})
}

func TestABlankTruthGivesNoScores(t *testing.T) {
	img := picturetest.Paint(3, 2, func(int, int) color.NRGBA { return color.NRGBA{A: 255} })
	result, err := solver.Segment(t.Context(), img, solver.Options{Truths: []*picture.Labels{picture.NewLabels(3, 2)}})
	if err != nil || result.Summary.Scores != nil {
		t.Errorf("got %+v, %v", result, err)
	}
}
