package merge_test

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"segmentd/solver/affinity/contour"
	"segmentd/solver/picture"
	"segmentd/solver/region"
	"segmentd/solver/rounding/merge"
	"segmentd/solver/score"
)

// figure is a grey picture of numbered shapes, with Gaussian noise.
type figure struct {
	width, height int
	shape         func(x, y float64) int
	shades        []float64
	noise         float64
}

func (f figure) draw() (*picture.Picture, []uint16) {
	random := rand.New(rand.NewPCG(1, 1))
	img, truth := image.NewGray(image.Rect(0, 0, f.width, f.height)), make([]uint16, f.width*f.height)
	for i := range truth {
		shape := f.shape(float64(i%f.width), float64(i/f.width))
		truth[i] = uint16(shape + 1)
		img.Pix[i] = uint8(min(max(f.shades[min(shape, len(f.shades)-1)]+f.noise*random.NormFloat64(), 0), 255))
	}
	return picture.From(img), truth
}

// first numbers the first true condition from 1.
func first(conditions ...bool) int {
	for i, holds := range conditions {
		if holds {
			return i + 1
		}
	}
	return 0
}

func TestTheAutomaticLevelFindsEachShape(t *testing.T) {
	for name, f := range map[string]figure{
		"blank": {200, 150, func(_, _ float64) int { return 0 }, []float64{128}, 0},
		"noise": {200, 150, func(_, _ float64) int { return 0 }, []float64{128}, 40},
		"noisy shapes": {320, 240, func(x, y float64) int {
			return first(math.Hypot(x-90, y-100) < 60, x > 190 && x < 290 && y > 60 && y < 200)
		}, []float64{100, 160, 50}, 20},
		"cells": {360, 240, func(x, y float64) int {
			return first(math.Hypot(math.Mod(x, 60)-30, 1.2*(math.Mod(y, 60)-30)) < 16) * (1 + int(x/60) + 6*int(y/60))
		}, []float64{20, 170}, 6},
		"ring and letter": {360, 240, func(x, y float64) int {
			r := math.Hypot(x-110, y-120)
			return first(r < 35, r < 80, y > 80 && y < 160 && x > 240 && x < 300 && (y < 88 || math.Abs(x-270) < 4))
		}, []float64{255, 255, 90, 20}, 0},
		"thin limb": {1200, 900, func(x, y float64) int {
			return first(math.Hypot(x-400, y-600) < 220 || y > 60 && y < 600 && math.Abs(x-400-0.7*(600-y)) < 2)
		}, []float64{220, 50}, 1},
	} {
		p, truth := f.draw()
		cues, err := contour.Detect(t.Context(), p)
		if err != nil {
			t.Fatal(err)
		}
		m := region.Superpixels(p, cues)
		regions := region.Describe(m, cues)
		tree := build(t, merge.Problem{Graph: contour.RegionGraph(regions), Regions: regions})
		want := score.Segments(truth)
		var labels []uint16
		for _, part := range cut(t, tree, want) {
			labels = append(labels, uint16(part+1))
		}
		least := 0.995
		if f.noise > 5 {
			least = 0.97
		}
		covering := score.Compare(m.Paint(labels), [][]uint16{truth}).Covering
		// A limb thinner than a working pixel looks paler than its body, and may be a segment of its own.
		if tree.Auto != want && (name != "thin limb" || tree.Auto != want+1) || covering < least {
			t.Errorf("%s: %d segments, want %d; covering %.4f", name, tree.Auto, want, covering)
		}
	}
}
