package solver

import (
	"cmp"
	"context"
	"slices"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/disjoint"
	"segmentd/solver/region"
	"segmentd/solver/rounding/enforce"
	"segmentd/solver/rounding/merge"
)

func (c *cutting) sizeForMerging() int {
	if c.assignsGroups() {
		return len(c.links.Groups)
	}
	return max(merge.GuideSize, len(c.links.Groups))
}

func (c *cutting) roundByMerging(ctx context.Context) (err error) {
	p := merge.Problem{Graph: c.graph, Regions: c.regions, Rows: c.embedded.Rows, Links: c.links}
	if c.assignsGroups() {
		if p.Parts, err = c.assignGroups(ctx); err != nil {
			return err
		}
		p.Links = c.withHeadStart(p.Parts)
	}
	if c.tree, err = merge.Build(ctx, p); err != nil {
		return err
	}
	if c.options.K == 0 {
		c.options.K = Count(min(c.tree.Auto, MaxK))
	}
	if k := int(c.options.K); k < c.tree.Min || c.tree.Max > MaxK {
		p.Links = c.links
		if c.tree, err = mergeWithin(ctx, p, k, c.speck); err != nil {
			return err
		}
	}
	c.part, err = c.tree.Cut(int(c.options.K))
	return err
}

// withHeadStart adds a must-link between unmarked neighbours of one leaf and one part, which spares each refinement
// the merges that marks do not change. It takes the faintest borders first, and stops before it costs the hierarchy a level.
func (c *cutting) withHeadStart(part []int32) graph.Links {
	if c.leaves == nil || c.regions == nil {
		return c.links
	}
	links, marked := c.links, make([]bool, len(part))
	for _, node := range namedBy(links) {
		marked[node] = true
	}
	var inner []*region.Border
	for i := range c.regions.Borders {
		if b := &c.regions.Borders[i]; c.leaves[b.A] == c.leaves[b.B] && part[b.A] == part[b.B] && !marked[b.A] && !marked[b.B] {
			inner = append(inner, b)
		}
	}
	slices.SortFunc(inner, func(a, b *region.Border) int { return cmp.Compare(a.MeanStrength(), b.MeanStrength()) })
	_, count := links.Sets(len(part))
	links.Must = slices.Clone(links.Must)
	joined := disjoint.New(len(part))
	for _, border := range inner {
		if a, b := joined.Find(border.A), joined.Find(border.B); a != b && count > MaxK {
			joined.Join(a, b)
			links.Must, count = append(links.Must, [2]int32{a, b}), count-1
		}
	}
	return links
}

// mergeWithin reaches k segments where cannot-links bring greedy merging to a halt before that. It merges
// without them, enforces them on that level, and merges again within its parts, under the links that then hold.
func mergeWithin(ctx context.Context, p merge.Problem, k, speck int) (*merge.Tree, error) {
	links := p.Links
	p.Links.Cannot = nil
	tree, err := merge.Build(ctx, p)
	if err != nil {
		return nil, err
	}
	if p.Parts, err = tree.Cut(k); err != nil {
		return nil, err
	}
	putGroupsFirst(p.Parts, k, links)
	if err := enforce.Links(ctx, p.Graph, links, p.Parts, k, speck); err != nil {
		return nil, err
	}
	p.Links.Cannot = slices.DeleteFunc(slices.Clone(links.Cannot), func(pair [2]int32) bool { return p.Parts[pair[0]] == p.Parts[pair[1]] })
	return merge.Build(ctx, p)
}

// putGroupsFirst renumbers k parts that keep the groups apart, so that group i is in part i.
func putGroupsFirst(part []int32, k int, links graph.Links) {
	renamed := slices.Repeat([]int32{-1}, k)
	for group, nodes := range links.Groups {
		renamed[part[nodes[0]]] = int32(group)
	}
	next := int32(len(links.Groups))
	for node, old := range part {
		if renamed[old] < 0 {
			renamed[old] = next
			next++
		}
		part[node] = renamed[old]
	}
}
