package main

import (
	"context"
	"fmt"
	"image"
	"slices"

	"segmentd/service/codec"
)

// defaultPath times requests with no parameter.
func (s *session) defaultPath(ctx context.Context, r *report) error {
	photos, err := s.photos()
	if err != nil {
		return err
	}
	rows := r.table("The default request", "Photo", "Ours", "SLIC + cut_normalized", "Ratio")
	var speed []float64
	for _, p := range photos {
		ours, peers, err := s.race(ctx, request{image: p.file}, task{Image: p.forPeers}, "slic_ncut")
		if err != nil {
			return err
		}
		speed = append(speed, peers[0].Seconds/ours.seconds)
		rows.Add(p.name, ours.String(), peers[0].String(), times(speed[len(speed)-1]))
	}
	r.atLeast("The default request against SLIC + cut_normalized", geometricMean(speed), 10, times)
	if err := s.againstWalker(ctx, r, "The default request with scribbles", ""); err != nil {
		return err
	}
	if err := s.refine(ctx, r); err != nil {
		return err
	}
	return s.twelveMegapixels(ctx, r)
}

// refine adds one more stroke each time, as a person does, so that no answer can be a stored one.
func (s *session) refine(ctx context.Context, r *report) error {
	rows := r.table("Refining, Graz scribbles", "Task", "First request", "Refinement", "Ratio")
	var speed []float64
	err := s.grazTasks("", func(name string, first request, _ task) error {
		fresh, err := s.ours(ctx, first)
		if err != nil {
			return err
		}
		marks, err := codec.DecodeLabels(first.scribbles)
		if err != nil {
			return err
		}
		last, strokes := fresh, 0
		refined, err := median(s, func() (_ sample, err error) {
			strokes++
			stroke := marks.Pix[strokes*7%marks.Height*marks.Width:][:marks.Width/20]
			for i := range stroke {
				stroke[i] = slices.Max(marks.Pix)
			}
			last, err = s.shared.segment(ctx, request{parent: last.ID, scribbles: greyPNG(marks)}, s.Limit)
			return last, err
		})
		speed = append(speed, fresh.seconds/refined.seconds)
		rows.Add(name, fresh.String(), refined.String(), times(speed[len(speed)-1]))
		return err
	})
	if err == nil {
		r.atLeast("refine against the first request", geometricMean(speed), 3, times)
	}
	return err
}

func (s *session) twelveMegapixels(ctx context.Context, r *report) error {
	file, err := s.mosaic(image.Pt(4000, 3000))
	if err != nil {
		return err
	}
	decoding, err := s.jpegDecode(file)
	if err != nil {
		return err
	}
	ours := s.alone(ctx, request{image: file})
	r.atMost(fmt.Sprintf("A 12-megapixel JPEG (%s) over image/jpeg's decoding (%s)", ours, span(decoding)), ours.seconds/decoding, 4, times)
	r.atMost("Peak memory of the server on it", ours.peak, 600e6, megabytes)
	return ours.failure
}
