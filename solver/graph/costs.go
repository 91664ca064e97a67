package graph

import "math"

// Costs are the costs of a partition, as (3.1), (3.3) and (3.4) of Hayes (2017) define them.
type Costs struct {
	Cut    float64 `json:"cut"`
	NCut   float64 `json:"ncut"`
	CCNCut float64 `json:"ccncut"`
}

// Costs measures the partition that puts node i in part[i], one of [0, parts).
func (g *Graph) Costs(part []int32, parts int) Costs {
	cut, volume := make([]float64, parts), make([]float64, parts)
	for i, own := range part {
		adj, weight := g.Row(i)
		var degree float64
		for e, j := range adj {
			degree += float64(weight[e])
			if part[j] != own {
				cut[own] += float64(weight[e])
			}
		}
		volume[own] += degree
	}
	var c Costs
	for p, v := range volume {
		if v > 0 {
			c.Cut += cut[p] / 2
			c.NCut += cut[p] / v / 2
			c.CCNCut += cut[p] / math.Sqrt(v) / 2
		}
	}
	return c
}
