package enforce

import (
	"context"
	"math/rand/v2"
	"slices"

	"segmentd/solver/graph"
)

// colouring gives each class one of k colours, so that few cannot-links join equal ones.
type colouring struct {
	k int
	// The first fixed classes are groups, whose colour is their number.
	fixed          int32
	colour, wanted []int32
	edges          [][2]int32
	incident       [][]int32
	// clashes lists the edges with equal ends, and slot holds each one's place in that list.
	clashes, slot []int32
}

func newColouring(classes classList, links graph.Links, part []int32, k int) *colouring {
	c := &colouring{k: k, fixed: int32(len(links.Groups)), incident: make([][]int32, len(classes.members))}
	votes := make([]int, k)
	for class, nodes := range classes.members {
		clear(votes)
		for _, node := range nodes {
			votes[part[node]]++
		}
		if class >= len(links.Groups) {
			class = slices.Index(votes, slices.Max(votes))
		}
		c.wanted = append(c.wanted, int32(class))
	}
	c.colour = slices.Clone(c.wanted)
	seen := map[[2]int32]bool{}
	for _, pair := range links.Cannot {
		a, b := classes.of[pair[0]], classes.of[pair[1]]
		if edge := [2]int32{min(a, b), max(a, b)}; !seen[edge] {
			e := int32(len(c.edges))
			seen[edge], c.edges = true, append(c.edges, edge)
			c.incident[a], c.incident[b] = append(c.incident[a], e), append(c.incident[b], e)
		}
	}
	return c
}

func (c *colouring) across(edge, class int32) int32 {
	return c.edges[edge][0] + c.edges[edge][1] - class
}

func (c *colouring) solve(ctx context.Context) error {
	if c.k == 1 {
		return nil
	}
	if c.k == 2 {
		c.alternate()
	}
	c.slot = make([]int32, len(c.edges))
	for e, ends := range c.edges {
		if c.colour[ends[0]] == c.colour[ends[1]] {
			c.addClash(int32(e))
		}
	}
	if err := c.search(ctx); err != nil {
		return err
	}
	c.restore()
	return nil
}

// alternate colours each component by parity, which is exact for two colours,
// the way round that its group needs or else most of its classes want.
func (c *colouring) alternate() {
	done := make([]bool, len(c.colour))
	for root := range int32(len(c.colour)) {
		if done[root] {
			continue
		}
		done[root] = true
		component, changed, pinned := []int32{root}, 0, root < c.fixed
		for i := 0; i < len(component); i++ {
			class := component[i]
			if c.colour[class] != c.wanted[class] {
				changed++
			}
			for _, e := range c.incident[class] {
				if next := c.across(e, class); !done[next] && next >= c.fixed {
					done[next], c.colour[next], component = true, 1-c.colour[class], append(component, next)
				}
			}
		}
		for i := 0; !pinned && 2*changed > len(component) && i < len(component); i++ {
			c.colour[component[i]] ^= 1
		}
	}
}

// search is a focused random walk, as in WalkSAT (Selman, Kautz and Cohen 1994): it recolours one end of a
// clashing edge, mostly in the best way. It ends on the colouring with the fewest clashes that it met.
func (c *colouring) search(ctx context.Context) error {
	const noise, checkEvery = 0.1, 1024
	// The budget counts edges and colours looked at. At its largest it lasts a few tenths of a second.
	budget := min(100_000+1000*len(c.edges)*len(c.edges), 10_000_000+100*len(c.edges))
	random := rand.New(rand.NewPCG(0, 0))
	counts := make([]int, c.k)
	fewest := len(c.clashes)
	var undo [][2]int32
	for step, work := 0, 0; len(c.clashes) > 0 && work < budget; step++ {
		if step%checkEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		// The higher end is never a group, as two groups never clash.
		ends := c.edges[c.clashes[random.IntN(len(c.clashes))]]
		class := ends[random.IntN(2)]
		if class < c.fixed {
			class = ends[1]
		}
		colour := (c.colour[class] + 1 + random.Int32N(int32(c.k-1))) % int32(c.k)
		work += 2*len(c.incident[class]) + c.k
		if c.countNeighbours(counts, class); random.Float64() >= noise {
			if colour = leastFrom(counts, colour); counts[colour] > counts[c.colour[class]] || colour == c.colour[class] {
				continue
			}
		}
		undo = append(undo, [2]int32{class, c.colour[class]})
		if c.recolour(class, colour); len(c.clashes) < fewest {
			fewest, undo = len(c.clashes), undo[:0]
		}
	}
	for _, move := range slices.Backward(undo) {
		c.recolour(move[0], move[1])
	}
	return nil
}

// leastFrom is the place of the lowest count, looking round from first.
func leastFrom(counts []int, first int32) int32 {
	least := first
	for step := range int32(len(counts)) {
		if i := (first + step) % int32(len(counts)); counts[i] < counts[least] {
			least = i
		}
	}
	return least
}

func (c *colouring) countNeighbours(counts []int, class int32) {
	clear(counts)
	for _, e := range c.incident[class] {
		counts[c.colour[c.across(e, class)]]++
	}
}

func (c *colouring) recolour(class, colour int32) {
	for _, e := range c.incident[class] {
		switch c.colour[c.across(e, class)] {
		case c.colour[class]:
			last := c.clashes[len(c.clashes)-1]
			c.clashes[c.slot[e]], c.slot[last] = last, c.slot[e]
			c.clashes = c.clashes[:len(c.clashes)-1]
		case colour:
			c.addClash(e)
		}
	}
	c.colour[class] = colour
}

func (c *colouring) addClash(edge int32) {
	c.slot[edge], c.clashes = int32(len(c.clashes)), append(c.clashes, edge)
}

// restore takes back each change that the search made and no longer needs.
func (c *colouring) restore() {
	counts := make([]int, c.k)
	for class, wanted := range c.wanted {
		if colour := c.colour[class]; colour != wanted {
			if c.countNeighbours(counts, int32(class)); counts[wanted] <= counts[colour] {
				c.recolour(int32(class), wanted)
			}
		}
	}
}
