package graph

import (
	"slices"

	"segmentd/solver/numeric/parallel"
)

// Schedule cuts a graph's nodes into consecutive chunks, and sorts the chunks into rounds.
// The chunks of a round keep clear of each other, so threads can work on them in one fixed order of arithmetic.
type Schedule struct {
	nodes, size int
	rounds      [][]int
}

// ChunkSize is the number of nodes in a chunk of a graph with so many nodes.
func ChunkSize(nodes int) int {
	// A picture's chunks fall into two rounds, so fours keep an even number of threads level.
	const leastNodes, mostChunks = 2048, 64
	chunks := min(mostChunks, nodes/leastNodes/4*4)
	if chunks > 8 {
		chunks = max(8, min(mostChunks, nodes/(4*leastNodes)/4*4))
	}
	return max(1, parallel.Pieces(nodes, max(1, chunks)))
}

// Access is what a pass over a graph does with a node's neighbours.
type Access int

const (
	// Pull reads them and writes the node. Chunks of a round have no edge between them.
	Pull Access = iota
	// Push also writes the later ones. Chunks of a round have none of those in a common chunk either.
	Push
)

// Schedule plans parallel passes over g. Where node numbers say nothing of who is near whom, it is serial.
func (g *Graph) Schedule(access Access) Schedule {
	s := Schedule{nodes: g.Nodes(), size: ChunkSize(g.Nodes())}
	// taken holds, for each round, the chunks that its members reach.
	var taken []uint64
	for chunk, reach := range g.reaches(s.size) {
		claim := reach
		if access == Pull {
			claim = 1 << chunk
		}
		round := slices.IndexFunc(taken, func(chunks uint64) bool { return chunks&claim == 0 })
		if round < 0 {
			round, taken, s.rounds = len(taken), append(taken, 0), append(s.rounds, nil)
		}
		taken[round] |= reach
		s.rounds[round] = append(s.rounds[round], chunk)
	}
	return s
}

// reaches has for each chunk a bit for itself, and one for each later chunk that it has an edge to.
func (g *Graph) reaches(size int) []uint64 {
	reaches := make([]uint64, parallel.Pieces(g.Nodes(), size))
	parallel.Ranges(g.Nodes(), size, func(lo, hi int) {
		chunks := uint64(1) << (lo / size)
		for _, j := range g.Adj[g.Start[lo]:g.Start[hi]] {
			if int(j) >= hi {
				chunks |= 1 << (int(j) / size)
			}
		}
		reaches[lo/size] = chunks
	})
	return reaches
}

// Forward runs body on every chunk, round after round.
func (s Schedule) Forward(body func(lo, hi int)) {
	for _, round := range s.rounds {
		s.run(round, body)
	}
}

// Backward takes the rounds in the opposite order.
func (s Schedule) Backward(body func(lo, hi int)) {
	for r := len(s.rounds) - 1; r >= 0; r-- {
		s.run(s.rounds[r], body)
	}
}

func (s Schedule) run(round []int, body func(lo, hi int)) {
	parallel.Ranges(len(round), 1, func(n, _ int) {
		lo := round[n] * s.size
		body(lo, min(s.nodes, lo+s.size))
	})
}
