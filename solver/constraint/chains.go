package constraint

import (
	"slices"
	"strings"
)

// chains is the graph of must-links. Its first vertices are the groups; the rest are points in no group.
type chains struct {
	marks    *Marks
	vertexOf map[Point]int32
	points   []Point
	links    [][]link
	// class is each vertex's component, and reached the link by which a search first came to it.
	class   []int32
	reached []link
}

// link is a must-link as seen from pair[0]; other is the vertex at pair[1].
type link struct {
	other int32
	pair  Pair
}

// chainPairs finds the classes, and refuses must-links that join what has to stay apart.
func (m *Marks) chainPairs() error {
	c := &chains{marks: m, vertexOf: map[Point]int32{}, links: make([][]link, len(m.Labels))}
	for _, pair := range m.Must {
		a, b := c.vertex(pair[0]), c.vertex(pair[1])
		c.links[a] = append(c.links[a], link{b, pair})
		c.links[b] = append(c.links[b], link{a, Pair{pair[1], pair[0]}})
	}
	for _, pair := range m.Cannot {
		c.vertex(pair[0])
		c.vertex(pair[1])
	}
	m.Classes = c.classify()
	for group, label := range m.Labels {
		if first := c.class[group]; int(first) != group {
			return refuse("must-links join the groups with labels %d and %d, through %s; drop one of these links",
				m.Labels[first], label, c.path(first, int32(group)))
		}
	}
	for _, pair := range m.Cannot {
		if err := c.checkApart(pair); err != nil {
			return err
		}
	}
	m.Ends = nil
	for i, p := range c.points {
		m.Ends = append(m.Ends, runAt(p, c.class[len(m.Labels)+i]))
	}
	slices.SortFunc(m.Ends, compareRuns)
	return nil
}

func (c *chains) vertex(p Point) int32 {
	if group := groupAt(c.marks.Runs, p); group >= 0 {
		return group
	}
	v, known := c.vertexOf[p]
	if !known {
		v = int32(len(c.links))
		c.vertexOf[p] = v
		c.points, c.links = append(c.points, p), append(c.links, nil)
	}
	return v
}

func (c *chains) classify() (classes int) {
	c.class = slices.Repeat([]int32{-1}, len(c.links))
	c.reached = make([]link, len(c.links))
	for v := range c.links {
		if c.class[v] < 0 {
			c.spread(int32(v), int32(classes))
			classes++
		}
	}
	return classes
}

// spread gives a class to all that is joined to start, nearest first.
func (c *chains) spread(start, class int32) {
	c.class[start] = class
	for queue := []int32{start}; len(queue) > 0; queue = queue[1:] {
		for _, l := range c.links[queue[0]] {
			if c.class[l.other] != class {
				c.class[l.other], c.reached[l.other] = class, link{queue[0], Pair{l.pair[1], l.pair[0]}}
				queue = append(queue, l.other)
			}
		}
	}
}

func (c *chains) checkApart(pair Pair) error {
	a, b := c.vertex(pair[0]), c.vertex(pair[1])
	switch {
	case c.class[a] != c.class[b]:
		return nil
	case pair[0] == pair[1]:
		return refuse("a cannot-link has the pixel %v at both ends; drop it", pair[0])
	case a == b:
		return refuse("%v and %v are cannot-linked, but both are in the group with label %d; drop the link or one of the marks",
			pair[0], pair[1], c.marks.Labels[a])
	}
	return refuse("%v and %v are cannot-linked, but must-links join them, through %s; drop one of these links",
		pair[0], pair[1], c.path(a, b))
}

// path lists a shortest chain of must-links between two vertices of one class. It spoils the classes.
func (c *chains) path(from, to int32) string {
	const shown = 12
	c.spread(to, -1)
	var steps []string
	for v := from; v != to; v = c.reached[v].other {
		steps = append(steps, c.reached[v].pair[0].String()+"-"+c.reached[v].pair[1].String())
	}
	if len(steps) > shown {
		steps = slices.Replace(steps, shown/2, len(steps)-shown/2, "...")
	}
	return strings.Join(steps, ", ")
}
