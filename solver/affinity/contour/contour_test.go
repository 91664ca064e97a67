package contour_test

import (
	"image"
	"image/draw"
	"runtime"
	"slices"
	"testing"

	"segmentd/sample"
	"segmentd/solver/affinity/contour"
	"segmentd/solver/cue"
	"segmentd/solver/graph"
	"segmentd/solver/picture"
	"segmentd/solver/region"
)

func detect(t *testing.T, img image.Image) *cue.Maps {
	t.Helper()
	cues, err := contour.Detect(t.Context(), picture.From(img))
	if err != nil {
		t.Fatal(err)
	}
	return cues
}

func TestStrengthFollowsTrueBoundaries(t *testing.T) {
	scene, truth := sample.Scene(200, 150, 1)
	grey := image.NewGray(scene.Rect)
	draw.Draw(grey, grey.Rect, scene, image.Point{}, draw.Src)
	for name, img := range map[string]image.Image{"colour": scene, "grey": grey} {
		var sums, counts [2]float32
		for i, strength := range detect(t, img).Strength[:len(truth.Pix)-truth.Width] {
			on := 0
			if truth.Pix[i] != truth.Pix[i+truth.Width] {
				on = 1
			}
			sums[on] += strength
			counts[on]++
		}
		if off, on := sums[0]/counts[0], sums[1]/counts[1]; on < 0.5 || off > 0.1 {
			t.Errorf("%s: mean strength %v on the boundaries and %v off them", name, on, off)
		}
	}
}

func TestCuesDependOnNeitherThreadsNorEarlierPictures(t *testing.T) {
	scene, _ := sample.Scene(131, 77, 2)
	first := detect(t, scene)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	detect(t, sample.Noise(190, 140, 1))
	second := detect(t, scene)
	if !slices.Equal(first.Strength, second.Strength) || !slices.Equal(first.Broad, second.Broad) || !slices.Equal(first.Textures, second.Textures) {
		t.Error("the cues differ")
	}
}

func checkWeights(t *testing.T, g *graph.Graph, nodes int) {
	t.Helper()
	if g.Nodes() != nodes {
		t.Fatalf("%d nodes, want %d", g.Nodes(), nodes)
	}
	for i := range nodes {
		adj, weights := g.Row(i)
		for e, j := range adj {
			back, backWeights := g.Row(int(j))
			if w := weights[e]; !(w > 0 && w < 1e3) || w != backWeights[slices.Index(back, int32(i))] {
				t.Fatalf("edge %d-%d weighs %v, or otherwise going back", i, j, w)
			}
		}
	}
}

func TestGraphsOfAnyShape(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {2, 1}, {1, 40}, {33, 17}, {9000, 3}} {
		img := sample.Noise(size[0], size[1], 1)
		for i := 7; i < len(img.Pix); i += 4 * 5 {
			img.Pix[i] = 0
		}
		p, cues := picture.From(img), detect(t, img)
		regions := region.Describe(region.Superpixels(p, cues), cues)
		checkWeights(t, contour.RegionGraph(regions), len(regions.Nodes))
		for downsample := 1; downsample <= 3; downsample++ {
			small := p.Downsample(downsample)
			checkWeights(t, contour.PixelGraph(cues, small, downsample), small.Width*small.Height-small.Hidden)
		}
	}
}

func TestPixelWeightsAreWeakAcrossBoundariesAtAnyGrid(t *testing.T) {
	img := image.NewGray(image.Rect(0, 0, 9000, 24))
	for i := range img.Pix {
		img.Pix[i] = uint8(60 + i%9000/4800*60)
	}
	cues := detect(t, img)
	for _, downsample := range []int{1, cues.Factor, 6} {
		small := picture.From(img).Downsample(downsample)
		g := contour.PixelGraph(cues, small, downsample)
		weakest := func(x int) float32 {
			_, weights := g.Row(small.Height/2*small.Width + x/downsample)
			return slices.Min(weights)
		}
		if across, within := weakest(4800), weakest(2000); across > within/50 {
			t.Errorf("downsample %d: weight %v across the edge and %v far from it", downsample, across, within)
		}
	}
}
