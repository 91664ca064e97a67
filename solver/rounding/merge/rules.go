package merge

import (
	"slices"

	"segmentd/solver/numeric/disjoint"
)

// rules say which clusters may not merge.
type rules struct {
	// groups holds 1 + the group of each cluster, or 0. It and parts may be nil.
	groups, parts []int32
	cannot        []pair
	// foes lists, during a round, the clusters that each is cannot-linked to.
	foes map[int32][]int32
}

func newRules(p Problem) rules {
	r := rules{parts: slices.Clone(p.Parts), cannot: slices.Clone(p.Links.Cannot)}
	if len(p.Links.Groups) > 0 {
		r.groups = make([]int32, p.Graph.Nodes())
	}
	for g, nodes := range p.Links.Groups {
		for _, node := range nodes {
			r.groups[node] = int32(g + 1)
		}
	}
	return r
}

func mustLinked(p Problem) disjoint.Sets {
	sets := disjoint.New(p.Graph.Nodes())
	for _, nodes := range p.Links.Groups {
		for _, node := range nodes {
			sets.Join(sets.Find(nodes[0]), sets.Find(node))
		}
	}
	for _, link := range p.Links.Must {
		sets.Join(sets.Find(link[0]), sets.Find(link[1]))
	}
	return sets
}

// allowed returns the test for pairs between rounds.
func (r *rules) allowed() func(pair) bool {
	forbidden := make(map[pair]bool, len(r.cannot))
	for _, p := range r.cannot {
		forbidden[p] = true
	}
	return func(p pair) bool {
		return !r.rivals(p[0], p[1]) && (r.parts == nil || r.parts[p[0]] == r.parts[p[1]]) && !forbidden[p]
	}
}

func (r *rules) rivals(a, b int32) bool {
	return r.groups != nil && r.groups[a] > 0 && r.groups[b] > 0
}

func (r *rules) beginRound() {
	r.foes = map[int32][]int32{}
	for _, p := range r.cannot {
		r.foes[p[0]] = append(r.foes[p[0]], p[1])
		r.foes[p[1]] = append(r.foes[p[1]], p[0])
	}
}

// stillAllow tests a cluster that has not merged in this round against a set that may have grown.
func (r *rules) stillAllow(sets disjoint.Sets, single, root int32) bool {
	return !r.rivals(single, root) && !slices.ContainsFunc(r.foes[single], func(foe int32) bool { return sets.Find(foe) == root })
}

func (r *rules) merged(union, a, b int32) {
	if r.groups != nil {
		r.groups[union] = max(r.groups[a], r.groups[b])
	}
}

func (r *rules) contract(clusters []int32, count int) {
	larger := func(kept, other *int32) { *kept = max(*kept, *other) }
	if r.groups != nil {
		r.groups = gather(r.groups, clusters, larger)
	}
	if r.parts != nil {
		r.parts = gather(r.parts, clusters, larger)
	}
	if len(r.cannot) > 0 {
		r.cannot, _ = renamePairs(r.cannot, clusters, count)
	}
}
