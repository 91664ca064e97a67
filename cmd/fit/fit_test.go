package main

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"segmentd/sample"
	"segmentd/solver/affinity/contour"
	"segmentd/solver/cue"
	"segmentd/solver/numeric/neural"
	"segmentd/solver/rounding/merge"
)

// tinySet writes a split of one generated picture, and reads it back.
func tinySet(t *testing.T) []photo {
	img, truth := sample.Scene(160, 120, 1)
	labels := image.NewGray(img.Rect)
	for i, label := range truth.Pix {
		labels.Pix[i] = uint8(label)
	}
	var photoFile, truthFile bytes.Buffer
	folder := t.TempDir()
	for _, err := range []error{
		jpeg.Encode(&photoFile, img, nil), png.Encode(&truthFile, labels),
		os.Mkdir(filepath.Join(folder, "images"), 0o755), os.Mkdir(filepath.Join(folder, "truth"), 0o755),
		os.WriteFile(filepath.Join(folder, "images", "7.jpg"), photoFile.Bytes(), 0o644),
		os.WriteFile(filepath.Join(folder, "truth", "7_1.png"), truthFile.Bytes(), 0o644),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	photos, err := loadPhotos(folder)
	if err != nil {
		t.Fatal(err)
	}
	return photos
}

func TestContourFittingLearnsBoundaries(t *testing.T) {
	if testing.Short() {
		t.Skip("thirty steps of training")
	}
	photos := tinySet(t)
	model, cues := fitContour(photos, 30, rand.New(rand.NewPCG(1, 1))), cue.New(photos[0].Picture)
	model.Fill(cues)
	var sums, counts [2]float32
	truth := photos[0].truths[0]
	for i, below := range truth[cues.Width:] {
		on := min(1, below^truth[i])
		sums[on] += cues.Strength[i]
		counts[on]++
	}
	if off, on := sums[0]/counts[0], sums[1]/counts[1]; !(on > 1.5*off) {
		t.Errorf("mean strength %v on the boundaries and %v off them", on, off)
	}
}

func TestMergeFittingBeatsItsFirstGuess(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	scenes := makeScenes(tinySet(t), 2, contour.Fitted(), 1)
	fitted, err := fitMerge(t.Context(), scenes, 60, random)
	if err != nil {
		t.Fatal(err)
	}
	examples, err := scenes[0].examples(t.Context(), fitted, methods[0], random)
	if err != nil {
		t.Fatal(err)
	}
	squaredError := func(m *merge.Model) (sum float64) {
		m.Evaluate(func(input *neural.Tensor) {
			input.Resize(len(examples), 1, merge.Features)
			for i, e := range examples {
				copy(input.At(i, 0), e.features[:])
			}
		}, func(values neural.Values) {
			for i, e := range examples {
				sum += float64(e.weight) * math.Pow(1/(1+math.Exp(-float64(m.Odds(values, i))))-float64(e.same), 2)
			}
		})
		return sum
	}
	if before, after := squaredError(merge.NewModel()), squaredError(fitted); !(after < before) {
		t.Errorf("the error went from %v to %v", before, after)
	}
}

func TestJudgeTellsSameFromDifferent(t *testing.T) {
	for want, b := range map[float32][]float32{1: {0.3, 0}, 0: {0, 0.3}} {
		if same, _ := judge([]float32{0.1, 0}, b); same != want {
			t.Errorf("overlaps %v: got %v, want %v", b, same, want)
		}
	}
}

func TestAblationHasARowForEachMethod(t *testing.T) {
	var table strings.Builder
	if err := ablate(t.Context(), &table, tinySet(t)); err != nil {
		t.Fatal(err)
	}
	for _, m := range methods {
		if !strings.Contains(table.String(), "| "+m.name+" | 0.") {
			t.Errorf("no row for %s in\n%s", m.name, &table)
		}
	}
}
