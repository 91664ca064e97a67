package merge

import "segmentd/solver/numeric/disjoint"

// contraction gives the new number of each cluster and of each pair of neighbours, or -1 for a pair that
// is now inside a cluster. New numbers first appear in rising order, so lists can be contracted in place.
type contraction struct {
	clusters, neighbours []int32
}

// gather contracts a list, adding up the items that get one number.
func gather[T any](items []T, numbers []int32, add func(sum, item *T)) []T {
	count := int32(0)
	for i, to := range numbers {
		if to == count {
			items[to] = items[i]
			count++
		} else if to >= 0 {
			add(&items[to], &items[i])
		}
	}
	return items[:count]
}

func addNumbers(sum, item *float32) { *sum += *item }

func (m *merger) contract(sets disjoint.Sets) contraction {
	var c contraction
	var count int
	c.clusters, count = sets.Number()
	m.neighbours, c.neighbours = renamePairs(m.neighbours, c.clusters, count)
	m.sizes = gather(m.sizes, c.clusters, addNumbers)
	m.rules.contract(c.clusters, count)
	m.guide.contract(c)
	m.judge.contract(c)
	m.renamed = append(m.renamed, c.clusters)
	return c
}

// renamePairs renames the pairs' ends in place, and drops loops and repeats.
// It returns the remaining pairs, and the place among them of each old pair.
func renamePairs(pairs []pair, names []int32, count int) ([]pair, []int32) {
	// Chain the pairs by their lower end, in order. Links and sightings count from 1.
	first, places := make([]int32, count), make([]int32, len(pairs))
	for i := len(pairs) - 1; i >= 0; i-- {
		a, b := names[pairs[i][0]], names[pairs[i][1]]
		a, b = min(a, b), max(a, b)
		pairs[i], places[i] = pair{a, b}, -1
		if a != b {
			places[i], first[a] = first[a], int32(i+1)
		}
	}
	// Replace each link by the index of the first pair that has the same ends.
	seen := make([]int32, count)
	for a, link := range first {
		for link > 0 {
			i, b := link-1, pairs[link-1][1]
			if seen[b] == 0 || pairs[seen[b]-1][0] != int32(a) {
				seen[b] = link
			}
			link, places[i] = places[i], seen[b]-1
		}
	}
	kept := int32(0)
	for i, original := range places {
		if original == int32(i) {
			pairs[kept], places[i] = pairs[i], kept
			kept++
		} else if original >= 0 {
			places[i] = places[original]
		}
	}
	return pairs[:kept], places
}
