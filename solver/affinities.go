package solver

import (
	"cmp"
	"context"
	"math"
	"strconv"

	"segmentd/solver/affinity/contour"
	"segmentd/solver/affinity/gpb"
	"segmentd/solver/affinity/intensity"
	"segmentd/solver/graph"
	"segmentd/solver/picture"
	"segmentd/solver/region"
)

// affinity is a value of Options.Affinity.
type affinity struct {
	// pixels joins the visible pixels of the picture, which is already downsampled.
	pixels  func(*job, context.Context, *picture.Picture) (*graph.Graph, error)
	regions func(*job, context.Context, regionNodes) (*graph.Graph, error)
	// cued says that on pixels, too, it needs the contour network.
	cued bool
	// detector is what it needs besides, for each pixel that it looks at.
	detector need
	// arcs, if set, is how many neighbours a pixel has, in place of four.
	arcs func(Options) int
}

var affinities = map[string]affinity{
	"contour":   {pixels: (*job).contourOnPixels, regions: (*job).contourOnRegions, cued: true},
	"intensity": {pixels: (*job).intensityOnPixels, regions: (*job).intensityOnRegions},
	"gpb":       {pixels: (*job).gpbOnPixels, regions: (*job).gpbOnRegions, detector: need{held: 440, garbage: 2000}, arcs: gpbArcs},
}

// Costly tells whether resolved options solve on pixels, or run a detector of their own over them.
// Either takes many times as long for each pixel as the default request.
func Costly(resolved Options) bool {
	return resolved.Graph == "pixels" || affinities[resolved.Affinity].detector.held > 0
}

func (j *job) contourOnPixels(ctx context.Context, small *picture.Picture) (*graph.Graph, error) {
	cues, err := j.source.cues(ctx, 1)
	if err != nil {
		return nil, err
	}
	return contour.PixelGraph(cues, small, j.options.Downsample), nil
}

func (j *job) contourOnRegions(_ context.Context, n regionNodes) (*graph.Graph, error) {
	j.regions = n.described
	return contour.RegionGraph(n.described), nil
}

func (j *job) intensityScale() intensity.Scale {
	scale := intensity.Scale{Sigma: j.options.Sigma, OfMean: fullSizeSigma}
	if j.options.Graph == "pixels" && j.options.Downsample > 1 {
		scale.OfMean = cmp.Or(methods[j.options.Method].sigma, fullSizeSigma)
	}
	return scale
}

func (j *job) intensityOnPixels(_ context.Context, small *picture.Picture) (g *graph.Graph, _ error) {
	g, j.options.Sigma = intensity.Pixels(small, j.intensityScale())
	return g, nil
}

func (j *job) intensityOnRegions(_ context.Context, n regionNodes) (g *graph.Graph, _ error) {
	borders := make([]intensity.Border, len(n.described.Borders))
	for e, b := range n.described.Borders {
		borders[e] = intensity.Border{A: b.A, B: b.B, Length: b.Length}
	}
	g, j.options.Sigma = intensity.Regions(n.colours(), borders, j.intensityScale())
	return g, nil
}

// boundaries returns gPb on small, which is the picture reduced by factor.
func (p *Prepared) boundaries(ctx context.Context, small *picture.Picture, factor int) (*gpb.Boundaries, error) {
	return remember(p, "gpb", strconv.Itoa(factor), func() (*gpb.Boundaries, error) { return gpb.Detect(ctx, small) })
}

func gpbArcs(o Options) int { return gpb.Neighbours(o.Radius) }

func (j *job) gpbOnPixels(ctx context.Context, small *picture.Picture) (*graph.Graph, error) {
	boundaries, err := j.source.boundaries(ctx, small, j.options.Downsample)
	if err != nil {
		return nil, err
	}
	return boundaries.Graph(ctx, j.options.Radius, j.options.Rho)
}

// gpbOnRegions takes the border itself for the contour that intervenes between two regions.
func (j *job) gpbOnRegions(ctx context.Context, n regionNodes) (*graph.Graph, error) {
	const floor = 1e-6
	boundaries, err := j.source.boundaries(ctx, n.cues.Picture, n.cues.Factor)
	if err != nil {
		return nil, err
	}
	cues := *n.cues
	cues.Strength = boundaries.Strength
	var edges []graph.Edge
	for _, b := range region.Describe(n.Map, &cues).Borders {
		weight := b.Length * float32(math.Exp(-float64(b.MeanStrength())/j.options.Rho)+floor)
		edges = append(edges, graph.Edge{A: b.A, B: b.B, Weight: weight})
	}
	return graph.FromEdges(n.Count, edges), nil
}
