package solver

import (
	"context"
	"slices"
	"strconv"

	"segmentd/solver/appearance"
	"segmentd/solver/graph"
)

// tieStrength is the weight of all ties against that of the graph. On tasks generated from held-out
// BSDS500 training photos, anything from 0.03 to 1 does about as well.
const tieStrength = 0.1

// mostJudged bounds regions × labels for the appearance model. Only marks so dense that they leave
// nothing to judge split the superpixels that far.
const mostJudged = 1 << 20

// applyAppearance ties FAST-GE's regions to the groups that they look like, and seeds each group without marks.
func (j *job) applyAppearance(ctx context.Context) error {
	n, onRegions := j.nodes.(regionNodes)
	groups, tied := j.links.Groups, j.assignsGroups()
	if !onRegions || (!tied && !slices.ContainsFunc(groups, isEmpty)) {
		return nil
	}
	var beliefs appearance.Beliefs
	if n.Count*len(groups) <= mostJudged {
		view, err := j.source.view(ctx, j.options.Downsample, n)
		if err != nil {
			return err
		}
		j.leaves = view.Leaves()
		if beliefs, err = appearance.Fitted().Believe(ctx, view, appearance.Question{Groups: groups, Box: j.marks.Box}); err != nil {
			return err
		}
	}
	// Seeds hold at every level, so they are few where ties do their work or further segments are wanted.
	beliefs.Seed(n.Count, j.links, !tied && int(j.options.K) == len(groups))
	if tied {
		j.ties = beliefs.Ties(j.areas, float32(tieStrength*graph.Total(j.graph.Weight)))
	}
	return nil
}

// view describes the regions n, which are the superpixels or were split from them.
func (p *Prepared) view(ctx context.Context, downsample int, n regionNodes) (*appearance.View, error) {
	whole, err := p.superpixels(ctx, downsample)
	if err != nil {
		return nil, err
	}
	view, err := remember(p, "appearance", strconv.Itoa(downsample), func() (*appearance.View, error) {
		return appearance.Study(ctx, whole.cues, whole.Map, whole.described)
	})
	if err != nil || n.Map == whole.Map {
		return view, err
	}
	return view.Split(ctx, n.Map, n.described)
}
