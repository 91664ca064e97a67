package main

import (
	"context"
	"errors"
	"fmt"

	"segmentd/eval"
	"segmentd/eval/thesis"
	"segmentd/solver/affinity/gpb"
	"segmentd/solver/affinity/intensity"
	"segmentd/solver/embedding"
	"segmentd/solver/embedding/ccncut"
	"segmentd/solver/picture"
)

const ccncutK = 5

// flatMethod is a CCNCut method with the thesis's settings, which are the baseline's too.
type flatMethod struct {
	name, peer, query string
	embed             func(context.Context, embedding.Problem) (embedding.Result, error)
}

var flatMethods = []flatMethod{
	{"SOC", "soc", "ccncut-soc", func(ctx context.Context, p embedding.Problem) (embedding.Result, error) {
		return ccncut.SOC(ctx, p, ccncut.SOCSettings{Lambda: 10000, R1: 100, R2: 10, Outer: 10, Inner: 5, Stage2: 100})
	}},
	{"IRRQ", "irrq", "ccncut-irrq", func(ctx context.Context, p embedding.Problem) (embedding.Result, error) {
		return ccncut.IRRQ(ctx, p, ccncut.IRRQSettings{})
	}},
}

func (s *session) ccncut(ctx context.Context, r *report) error {
	photos, err := s.photos()
	if err != nil {
		return err
	}
	daisy, err := s.posterPhoto("daisy")
	if err != nil {
		return err
	}
	for _, m := range flatMethods {
		if err := s.againstBaseline(ctx, r, m, photos); err != nil {
			return err
		}
		if err := s.atFullSize(ctx, r, m, photos); err != nil {
			return err
		}
		large := s.alone(ctx, m.request(daisy))
		r.atMost(fmt.Sprintf("%s: peak memory of the server, one megapixel (%s)", m.name, large), large.peak, 1.5e9, megabytes)
	}
	return s.gpbGraph(ctx, r, photos)
}

func (m flatMethod) request(p photo) request {
	return request{query: onPixels(m.query, "intensity", ccncutK) + "&init=le", image: p.file}
}

// againstBaseline times both sides on a ready graph, their Laplacian Eigenmaps start included.
func (s *session) againstBaseline(ctx context.Context, r *report, m flatMethod, photos []photo) error {
	rows := r.table(m.name+" at quarter size, k = 5", "Photo", "Ours", "SciPy + CHOLMOD", "Ratio", "Normalized J₁: start", "Ours", "Theirs")
	var speed []float64
	var ourJ1, theirJ1 float64
	for _, p := range photos {
		quarter := picture.From(p.pixels).Downsample(4)
		g, _ := intensity.Pixels(quarter, intensity.Scale{OfMean: 2})
		var result embedding.Result
		ours, err := s.clock(func() (err error) {
			result, err = m.embed(ctx, embedding.Problem{Graph: g, K: ccncutK})
			return err
		})
		path, saveErr := s.save("quarter.png", pngOf(quarter.Image()))
		if err := errors.Join(err, saveErr); err != nil {
			return err
		}
		theirs, err := s.peer(ctx, task{Peer: m.peer, Image: path, K: ccncutK})
		if err != nil {
			return err
		}
		speed, ourJ1, theirJ1 = append(speed, theirs.Seconds/ours), ourJ1+result.NormalizedJ1, theirJ1+theirs.NormalizedJ1
		rows.Add(p.name, span(ours), theirs.String(), times(theirs.Seconds/ours),
			decimals(theirs.StartJ1), decimals(result.NormalizedJ1), decimals(theirs.NormalizedJ1))
	}
	r.atLeast(m.name+" against SciPy + CHOLMOD", geometricMean(speed), 4, times)
	r.atMost(m.name+": mean normalized J₁ above the baseline's", ourJ1/theirJ1-1, 0.02, percent)
	return nil
}

func (s *session) atFullSize(ctx context.Context, r *report, m flatMethod, photos []photo) error {
	rows := r.table(m.name+" at full size, k = 5, upload to labels", "Photo", "Ours", "scikit-learn's NCut", "Ratio", "Normalized J₁ over the start's")
	var speed []float64
	for _, p := range photos {
		ours, peers, err := s.race(ctx, m.request(p), task{Image: p.forPeers, K: ccncutK}, "sklearn")
		if err != nil {
			return err
		}
		speed = append(speed, peers[0].Seconds/ours.seconds)
		rows.Add(p.name, ours.String(), peers[0].String(), times(speed[len(speed)-1]), decimals(*ours.Result.NormalizedJ1/ours.Result.J1[0]))
	}
	r.atLeast(m.name+" at full size against scikit-learn's plain NCut", geometricMean(speed), 1, times)
	return nil
}

func (s *session) gpbGraph(ctx context.Context, r *report, photos []photo) error {
	rows := r.table("Building the gPb graph at quarter size", "Photo", "Ours", "CHOLMOD + ARPACK at full size", "Ratio")
	var speed []float64
	for _, p := range photos {
		ours, err := s.clock(func() error {
			boundaries, err := gpb.Detect(ctx, picture.From(p.pixels).Downsample(4))
			if err == nil {
				_, err = boundaries.Graph(ctx, gpb.DefaultRadius, gpb.DefaultRho)
			}
			return err
		})
		if err != nil {
			return err
		}
		theirs, err := s.peer(ctx, task{Peer: "arpack", Image: p.forPeers, K: ccncutK})
		if err != nil {
			return err
		}
		speed = append(speed, theirs.Seconds/ours)
		rows.Add(p.name, span(ours), theirs.String(), times(theirs.Seconds/ours))
	}
	r.atLeast("The gPb graph against CHOLMOD + ARPACK", geometricMean(speed), 2, times)
	return nil
}

// timeAgainstK is the thesis's Figure 9.
func (s *session) timeAgainstK(ctx context.Context, r *report) error {
	tasks, err := s.tasks(validation, s.Photos)
	if err != nil {
		return err
	}
	tables, err := thesis.Run(ctx, eval.Runner{Tasks: tasks}, "time")
	for _, t := range tables {
		r.details = append(r.details, t)
	}
	return err
}
