package main

import (
	"context"

	"segmentd/solver/embedding"
	"segmentd/solver/embedding/ccncut"
	"segmentd/solver/embedding/fastge"
	"segmentd/solver/embedding/gmm"
	"segmentd/solver/embedding/ncut"
	"segmentd/solver/rounding/merge"
)

// method is an embedding that the merge model may be given.
type method struct {
	name        string
	fromColours bool
	embed       func(context.Context, embedding.Problem) (embedding.Result, error)
}

func soc(ctx context.Context, p embedding.Problem) (embedding.Result, error) {
	return ccncut.SOC(ctx, p, ccncut.SOCSettings{})
}

func irrq(ctx context.Context, p embedding.Problem) (embedding.Result, error) {
	return ccncut.IRRQ(ctx, p, ccncut.IRRQSettings{})
}

var methods = []method{
	{"none", false, func(context.Context, embedding.Problem) (embedding.Result, error) { return embedding.Result{}, nil }},
	{"ncut", false, ncut.Embed},
	{"fastge", false, func(ctx context.Context, p embedding.Problem) (embedding.Result, error) {
		return fastge.Embed(ctx, p, fastge.Settings{})
	}},
	{"ccncut-soc, le", false, soc},
	{"ccncut-soc, gmm", true, soc},
	{"ccncut-irrq, le", false, irrq},
	{"ccncut-irrq, gmm", true, irrq},
}

// taught is what the merge model is fitted on: most often the default, and not IRRQ, which is slow and much like SOC.
var taught = []method{methods[4], methods[0], methods[1], methods[4], methods[2], methods[4], methods[3]}

// embedded returns the scene's problem with the method's embedding.
func (s *scene) embedded(ctx context.Context, m method) (p merge.Problem, err error) {
	p = s.problem
	problem := embedding.Problem{Graph: p.Graph, K: merge.GuideSize}
	if m.fromColours {
		var colours [][3]float32
		var areas []float32
		for _, n := range p.Regions.Nodes {
			colours, areas = append(colours, n.Mean()), append(areas, float32(n.Area))
		}
		if problem.Start, err = gmm.Embed(ctx, colours, areas, 0); err != nil {
			return p, err
		}
	}
	result, err := m.embed(ctx, problem)
	p.Rows = result.Rows
	return p, err
}
