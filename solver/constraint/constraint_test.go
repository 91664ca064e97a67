package constraint_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"segmentd/solver/constraint"
	"segmentd/solver/picture"
)

const clean = `{"groups": [{"label": 1, "points": [[12, 40], [15, 44]]}, {"label": 300, "points": [[20, 31]]}],
 "must_link": [[[10, 10], [90, 12]]], "cannot_link": [[[10, 10], [15, 44]]], "box": [5, 30, 20, 16]}`

func resolve(text string) (*constraint.Marks, error) {
	set, err := constraint.Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	return set.Resolve(100, 50)
}

func TestParseTakesTextAsPeopleSaveIt(t *testing.T) {
	var want constraint.Set
	if err := json.Unmarshal([]byte(clean), &want); err != nil {
		t.Fatal(err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean": clean, "byte-order mark": "\ufeff" + clean, "UTF-16": utf16, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n") + "\r\n",
		"fractions": strings.NewReplacer("[12, 40]", "[12.99, 4.0e1]", "300", "300.0", "[5, 30, 20, 16]", "[5.1, 30.5, 19.9, 15]").Replace(clean),
	} {
		if got, err := constraint.Parse([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	for _, text := range []string{"{}", `{"groups": null, "must_link": [], "box": null}`} {
		if got, err := constraint.Parse([]byte(text)); err != nil || !got.Empty() {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

var faults = []struct{ text, want string }{
	{`{"mustlink": []}`, `unknown key "mustlink"`},
	{`{"groups": [{"label": 1, "point": []}]}`, `unknown key "point" in groups[0]`},
	{`{"groups": [], "groups": []}`, `"groups" appears twice`},
	{`{"groups": [{"points": [[1, 1]]}]}`, "needs a label"},
	{`{"groups": [{"label": 1.5}]}`, "whole number"},
	{`{"groups": [{"label": "sky"}]}`, "groups[0].label"},
	{`{"groups": [{"label": 1, "points": [[1, 1], [1, null]]}]}`, "groups[0].points[1]"},
	{`{"groups": [{"label": 1, "points": [[1, 1, 1]]}]}`, "a point [x, y]"},
	{`{"must_link": [[1, 2]]}`, "must_link[0]"},
	{`{"box": [1, 1, 0, 5]}`, "positive"},
	{"{\n\"box\": [1, 1, 5, 5],\n}", "invalid JSON"},
	{`{'box': [1, 1, 5, 5]}`, "double quotes"},
	{`{"box": [0.2, 0.1, 0.5, 0.9]}`, "count pixels"},
	{`{"groups": [{"label": 1, "points": [[0.4, 0.6], [1, 0]]}]}`, "count pixels"},
	{`{"groups": [`, "ends early"},
	{`{} {}`, "more text"},
	{" \n", "is empty"},
	{`[]`, "an object"},
	{`{"must_link": [` + strings.Repeat("[[1,1],[2,2]],", constraint.MaxPairs) + `[[1,1],[2,2]]]}`, "more than 100000 pairs"},
	{`{"groups": [{"label": 1, "points": [[10, 70]]}]}`, "[10, 70] in the group with label 1 is outside the 100×50 picture"},
	{`{"cannot_link": [[[1, 1], [10, 70]]]}`, "swapped"},
	{`{"must_link": [[[1, 1], [-0.5, 1e300]]]}`, "outside"},
	{`{"box": [60, 10, 90, 40]}`, "not two corners"},
	{`{"groups": [{"label": 7, "points": [[3, 4]]}, {"label": 3, "points": [[3, 4]]}]}`, "[3, 4] is in two groups, with labels 3 and 7"},
	{`{"box": [5, 5, 9, 9], "groups": [{"label": 1, "points": [[14, 5]]}]}`, "[14, 5] has label 1, but lies outside the box"},
	{`{"cannot_link": [[[1, 1], [1.5, 1]]]}`, "[1, 1] at both ends"},
	{`{"groups": [{"label": 4, "points": [[1, 1], [2, 2]]}], "cannot_link": [[[1, 1], [2, 2]]]}`, "both are in the group with label 4"},
	{`{"must_link": [[[3, 3], [2, 2]], [[1, 1], [2, 2]]], "cannot_link": [[[1, 1], [3, 3]]]}`, "through [1, 1]-[2, 2], [2, 2]-[3, 3]"},
	{`{"groups": [{"label": 1, "points": [[1, 1]]}, {"label": 2, "points": [[3, 3]]}], "must_link": [[[1, 1], [2, 2]], [[2, 2], [3, 3]]]}`,
		"labels 1 and 2, through [1, 1]-[2, 2], [2, 2]-[3, 3]"},
}

func TestFaultsAreNamed(t *testing.T) {
	for _, fault := range faults {
		_, err := resolve(fault.text)
		if _, typed := errors.AsType[*constraint.Error](err); !typed || !strings.Contains(err.Error(), fault.want) {
			t.Errorf("%.100s: got %v, want %q", fault.text, err, fault.want)
		}
	}
}

func TestTheFirstPixelsCanBeMarked(t *testing.T) {
	for text, side := range map[string]int{
		`{"groups": [{"label": 1, "points": [[0, 0]]}, {"label": 2, "points": [[1.0, 1.0]]}]}`:     100,
		`{"groups": [{"label": 1, "points": [[0.5, 0.5]]}, {"label": 2, "points": [[1.5, 0.5]]}]}`: 100,
		`{"box": [0, 0, 1, 1]}`:                              100,
		`{"groups": [{"label": 1, "points": [[0.5, 0.5]]}]}`: 2,
	} {
		set, err := constraint.Parse([]byte(text))
		if err == nil {
			_, err = set.Resolve(side, side)
		}
		if err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestScribblesJoinTheGroups(t *testing.T) {
	set := constraint.Set{
		Scribbles: &picture.Labels{Width: 4, Height: 2, Pix: []uint16{7, 7, 0, 300, 0, 0, 0, 3}},
		Groups:    []constraint.Group{{Label: 7, Points: []constraint.Point{{1, 0}, {2, 0}}}},
		MustLink:  []constraint.Pair{{{0, 1}, {3, 0}}},
	}
	marks, err := set.Resolve(4, 2)
	if err != nil {
		t.Fatal(err)
	}
	var classes []int32
	for i := range 8 {
		classes = append(classes, marks.ClassAt(constraint.Point{i % 4, i / 4}))
	}
	if !reflect.DeepEqual(marks.Labels, []uint16{3, 7, 300}) || !reflect.DeepEqual(classes, []int32{1, 1, 1, 2, 2, -1, -1, 0}) {
		t.Errorf("labels %v, classes %v", marks.Labels, classes)
	}
	if _, err := set.Resolve(5, 2); err == nil || !strings.Contains(err.Error(), "4×2 and the picture is 5×2") {
		t.Errorf("got %v, want both sizes", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(clean)
	for _, fault := range faults {
		f.Add(fault.text[:min(len(fault.text), 500)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		marks, err := resolve(text)
		if err != nil {
			if _, typed := errors.AsType[*constraint.Error](err); !typed {
				t.Fatalf("untyped error %v", err)
			}
			return
		}
		for _, pair := range marks.Must {
			if marks.ClassAt(pair[0]) != marks.ClassAt(pair[1]) {
				t.Errorf("must-link %v spans two classes", pair)
			}
		}
		for _, pair := range marks.Cannot {
			if marks.ClassAt(pair[0]) == marks.ClassAt(pair[1]) {
				t.Errorf("cannot-link %v lies in one class", pair)
			}
		}
	})
}
