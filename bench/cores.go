package main

import (
	"context"
	"fmt"
	"image"
	"slices"
)

// cores gives one large job one core, and two.
func (s *session) cores(ctx context.Context, r *report) error {
	rows := r.table("One job on one core and on two", "Path", "Size", "One", "Two")
	for _, c := range []struct {
		path path
		size image.Point
	}{
		{path{"ncut", "pixels"}, medium}, {path{"fastge", "pixels"}, medium},
		{path{"ccncut-soc", "pixels"}, stripArea}, {path{"ccncut-irrq", "pixels"}, stripArea}, {path{"auto", "regions"}, large},
	} {
		file, err := s.mosaic(c.size)
		if err != nil {
			return err
		}
		seconds, err := s.inTurns(ctx, c.path.request(file, c.size), 1, 2)
		if err != nil {
			return err
		}
		rows.Add(c.path.String(), fmt.Sprintf("%d×%d", c.size.X, c.size.Y), span(seconds[0]), span(seconds[1]))
		r.atLeast(c.path.String()+": two cores against one", seconds[0]/seconds[1], 1.6, times)
	}
	return nil
}

// inTurns is the median time of a request on servers with so many cores each. They take turns, so that the machine's moods hit all alike.
func (s *session) inTurns(ctx context.Context, r request, cores ...int) (medians []float64, err error) {
	servers, seconds := make([]*server, len(cores)), make([][]float64, len(cores))
	for i, count := range cores {
		if servers[i], err = s.startServer(ctx, count); err != nil {
			return nil, err
		}
		defer servers[i].stop()
	}
	for range s.Repeats {
		for i, srv := range servers {
			run, err := srv.segment(ctx, r, s.Limit)
			if err != nil {
				return nil, err
			}
			seconds[i] = append(seconds[i], run.seconds)
		}
	}
	for _, runs := range seconds {
		slices.Sort(runs)
		medians = append(medians, runs[(len(runs)-1)/2])
	}
	return medians, nil
}
