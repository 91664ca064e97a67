package graph

import "testing"

// pathWithHub is a path whose every thousandth node is also tied to the last.
func pathWithHub(nodes int32) *Graph {
	var edges []Edge
	for i := range nodes - 1 {
		edges = append(edges, Edge{i, i + 1, 1})
		if i%1000 == 0 {
			edges = append(edges, Edge{i, nodes - 1, 1})
		}
	}
	return FromEdges(int(nodes), edges)
}

func TestRoundsKeepClearOfEachOther(t *testing.T) {
	g := pathWithHub(100_000)
	for _, access := range []Access{Pull, Push} {
		s, scheduled := g.Schedule(access), 0
		for _, round := range s.rounds {
			writer := map[int32]int{}
			each := func(visit func(chunk int, i, j int32)) {
				for _, chunk := range round {
					for i := chunk * s.size; i < min(s.nodes, (chunk+1)*s.size); i++ {
						adj, _ := g.Row(i)
						for _, j := range adj {
							visit(chunk, int32(i), j)
						}
					}
				}
			}
			each(func(chunk int, i, j int32) {
				if writer[i] = chunk; access == Push && j > i {
					writer[j] = chunk
				}
			})
			each(func(chunk int, _, j int32) {
				if other, written := writer[j]; written && other != chunk && (access == Pull || int(j) >= chunk*s.size) {
					t.Fatalf("access %d: chunks %d and %d meet at node %d", access, chunk, other, j)
				}
			})
			scheduled += len(round)
		}
		if want := (s.nodes + s.size - 1) / s.size; scheduled != want {
			t.Errorf("access %d: %d of %d chunks are scheduled", access, scheduled, want)
		}
	}
}

func TestHubLeavesPullsParallel(t *testing.T) {
	if rounds := len(pathWithHub(100_000).Schedule(Pull).rounds); rounds > 3 {
		t.Errorf("%d rounds, want the path's two and one for the hub", rounds)
	}
}
