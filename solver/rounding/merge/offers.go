package merge

import (
	"cmp"
	"math"
	"slices"
)

// offer is a merge that the rules allow, and the probability that it is right.
type offer struct {
	pair pair
	same float32
}

// offers returns up to limit of the cheapest merges, in order. Clusters that do not touch are offered
// only when no neighbours may merge, so segments stay connected wherever they can.
func (m *merger) offers(limit int) []offer {
	allowed := m.rules.allowed()
	listed := make([]int32, 0, len(m.neighbours))
	for i, p := range m.neighbours {
		if allowed(p) {
			listed = append(listed, int32(i))
		}
	}
	if len(listed) > 0 {
		return cheapest(m.judge.price(m, listed), limit, func(i int) pair { return m.neighbours[listed[i]] })
	}
	pairs := m.strangers(allowed)
	prices := make([]price, len(pairs))
	for i, p := range pairs {
		// A probability of 0 makes the automatic level keep islands apart.
		prices[i].cost = (m.judge.gap(m, p[0], p[1]) + 1e-3) * root(balance(m.sizes[p[0]], m.sizes[p[1]]))
	}
	return cheapest(prices, limit, func(i int) pair { return pairs[i] })
}

// balance is about the smaller of two sizes.
func balance(a, b float32) float32 { return a * b / (a + b) }

// root is 0 for a number that rounding has made negative. A branch is cheaper here than max.
func root(x float32) float32 {
	if x <= 0 {
		return 0
	}
	return float32(math.Sqrt(float64(x)))
}

// strangers lists allowed pairs of clusters: all of them if the clusters are few, and otherwise those that
// are close when sorted by part and by how unlike the first cluster they are.
func (m *merger) strangers(allowed func(pair) bool) (pairs []pair) {
	const enough = 8192
	n := len(m.sizes)
	order, gaps, parts := make([]int32, n), make([]float32, n), m.rules.parts
	if parts == nil {
		parts = make([]int32, n)
	}
	for i := range order {
		order[i], gaps[i] = int32(i), m.judge.gap(m, 0, int32(i))
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(parts[a], parts[b]), cmp.Compare(gaps[a], gaps[b]), cmp.Compare(a, b))
	})
	for apart := 1; apart < n && len(pairs) < enough; apart++ {
		withinPart := false
		for i, a := range order[apart:] {
			b := order[i]
			withinPart = withinPart || parts[a] == parts[b]
			if p := (pair{min(a, b), max(a, b)}); allowed(p) {
				pairs = append(pairs, p)
			}
		}
		if !withinPart {
			break
		}
	}
	return pairs
}

// cheapest sorts only the prices under a bound, which it takes from a sample.
func cheapest(prices []price, limit int, pairOf func(i int) pair) []offer {
	// A key sorts as the cost does, and then by index.
	key := func(i int) uint64 {
		bits := math.Float32bits(prices[i].cost)
		return uint64(bits^(uint32(int32(bits)>>31)|1<<31))<<32 | uint64(i)
	}
	const samples = 128
	var keys []uint64
	bound := uint64(math.MaxUint64)
	if len(prices) > 2*samples {
		for s := range samples {
			keys = append(keys, key(s*len(prices)/samples))
		}
		slices.Sort(keys)
		bound, keys = keys[min(samples-1, samples*limit/len(prices)+8)], keys[:0]
	}
	for i := range prices {
		if k := key(i); k <= bound {
			keys = append(keys, k)
		}
	}
	slices.Sort(keys)
	offers := make([]offer, min(limit, len(keys)))
	for o := range offers {
		i := int(uint32(keys[o]))
		offers[o] = offer{pairOf(i), prices[i].same}
	}
	return offers
}
