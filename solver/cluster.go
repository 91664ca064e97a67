package solver

import (
	"context"
	"math"
	"slices"

	"segmentd/solver/embedding"
	"segmentd/solver/graph"
)

// Clustering is a partition of a graph's nodes.
type Clustering struct {
	// Labels holds a label from 1 to Params.K for each node. Group i has label i+1.
	Labels []uint16
	Params Options
	Solve
	// Violations lists each cannot-link whose two nodes got the same label.
	Violations [][2]int32
	Embedding  *embedding.Rows
	Seconds    Seconds
}

// Cluster partitions any graph under the links, by the same methods and roundings as Segment.
// Rounding defaults to kmeans. The options about pictures have no effect, and Init must not be gmm.
// It returns an *InputError if the links or the options are at fault.
func Cluster(ctx context.Context, g *graph.Graph, links graph.Links, o Options) (*Clustering, error) {
	if err := checkGraph(g); err != nil {
		return nil, err
	}
	if err := checkLinks(g.Nodes(), links); err != nil {
		return nil, err
	}
	o, err := resolveForGraph(g.Nodes(), links, o)
	if err != nil {
		return nil, err
	}
	c := &cutting{options: o, graph: inRange(g), links: links, speck: speckAmong(g.Nodes()), trimmed: true}
	seconds, err := follow(ctx, []step[*cutting]{{StageEmbedding, (*cutting).embed}, {StageRounding, (*cutting).round}}, c, o)
	if err != nil {
		return nil, err
	}
	c.graph = g // The costs are in the caller's units.
	k, groups := int(c.options.K), make([]uint16, len(links.Groups))
	for i := range groups {
		groups[i] = uint16(i + 1)
	}
	putGroupsFirst(c.part, k, links)
	return &Clustering{
		Labels: labelsOf(c.part, k, groups), Params: c.options, Solve: c.account(), Embedding: c.embedded.Rows, Seconds: seconds,
		Violations: slices.DeleteFunc(slices.Clone(links.Cannot), func(pair [2]int32) bool { return c.part[pair[0]] != c.part[pair[1]] }),
	}, nil
}

// inRange scales a graph whose weights are all tiny, or in part huge, so that the heaviest is 1.
// The methods add, square and invert weights in float32.
func inRange(g *graph.Graph) *graph.Graph {
	const safe = 1e12
	if len(g.Weight) == 0 {
		return g
	}
	heaviest := slices.Max(g.Weight)
	if heaviest >= 1/safe && heaviest <= safe {
		return g
	}
	return g.Reweighted(func(_ int, w float32) float32 { return max(w/heaviest, math.SmallestNonzeroFloat32) })
}

func resolveForGraph(nodes int, links graph.Links, o Options) (Options, error) {
	// A graph's nodes are as plain as pixels are.
	o.Graph = "pixels"
	if err := o.fill(); err != nil {
		return o, err
	}
	if err := o.choose(!links.Empty(), "le"); err != nil {
		return o, err
	}
	o.Graph, o.Affinity, o.Downsample, o.Sigma = "", "", 0, 0
	groups := len(links.Groups)
	if o.K == 0 && groups > 1 {
		o.K = Count(min(groups, MaxK))
	}
	switch k := int(o.K); {
	case !o.Constraints.Empty():
		return o, refuse("constraints", "those in the options are for a picture's pixels; give a graph's as links")
	case o.Init == "gmm":
		return o, refuse("init", "gmm needs a picture's colours; use le")
	case k == 0 && !roundings[o.Rounding].choosesK:
		return o, refuse("k", "%s cannot choose k on a graph; give k, or use rounding=merge", o.Rounding)
	case k > 0 && k < groups:
		return o, refuse("k", "there are %d groups, more than k=%d", groups, k)
	case !fits(k, nodes, links):
		return o, refuse("k", "%d clusters do not fit in %d nodes under these links", k, nodes)
	}
	return o, nil
}

func checkGraph(g *graph.Graph) error {
	if g.Nodes() < 1 {
		return refuse("graph", "it has no nodes")
	}
	if e := slices.IndexFunc(g.Weight, func(w float32) bool { return !(w > 0 && w <= math.MaxFloat32) }); e >= 0 {
		return refuse("graph", "an edge of node %d weighs %v; weights must be positive and finite", g.Adj[e], g.Weight[e])
	}
	return nil
}

func checkLinks(nodes int, links graph.Links) error {
	grouped, named := slices.Concat(links.Groups...), namedBy(links)
	if i := slices.IndexFunc(named, func(node int32) bool { return node < 0 || int(node) >= nodes }); i >= 0 {
		return refuse("links", "there is no node %d in a graph of %d nodes", named[i], nodes)
	}
	if slices.ContainsFunc(links.Groups, isEmpty) {
		return refuse("links", "group %d is empty", slices.IndexFunc(links.Groups, isEmpty))
	}
	slices.Sort(grouped)
	for i := 1; i < len(grouped); i++ {
		if grouped[i] == grouped[i-1] {
			return refuse("links", "node %d stands in the groups twice", grouped[i])
		}
	}
	set, _ := links.Sets(nodes)
	groupOf := map[int32]int{}
	for group, members := range links.Groups {
		if other, joined := groupOf[set[members[0]]]; joined {
			return refuse("links", "must-links join groups %d and %d", other, group)
		}
		groupOf[set[members[0]]] = group
	}
	for _, pair := range links.Cannot {
		if set[pair[0]] == set[pair[1]] {
			return refuse("links", "nodes %d and %d are cannot-linked, but must-links or a group join them", pair[0], pair[1])
		}
	}
	return nil
}
