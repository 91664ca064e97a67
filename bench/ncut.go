package main

import (
	"context"
	"strconv"
)

// ncut times ours from upload to labels, and the peers on a ready graph.
func (s *session) ncut(ctx context.Context, r *report) error {
	photos, err := s.photos()
	if err != nil {
		return err
	}
	daisy, err := s.posterPhoto("daisy")
	if err != nil {
		return err
	}
	rows := r.table("NCut on the intensity graph, at full size",
		"Photo", "k", "Ours", "scikit-learn", "Ratio", "CHOLMOD + ARPACK", "Ratio", "Eigenvalue error")
	var overSklearn, overARPACK []float64
	var worst float64
	// Each of the four kinds of case counts alike, however many photos it has.
	for _, c := range []struct {
		photos []photo
		k      int
	}{{photos, 5}, {photos, 10}, {photos, 25}, {[]photo{daisy}, 5}} {
		var a, b []float64
		for _, p := range c.photos {
			ours, peers, err := s.race(ctx, request{query: onPixels("ncut", "intensity", c.k), image: p.file},
				task{Image: p.forPeers, K: c.k}, "sklearn", "arpack")
			if err != nil {
				return err
			}
			a, b = append(a, peers[0].Seconds/ours.seconds), append(b, peers[1].Seconds/ours.seconds)
			wrong := eigenvalueError(ours.Result.Eigenvalues, peers[1].Eigenvalues)
			worst = max(worst, wrong)
			rows.Add(p.name, strconv.Itoa(c.k), ours.String(), peers[0].String(), times(a[len(a)-1]), peers[1].String(), times(b[len(b)-1]), percent(wrong))
		}
		overSklearn, overARPACK = append(overSklearn, geometricMean(a)), append(overARPACK, geometricMean(b))
	}
	r.atLeast("Against scikit-learn's spectral_clustering (goal 20×)", geometricMean(overSklearn), 10, times)
	r.atLeast("Against CHOLMOD + ARPACK, eigenvectors only (goal 5×)", geometricMean(overARPACK), 3, times)
	r.atMost("Largest eigenvalue error", worst, 0.01, percent)
	large := s.alone(ctx, request{query: onPixels("ncut", "intensity", 5), image: daisy.file})
	r.atMost("Peak memory of the server, one megapixel, k = 5 (goal 400 MB)", large.peak, 700e6, megabytes)
	return large.failure
}

// race runs a request of ours, then each of the named peers on one task.
func (s *session) race(ctx context.Context, ours request, theirs task, peers ...string) (sample, []answer, error) {
	result, err := s.ours(ctx, ours)
	answers := make([]answer, len(peers))
	for i := 0; i < len(peers) && err == nil; i++ {
		theirs.Peer = peers[i]
		answers[i], err = s.peer(ctx, theirs)
	}
	return result, answers, err
}
