package main

import (
	"context"
	"os"
	"path/filepath"
	"strconv"

	"segmentd/solver/constraint"
	"segmentd/solver/picture"
)

const fastgeQuery = "method=fastge&graph=pixels&affinity=intensity&rounding=kmeans"

// poster holds the total seconds that Jiang, Xie and Bai report, on other hardware.
var poster = []struct {
	name    string
	seconds float64
}{{"flower", 7.14}, {"crab", 62.14}, {"camel", 159.67}, {"daisy", 1677.51}, {"cat", 15.16}, {"davis", 89.75}, {"patras", 13.72}}

func (s *session) fastge(ctx context.Context, r *report) error {
	rows := r.table("FAST-GE on the poster's pictures", "Picture", "Pixels", "k", "Poster", "Ours",
		"random_walker", "Ratio", "Schur complement", "Ratio", "Eigenvalue error")
	var overWalker, overSchur []float64
	var worst float64
	for _, row := range poster {
		ourRequest, theirTask, err := s.posterTask(row.name)
		if err != nil {
			return err
		}
		ours, peers, err := s.race(ctx, ourRequest, theirTask, "random_walker", "schur")
		if err != nil {
			return err
		}
		a, b, wrong := peers[0].Seconds/ours.seconds, peers[1].Seconds/ours.seconds, eigenvalueError(ours.Result.Eigenvalues, peers[1].Eigenvalues)
		overWalker, overSchur, worst = append(overWalker, a), append(overSchur, b), max(worst, wrong)
		rows.Add(row.name, strconv.Itoa(ours.Result.Nodes), strconv.Itoa(ours.Result.K), span(row.seconds), ours.String(),
			peers[0].String(), times(a), peers[1].String(), times(b), percent(wrong))
		if row.name == "daisy" {
			r.atMost("Peak memory of the server, daisy", s.alone(ctx, ourRequest).peak, 500e6, megabytes)
		}
	}
	r.atLeast("Against a SciPy + CHOLMOD Schur complement", geometricMean(overSchur), 3, times)
	r.atMost("Largest eigenvalue error", worst, 0.01, percent)
	r.atLeast("Against random_walker, the poster's pictures", geometricMean(overWalker), 10, times)
	return s.againstWalker(ctx, r, "FAST-GE on pixels", fastgeQuery)
}

func (s *session) posterTask(name string) (request, task, error) {
	p, err := s.posterPhoto(name)
	if err != nil {
		return request{}, task{}, err
	}
	points, err := os.ReadFile(filepath.Join(s.Data, "fastge", name+".json"))
	if err != nil {
		return request{}, task{}, err
	}
	set, err := constraint.Parse(points)
	if err != nil {
		return request{}, task{}, err
	}
	marks := picture.NewLabels(p.pixels.Rect.Dx(), p.pixels.Rect.Dy())
	for _, group := range set.Groups {
		for _, point := range group.Points {
			marks.Pix[point[1]*marks.Width+point[0]] = uint16(group.Label)
		}
	}
	path, err := s.save("marks.png", greyPNG(marks))
	return request{query: fastgeQuery, image: p.file, constraints: points}, task{Image: p.forPeers, Marks: path}, err
}

// grazTasks gives each timed Graz task, with the request that sends it.
func (s *session) grazTasks(query string, visit func(name string, ours request, theirs task) error) error {
	tasks, err := s.tasks("graz", s.Photos)
	if err != nil {
		return err
	}
	for _, t := range tasks {
		p, err := s.loadPhoto(t.Name, t.Image)
		if err != nil {
			return err
		}
		scribbles, err := os.ReadFile(t.Scribbles)
		if err != nil {
			return err
		}
		if err := visit(t.Name, request{query: query, image: p.file, scribbles: scribbles}, task{Image: p.forPeers, Marks: t.Scribbles}); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) againstWalker(ctx context.Context, r *report, subject, query string) error {
	rows := r.table(subject+", Graz scribbles", "Task", "Ours", "random_walker", "Ratio")
	var speed []float64
	err := s.grazTasks(query, func(name string, ourRequest request, theirTask task) error {
		ours, peers, err := s.race(ctx, ourRequest, theirTask, "random_walker")
		if err == nil {
			speed = append(speed, peers[0].Seconds/ours.seconds)
			rows.Add(name, ours.String(), peers[0].String(), times(speed[len(speed)-1]))
		}
		return err
	})
	if err == nil {
		r.atLeast(subject+" against random_walker, Graz", geometricMean(speed), 10, times)
	}
	return err
}
