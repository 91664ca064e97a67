package solver

import (
	"context"

	"segmentd/solver/embedding"
	"segmentd/solver/embedding/ccncut"
	"segmentd/solver/embedding/fastge"
	"segmentd/solver/embedding/ncut"
)

// fullSizeSigma is the default σ of the intensity graph, as a multiple of the edges' mean squared difference.
const fullSizeSigma = 2

// method is a value of Options.Method.
type method struct {
	embed func(context.Context, Options, embedding.Problem) (embedding.Result, error)
	// sigma, if set, replaces fullSizeSigma on downsampled pixels. It was chosen on BSDS500 train, at downsample=4.
	sigma float64
	// ccncut methods take a start, and report J1. One that keepsStart has its dimensions, whatever k is.
	ccncut, keepsStart bool
	// A contrastive method finds the k-1 vectors that part the groups, in float64 if there are constraints.
	contrastive bool
	footprint   footprint
}

var methods = map[string]method{
	"ncut": {
		embed: embedNCut, sigma: 0.25,
		footprint: footprint{node: 80, nodeColumn: 27, arc: 12, nodeGarbage: 100, squareGarbage: 9500},
	},
	"fastge": {
		embed: embedFastGE, contrastive: true,
		footprint: footprint{node: 70, nodeColumn: 27, arc: 12, nodeGarbage: 100, squareGarbage: 5000},
	},
	"ccncut-soc": {
		embed: embedSOC, sigma: 0.7, ccncut: true, keepsStart: true,
		footprint: footprint{node: 180, nodeColumn: 33, arc: 20, arcColumn: 4, nodeGarbage: 650, squareGarbage: 30_000},
	},
	"ccncut-irrq": {
		embed: embedIRRQ, sigma: 0.7, ccncut: true,
		footprint: footprint{node: 120, nodeColumn: 46, arc: 34, nodeGarbage: 3400, squareGarbage: 30_000},
	},
}

func embedNCut(ctx context.Context, _ Options, p embedding.Problem) (embedding.Result, error) {
	return ncut.Embed(ctx, p)
}

func embedFastGE(ctx context.Context, o Options, p embedding.Problem) (embedding.Result, error) {
	return fastge.Embed(ctx, p, fastge.Settings{Mu: o.Mu})
}

func embedSOC(ctx context.Context, o Options, p embedding.Problem) (embedding.Result, error) {
	return ccncut.SOC(ctx, p, o.socSettings())
}

func (o *Options) socSettings() ccncut.SOCSettings {
	return ccncut.SOCSettings{Lambda: o.SOCLambda, R1: o.SOCR1, R2: o.SOCR2, Outer: o.SOCOuter, Inner: o.SOCInner, Stage2: o.SOCStage2}
}

func embedIRRQ(ctx context.Context, o Options, p embedding.Problem) (embedding.Result, error) {
	return ccncut.IRRQ(ctx, p, ccncut.IRRQSettings{Kappa: o.IRRQKappa, Iterations: o.IRRQIterations})
}
