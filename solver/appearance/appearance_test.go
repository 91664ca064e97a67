package appearance_test

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"testing"

	"segmentd/solver/affinity/contour"
	"segmentd/solver/appearance"
	"segmentd/solver/graph"
	"segmentd/solver/picture"
	"segmentd/solver/region"
)

// squares has two red squares and a blue one on grey, centred at x = 40, 120 and 200 in row 80.
func squares(t *testing.T) (*appearance.View, *region.Map) {
	t.Helper()
	img := image.NewNRGBA(image.Rect(0, 0, 240, 160))
	draw.Draw(img, img.Rect, image.NewUniform(color.Gray{150}), image.Point{}, draw.Src)
	for i, c := range []color.NRGBA{{220, 30, 30, 255}, {30, 30, 220, 255}, {220, 30, 30, 255}} {
		draw.Draw(img, image.Rect(15+80*i, 55, 65+80*i, 105), image.NewUniform(c), image.Point{}, draw.Src)
	}
	pic := picture.From(img)
	cues, err := contour.Detect(t.Context(), pic)
	if err != nil {
		t.Fatal(err)
	}
	m := region.Superpixels(pic, cues)
	view, err := appearance.Study(t.Context(), cues, m, region.Describe(m, cues))
	if err != nil {
		t.Fatal(err)
	}
	return view, m
}

func believe(t *testing.T, view *appearance.View, groups ...[]int32) appearance.Beliefs {
	t.Helper()
	beliefs, err := appearance.Fitted().Believe(t.Context(), view, appearance.Question{Groups: groups})
	if err != nil {
		t.Fatal(err)
	}
	return beliefs
}

func TestALabelReachesAPartThatNoMarkTouches(t *testing.T) {
	view, m := squares(t)
	beliefs := believe(t, view, []int32{m.At(40, 80)}, []int32{m.At(120, 80)}, []int32{m.At(120, 20)})
	for _, want := range []struct{ x, y, group int }{{25, 60, 0}, {200, 80, 0}, {135, 95, 1}, {230, 150, 2}} {
		if p := beliefs[want.group][m.At(want.x, want.y)]; !(p > 0.5) {
			t.Errorf("(%d, %d) is in group %d with probability %v", want.x, want.y, want.group, p)
		}
	}
}

func TestTheOrderOfLabelsDoesNotMatter(t *testing.T) {
	view, m := squares(t)
	red, ground := []int32{m.At(40, 80)}, []int32{m.At(120, 20)}
	first, second := believe(t, view, red, ground)[0], believe(t, view, ground, red)[1]
	if !slices.EqualFunc(first, second, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-3 }) {
		t.Error("swapping the labels changed the beliefs")
	}
}

func TestSeedsAvoidLinkedRegions(t *testing.T) {
	beliefs := appearance.Beliefs{{0.99, 0.98, 0.95, 0.92, 0.5}, nil}
	for widely, want := range map[bool][]int32{false: {2}, true: {2, 3}} {
		links := graph.Links{Groups: [][]int32{nil, {4}}, Must: [][2]int32{{0, 4}}, Cannot: [][2]int32{{1, 4}}}
		if beliefs.Seed(5, links, widely); !slices.Equal(links.Groups[0], want) {
			t.Errorf("seeds %v, want %v", links.Groups[0], want)
		}
	}
}
