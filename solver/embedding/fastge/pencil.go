package fastge

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"segmentd/solver/embedding"
	"segmentd/solver/graph"
	"segmentd/solver/numeric/spectrum"
)

// emphasis multiplies the weight of every constraint, as in the authors' program.
const emphasis = 3

// pencil builds L_G and L_H. A constraint between i and j weighs pᵢⱼ = dᵢ dⱼ / (d_min d_max).
type pencil struct {
	embedding.Problem
	degrees         []float32
	least, greatest float64
	// group is the index of each grouped node's group.
	group map[int32]int
}

func newPencil(p embedding.Problem) pencil {
	b := pencil{Problem: p, degrees: p.Graph.Degrees(), least: 1, greatest: 1}
	if len(p.Graph.Weight) > 0 {
		least, greatest := float32(math.MaxFloat32), float32(0)
		for _, d := range b.degrees {
			if d > greatest {
				greatest = d
			}
			if d < least && d > 0 {
				least = d
			}
		}
		// Stiffer constraints than this would change nothing but the rounding errors.
		b.least, b.greatest = max(float64(least), 1e-12*float64(greatest)), float64(greatest)
	}
	if len(p.Links.Must)+len(p.Links.Cannot) > 0 {
		b.group = map[int32]int{}
		for n, nodes := range p.Links.Groups {
			for _, i := range nodes {
				b.group[i] = n
			}
		}
	}
	return b
}

func (b pencil) problem() spectrum.Problem {
	p := spectrum.Problem{
		Graph: b.attraction(), Mass: b.repulsion(), Count: b.K - 1, Double: !b.Links.Empty(),
		Tolerance: embedding.Tolerance, MaxIterations: embedding.MaxIterations, Seed: b.Seed,
	}
	if b.K > len(b.Links.Groups) {
		// Cannot-links alone find no segment without a mark. The demand graph d dᵀ/vol does, and on
		// vectors orthogonal to d its Laplacian is D.
		p.Mass.Diagonal = append(slices.Clone(b.degrees), make([]float32, len(b.Links.Groups))...)
		p.Guards = embedding.Guards(p.Count)
		return p
	}
	if len(p.Mass.Pairs) > 0 || b.K < len(b.Links.Groups) {
		p.Guards = embedding.Guards(p.Count)
	} else {
		// The solver sees no gap without guards, and so takes the residual itself for the error. But the next
		// mode would have to split a group, far above these: the error is nearer the square, and ends under 0.5%.
		p.Tolerance = 0.1
		if len(b.Ties) > 0 {
			// The shares are read as numbers, not only by their order.
			p.Tolerance = 0.03
		}
	}
	// The largest group is the one left out, which keeps the others' extensions far from dependent.
	p.Sources = slices.Clone(b.Links.Groups)
	slices.SortStableFunc(p.Sources, func(g, h []int32) int { return len(h) - len(g) })
	p.Sources = p.Sources[1:]
	return p
}

func (b pencil) degree(i int32) float64 { return max(float64(b.degrees[i]), b.least) }

func (b pencil) scale() float64 { return 1 / (b.least * b.greatest) }

// clique is the constraints between every two of the nodes, times a factor.
func (b pencil) clique(nodes []int32, factor float64) spectrum.Clique {
	c := spectrum.Clique{Nodes: nodes, Weights: make([]float64, len(nodes)), Scale: factor * emphasis * b.scale()}
	for n, i := range nodes {
		c.Weights[n] = b.degree(i)
	}
	return c
}

// pairs weighs each distinct pair, but for those between grouped nodes, which the groups already imply.
func (b pencil) pairs(links [][2]int32) []graph.Edge {
	var edges []graph.Edge
	seen := map[[2]int32]bool{}
	for _, link := range links {
		i, j := min(link[0], link[1]), max(link[0], link[1])
		_, first := b.group[i]
		_, second := b.group[j]
		if i != j && (!first || !second) && !seen[[2]int32{i, j}] {
			seen[[2]int32{i, j}] = true
			edges = append(edges, graph.Edge{A: i, B: j, Weight: float32(emphasis * b.scale() * b.degree(i) * b.degree(j))})
		}
	}
	return edges
}

// attraction is G. Each group gets a hub, a further node without mass: eliminating a star's hub leaves
// exactly the group's clique, so the eigenpairs are the same and G stays sparse. Ties go to the hubs too.
func (b pencil) attraction() *graph.Graph {
	hubs, edges := int32(b.Graph.Nodes()), b.pairs(b.Links.Must)
	for n, nodes := range b.Links.Groups {
		clique := b.clique(nodes, 1)
		spoke := clique.Scale * floats.Sum(clique.Weights)
		for at, i := range nodes {
			edges = append(edges, graph.Edge{A: i, B: hubs + int32(n), Weight: float32(spoke * clique.Weights[at])})
		}
	}
	for _, tie := range b.Ties {
		edges = append(edges, graph.Edge{A: tie.A, B: hubs + tie.B, Weight: tie.Weight})
	}
	return b.Graph.With(int(hubs)+len(b.Links.Groups), edges)
}

// repulsion is H = 3 W_C + c cᵀ / (n Σc), where c = W_C·1. Between groups, W_C is the clique on
// all grouped nodes less the clique on each group.
func (b pencil) repulsion() spectrum.Mass {
	h := spectrum.Mass{Pairs: b.pairs(b.Links.Cannot)}
	var demand spectrum.Clique
	if groups := b.Links.Groups; len(groups) > 1 {
		all := b.clique(slices.Concat(groups...), 1)
		total := floats.Sum(all.Weights)
		h.Cliques, demand.Nodes = append(h.Cliques, all), slices.Clone(all.Nodes)
		for _, nodes := range groups {
			own := b.clique(nodes, -1)
			others := total - floats.Sum(own.Weights)
			for _, d := range own.Weights {
				demand.Weights = append(demand.Weights, b.scale()*d*others)
			}
			h.Cliques = append(h.Cliques, own)
		}
	}
	// A node that stands twice in a clique has the sum of its weights.
	for _, e := range h.Pairs {
		p := float64(e.Weight) / emphasis
		demand.Nodes, demand.Weights = append(demand.Nodes, e.A, e.B), append(demand.Weights, p, p)
	}
	if len(demand.Nodes) > 0 {
		demand.Scale = 1 / (float64(b.Graph.Nodes()) * floats.Sum(demand.Weights))
		h.Cliques = append(h.Cliques, demand)
	}
	return h
}
