package solver

import (
	"context"
	"slices"

	"segmentd/solver/constraint"
)

// mostScouted bounds a borrowed k that also sizes the embedding, so that its memory is known beforehand.
const mostScouted = 14

// scout is the default request on the same picture and marks. It settles what the job's own options cannot.
func (j *job) scout() (*job, error) {
	return newJob(j.source, Options{K: j.options.K, Seed: j.options.Seed, Constraints: j.options.Constraints})
}

// chooseK takes an automatic k from the default request, for a rounding that needs to be told one,
// and on pixels, where the weights alone would make a segment of every speck along an edge.
func (j *job) chooseK(ctx context.Context) error {
	choosesK := roundings[j.options.Rounding].choosesK
	if j.options.K > 0 || choosesK && j.options.Graph == "regions" {
		return nil
	}
	scout, err := j.scout()
	if err != nil {
		return err
	}
	for _, run := range []func(context.Context) error{scout.buildGraph, scout.embed, scout.round} {
		if err := run(ctx); err != nil {
			return err
		}
	}
	if j.options.K = scout.options.K; !choosesK {
		j.options.K = min(j.options.K, Count(max(mostScouted, scout.tree.Min)))
	}
	return nil
}

// seedPixels marks, for a graph of pixels, the groups that have no marks: a box's object,
// or the rest round a lone object. It takes the seeds that they get on regions.
func (j *job) seedPixels(ctx context.Context) error {
	unmarked := j.marks.Unmarked()
	if j.options.Graph == "regions" || len(unmarked) == 0 {
		return nil
	}
	scout, err := j.scout()
	if err != nil {
		return err
	}
	scout.options.Method = "ncut"
	for _, run := range []func(context.Context) error{scout.buildGraph, scout.applyAppearance} {
		if err := run(ctx); err != nil {
			return err
		}
	}
	groupOf := slices.Repeat([]int32{-1}, scout.nodes.Nodes())
	for _, group := range unmarked {
		for _, node := range scout.links.Groups[group] {
			groupOf[node] = int32(group)
		}
	}
	var seeds []constraint.Run
	regions, _ := scout.nodes.(regionNodes)
	for y := range regions.Height {
		var left int32
		for _, run := range regions.Row(y) {
			if run.Region >= 0 && groupOf[run.Region] >= 0 {
				seeds = append(seeds, constraint.Run{Y: int32(y), Left: left, Right: run.End, Group: groupOf[run.Region]})
			}
			left = run.End
		}
	}
	return j.marks.Add(seeds)
}
