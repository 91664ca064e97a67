package solver

import (
	"segmentd/solver/constraint"
	"segmentd/solver/numeric/disjoint"
	"segmentd/solver/numeric/pages"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/picture"
	"segmentd/solver/rounding/merge"
)

// Hierarchy is a result's segments at every k within its Levels. Each level keeps the job's constraints.
type Hierarchy struct{ tree storedTree }

func newHierarchy(tree *merge.Tree, n nodes, marks *constraint.Marks, groups [][]int32) *Hierarchy {
	t := storedTree{Width: marks.Width, Height: marks.Height, Finest: tree.Max}
	leafOf := make([]uint16, len(tree.Leaf))
	for node, leaf := range tree.Leaf {
		leafOf[node] = uint16(leaf + 1)
	}
	for _, join := range tree.Joins {
		t.Joins = append(t.Joins, [2]uint16{uint16(join[0] + 1), uint16(join[1] + 1)})
	}
	for group, label := range marks.Labels {
		t.Pinned = append(t.Pinned, [2]uint16{leafOf[groups[group][0]], label})
	}
	if regions, ok := n.(regionNodes); ok {
		regions.Runs(leafOf, t.extend)
		return &Hierarchy{t}
	}
	for rest := n.Paint(leafOf); len(rest) > 0; {
		length := picture.RunLength(rest)
		t.extend(int32(length), rest[0])
		rest = rest[length:]
	}
	return &Hierarchy{t}
}

func (t *storedTree) extend(length int32, leaf uint16) {
	if last := len(t.Leaves) - 1; last >= 0 && t.Leaves[last] == leaf {
		t.Lengths[last] += length
		return
	}
	t.Lengths, t.Leaves = append(t.Lengths, length), append(t.Leaves, leaf)
}

// Levels is the range of k that Cut takes.
func (h *Hierarchy) Levels() Levels {
	return Levels{MinK: h.tree.Finest - len(h.tree.Joins), MaxK: h.tree.Finest}
}

// Cut returns the level with k segments. Any error is an *InputError.
func (h *Hierarchy) Cut(k int) (*picture.Labels, error) {
	switch levels := h.Levels(); {
	case k < 1 || k > levels.MaxK:
		return nil, refuse("k", "this result can be cut into %d to %d segments, not %d", levels.MinK, levels.MaxK, k)
	case k < levels.MinK:
		return nil, refuse("k", "%d is too small for the constraints, which need %d segments in this result; raise k, or refine the job with the k you want",
			k, levels.MinK)
	}
	return h.tree.paint(h.tree.labelsAt(k)), nil
}

func (t *storedTree) paint(labelOf []uint16) *picture.Labels {
	const pieceRuns = 4096
	starts := make([]int, parallel.Pieces(len(t.Lengths), pieceRuns)+1)
	pixels := 0
	for i, length := range t.Lengths {
		pixels += int(length)
		starts[i/pieceRuns+1] = pixels
	}
	labels := &picture.Labels{Width: t.Width, Height: t.Height, Pix: pages.Scratch[uint16](pixels)}
	parallel.Ranges(len(t.Lengths), pieceRuns, func(lo, hi int) {
		rest := labels.Pix[starts[lo/pieceRuns]:]
		for i := lo; i < hi; i++ {
			picture.Fill(rest[:t.Lengths[i]], labelOf[t.Leaves[i]])
			rest = rest[t.Lengths[i]:]
		}
	})
	return labels
}

// labelsAt gives each leaf its label. Segments without a group take the spare labels, in reading order.
func (t *storedTree) labelsAt(k int) []uint16 {
	sets := disjoint.New(t.Finest + 1)
	segment := func(leaf uint16) int32 { return sets.Find(int32(leaf)) }
	for _, join := range t.Joins[:t.Finest-k] {
		sets.Join(segment(join[0]), segment(join[1]))
	}
	labelOf, taken := make([]uint16, t.Finest+1), []uint16{}
	for _, pin := range t.Pinned {
		labelOf[segment(pin[0])], taken = pin[1], append(taken, pin[1])
	}
	spare := constraint.Spare(taken, t.Finest)
	for _, leaf := range t.Leaves {
		if root := segment(leaf); leaf != 0 && labelOf[root] == 0 {
			labelOf[root], spare = spare[0], spare[1:]
		}
	}
	for leaf := range labelOf {
		labelOf[leaf] = labelOf[segment(uint16(leaf))]
	}
	return labelOf
}
