package solver

import (
	"context"
	"slices"

	"segmentd/solver/embedding"
	"segmentd/solver/graph"
	"segmentd/solver/region"
	"segmentd/solver/rounding/merge"
)

// cutting is the half of the work that knows nothing of pictures: from a graph to its parts.
type cutting struct {
	options Options
	graph   *graph.Graph
	links   graph.Links
	// areas holds each node's size, or is nil where all are equal.
	areas []float32
	// regions describes the nodes to the fitted model of merging, where the affinity is contour.
	regions *region.Graph
	// leaves, if known, is each region's finest segment when there are no constraints.
	leaves []int32
	// speck is the fewest nodes that count as a region round a mark.
	speck int
	ties  []graph.Edge
	start *embedding.Rows
	// trimmed has k-means see only k-1 columns. They span k clusters, so a further one can only split a cluster.
	// Pictures keep it, as the papers do.
	trimmed bool

	embedded embedding.Result
	// part puts each node in one of options.K parts.
	part []int32
	// tree is nil unless the rounding makes a hierarchy.
	tree *merge.Tree
}

func (c *cutting) embed(ctx context.Context) (err error) {
	c.embedded, err = methods[c.options.Method].embed(ctx, c.options, embedding.Problem{
		Graph: c.graph, K: roundings[c.options.Rounding].size(c), Links: c.links, Ties: c.ties, Start: c.start, Seed: c.options.Seed,
		Progress: func(fraction float64) { c.options.report(StageEmbedding, fraction) },
	})
	return err
}

func (c *cutting) round(ctx context.Context) error {
	return roundings[c.options.Rounding].round(c, ctx)
}

func (c *cutting) account() Solve {
	e := c.embedded
	s := Solve{
		Nodes: c.graph.Nodes(), Costs: c.graph.Costs(c.part, int(c.options.K)),
		Eigenvalues: append([]float64{}, e.Eigenvalues...),
		Iterations:  e.Iterations, Residual: e.Residual, Residuals: e.Residuals, Converged: e.Converged, J1: e.J1,
	}
	if methods[c.options.Method].ccncut {
		s.NormalizedJ1, s.Orthogonality = &e.NormalizedJ1, &e.Orthogonality
	}
	return s
}

// fits reports whether so many nodes can form k parts under the links.
func fits(k, nodes int, links graph.Links) bool {
	unlinked := nodes - 2*len(links.Must)
	for _, group := range links.Groups {
		unlinked -= len(group)
	}
	if unlinked >= k {
		return true
	}
	links.Groups = slices.DeleteFunc(slices.Clone(links.Groups), isEmpty)
	_, sets := links.Sets(nodes)
	return sets >= k
}

func isEmpty(group []int32) bool { return len(group) == 0 }

// speckAmong is the speck of a graph whose nodes are not regions themselves.
func speckAmong(nodes int) int { return min(64, 1+nodes/100) }

// namedBy lists the nodes of all groups and pairs.
func namedBy(links graph.Links) []int32 {
	nodes := slices.Concat(links.Groups...)
	for _, pair := range slices.Concat(links.Must, links.Cannot) {
		nodes = append(nodes, pair[:]...)
	}
	return nodes
}
