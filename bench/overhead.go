package main

import (
	"context"
	"io"

	"gonum.org/v1/gonum/stat"

	"segmentd/service/codec/form"
	"segmentd/solver"
)

// overhead measures what the service adds to decoding and solving.
func (s *session) overhead(ctx context.Context, r *report) error {
	photos, err := s.photos()
	if err != nil {
		return err
	}
	rows := r.table("Beyond decoding and solving", "Photo", "Upload to labels", "Decode and solve", "Overhead", "Encoding labels.png", "image/jpeg decoding")
	var overheads, encodings []float64
	for _, p := range photos {
		ours, err := s.ours(ctx, request{query: onPixels("ncut", "intensity", 5), image: p.file})
		if err != nil {
			return err
		}
		stages := ours.Result.Seconds
		work := stages.Decode + stages.Graph + stages.Embedding + stages.Rounding
		encoding, err := s.labelsEncoding(ctx, p)
		if err != nil {
			return err
		}
		decoding, err := s.jpegDecode(p.file)
		if err != nil {
			return err
		}
		overheads, encodings = append(overheads, ours.seconds-work), append(encodings, encoding/decoding)
		rows.Add(p.name, ours.String(), span(work), span(ours.seconds-work), span(encoding), span(decoding))
	}
	r.atMost("Service overhead on a 481×321 JPEG (goal 10 ms)", stat.Mean(overheads, nil), 0.020, span)
	r.atMost("Encoding labels.png over image/jpeg's decoding of the photo", geometricMean(encodings), 1, times)
	return nil
}

func (s *session) labelsEncoding(ctx context.Context, p photo) (float64, error) {
	result, err := solver.Segment(ctx, p.pixels, solver.Options{})
	if err != nil {
		return 0, err
	}
	labels, _ := form.Lookup("labels.png")
	return s.clock(func() error { return labels.Encode(io.Discard, form.Source{Labels: result.Labels}, form.Options{}) })
}
