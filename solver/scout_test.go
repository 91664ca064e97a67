package solver_test

import (
	"slices"
	"testing"

	"segmentd/sample"
	"segmentd/solver"
	"segmentd/solver/score"
)

func TestAutomaticKOnPixelsFindsEachShapeAndNoSpecks(t *testing.T) {
	drawing, truth := sample.Drawing(400, 300, 2)
	r, err := solver.Segment(t.Context(), drawing, solver.Options{Graph: "pixels", Method: "ncut", Affinity: "contour", Rounding: "merge"})
	if err != nil {
		t.Fatal(err)
	}
	shapes := int(slices.Max(truth.Pix))
	if covering := score.Compare(r.Labels.Pix, [][]uint16{truth.Pix}).Covering; r.Summary.K != shapes || covering < 0.99 {
		t.Errorf("%d segments for %d shapes, with a covering of %.3f", r.Summary.K, shapes, covering)
	}
}
