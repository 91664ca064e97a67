package sample

import (
	"slices"
	"testing"

	"segmentd/solver/picture"
)

func distinct(labels *picture.Labels) int {
	return len(slices.Compact(slices.Sorted(slices.Values(labels.Pix))))
}

func TestEverySeedShowsAllSegments(t *testing.T) {
	for seed := range uint64(20) {
		_, ofScene := Scene(48, 32, seed)
		_, ofDrawing := Drawing(48, 32, seed)
		if distinct(ofScene) != Segments || !slices.Equal(ofScene.Pix, ofDrawing.Pix) {
			t.Errorf("seed %d: the scene has %d segments, and the drawing %d", seed, distinct(ofScene), distinct(ofDrawing))
		}
	}
}

func TestNoiseFollowsItsSeed(t *testing.T) {
	if !slices.Equal(Noise(9, 1, 1).Pix, Noise(9, 1, 1).Pix) || slices.Equal(Noise(9, 1, 1).Pix, Noise(9, 1, 2).Pix) {
		t.Error("the seed does not decide the noise")
	}
}

func TestTheLandscapeHasSixThings(t *testing.T) {
	if _, truth := render(Width, Height, landscape); distinct(truth) != 6 {
		t.Errorf("it has %d", distinct(truth))
	}
}
