package region_test

import (
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"segmentd/solver/constraint"
	"segmentd/solver/cue"
	"segmentd/solver/numeric/disjoint"
	"segmentd/solver/picture"
	"segmentd/solver/picture/picturetest"
	"segmentd/solver/region"
)

func grey(v int) color.NRGBA { return color.NRGBA{uint8(v), uint8(v), uint8(v), 255} }

func flat(_, _ int) color.NRGBA { return grey(90) }

// superpixels follows colour alone: the cues have no boundary strength.
func superpixels(p *picture.Picture) (*region.Map, *cue.Maps) {
	cues := cue.New(p)
	return region.Superpixels(p, cues), cues
}

func regionOfPixels(m *region.Map) []int32 {
	var ids []int32
	for y := range m.Height {
		for _, run := range m.Row(y) {
			for len(ids) < y*m.Width+int(run.End) {
				ids = append(ids, run.Region)
			}
		}
	}
	return ids
}

// check verifies that the regions cover the visible pixels and that none is empty. It returns their connected pieces.
func check(t *testing.T, m *region.Map, p *picture.Picture) (pieces int) {
	t.Helper()
	ids, used, sets := regionOfPixels(m), make([]bool, m.Count), disjoint.New(m.Width*m.Height)
	for i, id := range ids {
		if p.Visible(i) == (id == region.None) {
			t.Fatalf("pixel %d is in region %d", i, id)
		}
		if id == region.None {
			continue
		}
		used[id] = true
		if i%m.Width > 0 && ids[i-1] == id {
			sets.Join(sets.Find(int32(i)), sets.Find(int32(i-1)))
		}
		if i >= m.Width && ids[i-m.Width] == id {
			sets.Join(sets.Find(int32(i)), sets.Find(int32(i-m.Width)))
		}
	}
	if slices.Contains(used, false) {
		t.Fatal("a region is empty")
	}
	_, pieces = sets.Number()
	return pieces - p.Hidden
}

func TestRegionsAreConnectedAndEnough(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	noise := func(_, _ int) color.NRGBA { return grey(random.IntN(256)) }
	islands := func(x, y int) color.NRGBA {
		return color.NRGBA{uint8(x), 0, uint8(y), uint8(255 * min(x%61, y%47, x%61^1, 1))}
	}
	for name, p := range map[string]*picture.Picture{
		"one pixel": picturetest.Draw(1, 1, flat), "two pixels": picturetest.Draw(2, 1, noise), "small": picturetest.Draw(17, 16, flat),
		"row": picturetest.Draw(20_000, 1, noise), "column": picturetest.Draw(1, 9000, flat), "noise": picturetest.Draw(701, 603, noise),
		"islands": picturetest.Draw(150, 100, islands), "large islands": picturetest.Draw(701, 603, islands),
		"hidden": picturetest.Draw(9, 9, func(_, _ int) color.NRGBA { return color.NRGBA{} }),
	} {
		m, _ := superpixels(p)
		m = m.Split(slices.Values([]constraint.Run{}), 256)
		if pieces := check(t, m, p); pieces != m.Count || m.Count < min(256, p.Width*p.Height-p.Hidden) {
			t.Errorf("%s: %d regions in %d pieces", name, m.Count, pieces)
		}
	}
}

func TestScatteredTransparencyGivesBoundedRegions(t *testing.T) {
	for _, side := range []int{300, 640} {
		p := picturetest.Draw(side, side, func(x, y int) color.NRGBA { return color.NRGBA{A: uint8((x + y) % 2 * 255)} })
		m, _ := superpixels(p)
		if check(t, m, p); m.Count > 10_000 {
			t.Errorf("side %d: %d regions", side, m.Count)
		}
	}
}

func TestBordersLieOnFullSizeEdges(t *testing.T) {
	// A disc, and a slanted line that is thinner than a working pixel.
	ink := func(x, y int) bool {
		return math.Hypot(float64(x-500), float64(y-600)) < 333 || math.Abs(float64(x)-1100-0.3*float64(y)) < 1.5
	}
	p := picturetest.Draw(1601, 1203, func(x, y int) color.NRGBA {
		if ink(x, y) {
			return color.NRGBA{160, 20, 30, 255}
		}
		return grey(235)
	})
	m, cues := superpixels(p)
	if cues.Factor < 3 {
		t.Fatalf("the picture was reduced only %d times", cues.Factor)
	}
	inked, plain := make([]int, m.Count), make([]int, m.Count)
	for i, id := range regionOfPixels(m) {
		if ink(i%m.Width, i/m.Width) {
			inked[id]++
		} else {
			plain[id]++
		}
	}
	var astray int
	for id := range m.Count {
		astray += min(inked[id], plain[id])
	}
	if astray > 50 {
		t.Errorf("%d pixels are in a region of the other colour", astray)
	}
}

func TestSplitKeepsClassesApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	p := picturetest.Draw(200, 150, flat)
	whole, _ := superpixels(p)
	before := regionOfPixels(whole)
	var marks []constraint.Run
	for y := range int32(150) {
		x := random.Int32N(150)
		marks = append(marks, constraint.Run{Y: y, Left: x, Right: x + 30, Group: y % 3}, constraint.Run{Y: y, Left: x + 30, Right: x + 31, Group: 3 + y})
	}
	m := whole.Split(slices.Values(marks), 0)
	check(t, m, p)
	classes := map[int32]int32{}
	for _, mark := range marks {
		m.Span(int(mark.Y), int(mark.Left), int(mark.Right), func(id int32, _ int) {
			if class, seen := classes[id]; seen && class != mark.Group {
				t.Fatalf("region %d holds classes %d and %d", id, class, mark.Group)
			}
			classes[id] = mark.Group
		})
	}
	if !slices.Equal(before, regionOfPixels(whole)) {
		t.Error("the first map changed")
	}
}

func TestDescribeAgreesWithCountingPixels(t *testing.T) {
	p := picturetest.Draw(701, 603, func(x, y int) color.NRGBA { return grey((x*x + 3*y*y) / 7000) })
	m, cues := superpixels(p)
	ids, lab := regionOfPixels(m), p.Lab()
	areas, lightness, lengths := make([]int, m.Count), make([]float32, m.Count), map[[2]int32]float32{}
	for i, id := range ids {
		areas[id]++
		lightness[id] += lab.L[i]
		if i%m.Width > 0 && ids[i-1] != id {
			lengths[[2]int32{min(id, ids[i-1]), max(id, ids[i-1])}]++
		}
		if i >= m.Width && ids[i-m.Width] != id {
			lengths[[2]int32{min(id, ids[i-m.Width]), max(id, ids[i-m.Width])}]++
		}
	}
	g := region.Describe(m, cues)
	for id, n := range g.Nodes {
		if want := lightness[id] / float32(areas[id]); n.Area != areas[id] || math.Abs(float64(n.Mean()[0]-want)) > 1.5 {
			t.Fatalf("region %d has area %d and lightness %v, want %d and %v", id, n.Area, n.Mean()[0], areas[id], want)
		}
	}
	if len(g.Borders) != len(lengths) {
		t.Fatalf("%d borders, want %d", len(g.Borders), len(lengths))
	}
	for _, b := range g.Borders {
		if want := lengths[[2]int32{b.A, b.B}]; b.Length != want {
			t.Fatalf("border %d-%d is %v long, want %v", b.A, b.B, b.Length, want)
		}
	}
}
