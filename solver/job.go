package solver

import (
	"context"
	"errors"

	"segmentd/solver/constraint"
	"segmentd/solver/picture"
)

// job is one request on a picture, as it passes through the pipeline.
type job struct {
	cutting
	source *Prepared
	marks  *constraint.Marks
	labels *picture.Labels
	tree   *Hierarchy
}

func newJob(p *Prepared, sent Options) (*job, error) {
	o, marks, err := resolve(p.picture.Width, p.picture.Height, sent)
	return &job{cutting: cutting{options: o}, source: p, marks: marks}, err
}

type cutting struct{ options Options }

func (j *job) seedGroups(context.Context) error { return nil }
func (j *job) buildGraph(context.Context) error { return errors.New("no method is registered") }
func (j *job) embed(context.Context) error      { return nil }
func (j *job) round(context.Context) error      { return nil }
func (j *job) paint(context.Context) error      { return nil }
func (j *job) result(Seconds) *Result           { return &Result{Labels: j.labels, Hierarchy: j.tree} }

func choices(name string) []string {
	return map[string][]string{
		"method": {"ccncut-irrq", "ccncut-soc", "fastge", "ncut"}, "graph": {"pixels", "regions"},
		"affinity": {"contour", "gpb", "intensity"}, "rounding": {"kmeans", "merge"}, "init": {"gmm", "le"},
	}[name]
}
