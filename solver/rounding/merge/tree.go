package merge

import (
	"fmt"
	"math"

	"segmentd/solver/numeric/disjoint"
)

// Tree is a hierarchy of segments over a graph's nodes.
type Tree struct {
	// There is a level for each number of segments from Min to Max. Auto is the one that is likeliest to be right.
	Min, Max, Auto int
	// Leaf is each node's segment at the finest level, in [0, Max).
	Leaf []int32
	// Joins makes each coarser level in turn, from the segments of two leaves.
	Joins [][2]int32
}

// Cut gives each node its segment, in [0, k). Segments count in the order of their first nodes.
func (t *Tree) Cut(k int) ([]int32, error) {
	if k < t.Min || k > t.Max {
		return nil, fmt.Errorf("the hierarchy has %d to %d segments, not %d", t.Min, t.Max, k)
	}
	sets := disjoint.New(t.Max)
	for _, join := range t.Joins[:t.Max-k] {
		sets.Join(sets.Find(join[0]), sets.Find(join[1]))
	}
	segments, _ := sets.Number()
	parts := make([]int32, len(t.Leaf))
	for i, leaf := range t.Leaf {
		parts[i] = segments[leaf]
	}
	return parts, nil
}

// recorder writes down the merges above the leaves.
type recorder struct {
	built Tree
	// leaves names one leaf of each current cluster.
	leaves []int32
	// risk is the expected change in the variation of information since the leaves, and least its lowest value.
	risk, least float64
}

func newRecorder(leaf []int32, count int) *recorder {
	r := &recorder{built: Tree{Leaf: leaf, Min: count, Max: count, Auto: count}, leaves: make([]int32, count)}
	for i := range r.leaves {
		r.leaves[i] = int32(i)
	}
	return r
}

// add records a merge. It takes the entropy of the split off the variation of information if it is right,
// and adds as much if it is wrong; the automatic level is where the expected sum is lowest.
func (r *recorder) add(a, b int32, sizeA, sizeB, same float32) {
	const evenOdds = 0.5
	x, y := float64(sizeA), float64(sizeB)
	r.risk += (evenOdds - float64(same)) * (x*math.Log((x+y)/x) + y*math.Log((x+y)/y))
	r.built.Joins = append(r.built.Joins, pair{r.leaves[a], r.leaves[b]})
	r.built.Min--
	if r.risk <= r.least {
		r.least, r.built.Auto = r.risk, r.built.Min
	}
}

func (r *recorder) tree() *Tree { return &r.built }
