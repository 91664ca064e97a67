package graph

import (
	"math"

	"segmentd/solver/numeric/parallel"
)

// Costs are the costs of a partition, as (3.1), (3.3) and (3.4) of Hayes (2017) define them.
type Costs struct {
	Cut    float64 `json:"cut"`
	NCut   float64 `json:"ncut"`
	CCNCut float64 `json:"ccncut"`
}

// Costs measures the partition that puts node i in part[i], one of [0, parts).
func (g *Graph) Costs(part []int32, parts int) Costs {
	type tally struct{ cut, volume float64 }
	grain := max(4*Grain, parts)
	shares := make([][]tally, parallel.Pieces(len(part), grain))
	parallel.Ranges(len(part), grain, func(lo, hi int) {
		share := make([]tally, parts)
		for i := lo; i < hi; i++ {
			adj, weight := g.Row(i)
			var degree float64
			for e, j := range adj {
				degree += float64(weight[e])
				if part[j] != part[i] {
					share[part[i]].cut += float64(weight[e])
				}
			}
			share[part[i]].volume += degree
		}
		shares[lo/grain] = share
	})
	var c Costs
	for p := range parts {
		var cut, volume float64
		for _, share := range shares {
			cut, volume = cut+share[p].cut, volume+share[p].volume
		}
		if volume > 0 {
			c.Cut += cut / 2
			c.NCut += cut / volume / 2
			c.CCNCut += cut / math.Sqrt(volume) / 2
		}
	}
	return c
}

// Sizes counts the nodes in each part of that partition.
func Sizes(part []int32, parts int) []int {
	sizes := make([]int, parts)
	for i := 0; i < len(part); {
		// Neighbours mostly agree, and a count for each node would wait on the one before.
		first := i
		for i < len(part) && part[i] == part[first] {
			i++
		}
		sizes[part[first]] += i - first
	}
	return sizes
}
