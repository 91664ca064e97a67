package graph

import "segmentd/solver/numeric/parallel"

// Schedule cuts a graph's nodes into consecutive chunks, and sorts the chunks into rounds.
// Chunks of one round have no edge between them and no later neighbour in a common chunk,
// so threads can update their nodes, or push along their edges, in one fixed order of arithmetic.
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

// Schedule plans parallel passes over g. Where node numbers say nothing of who is near whom, it is serial.
func (g *Graph) Schedule() Schedule {
	s := Schedule{nodes: g.Nodes(), size: ChunkSize(g.Nodes())}
	reach := make([]uint64, parallel.Pieces(s.nodes, s.size))
	parallel.Ranges(s.nodes, s.size, func(lo, hi int) {
		chunks := uint64(1) << (lo / s.size)
		for _, j := range g.Adj[g.Start[lo]:g.Start[hi]] {
			if int(j) >= hi {
				chunks |= 1 << (int(j) / s.size)
			}
		}
		reach[lo/s.size] = chunks
	})
	var taken []uint64
	for chunk, chunks := range reach {
		round := 0
		for round < len(taken) && taken[round]&chunks != 0 {
			round++
		}
		if round == len(taken) {
			taken, s.rounds = append(taken, 0), append(s.rounds, nil)
		}
		taken[round] |= chunks
		s.rounds[round] = append(s.rounds[round], chunk)
	}
	return s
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
	parallel.Each(len(round), func(n int) {
		lo := round[n] * s.size
		body(lo, min(s.nodes, lo+s.size))
	})
}
