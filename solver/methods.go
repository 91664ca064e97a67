package solver

import (
	"context"

	"segmentd/solver/embedding"
	"segmentd/solver/embedding/ncut"
)

// method is a value of Options.Method.
type method struct {
	embed func(context.Context, Options, embedding.Problem) (embedding.Result, error)
	// sigma is the default σ of the intensity graph, as a multiple of the edges' mean squared difference.
	sigma float64
	// ccncut methods take a start, and report J1.
	ccncut bool
}

var methods = map[string]method{
	"ncut":        {embed: embedNCut, sigma: 2},
	"fastge":      {embed: embedNCut, sigma: 2},
	"ccncut-soc":  {embed: embedNCut, sigma: 2, ccncut: true},
	"ccncut-irrq": {embed: embedNCut, sigma: 2, ccncut: true},
}

func embedNCut(ctx context.Context, _ Options, p embedding.Problem) (embedding.Result, error) {
	return ncut.Embed(ctx, p)
}
