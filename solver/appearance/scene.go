// Package appearance judges which of a user's labels each region of a picture belongs to.
//
// Smoothness alone lets a label leak through a weak edge, and never reach a part that no stroke touches.
// So each region is measured against each label's marks: by colour, texture, place, and the contours
// between them. A small fitted network turns the measures into probabilities. Later rounds measure
// again, against the segments that the round before found, as in auto-context (Tu and Bai 2010).
// Every label is treated alike. The cost is O(labels·n log n) for n regions, whatever the number of marks.
package appearance

import (
	"cmp"
	"context"

	"segmentd/solver/affinity/contour"
	"segmentd/solver/cue"
	"segmentd/solver/embedding"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/region"
	"segmentd/solver/rounding/kmeans"
	"segmentd/solver/rounding/merge"
)

const (
	// words is the size of each vocabulary: of colours, and of textures.
	words = 64
	// pitch is the distance, in working pixels, between the samples of colour.
	pitch = 2
)

// scene is what is known of a picture before any mark. It never changes once made.
type scene struct {
	cues    *cue.Maps
	regions *region.Map
	// colours has a word for each sample, and textures one for each of the cues' textures.
	colours, textures []int32
	tree              *merge.Tree
	// parting[a*tree.Max+b] is the coarsest k at which leaves a and b are in different segments.
	parting []uint16
	// levels holds each region's segment at a few values of k.
	levels [len(levelSizes)][]int32
}

var levelSizes = [...]int{96, 20}

// Study finds a picture's own vocabularies and the hierarchy of its regions, and describes the regions by them.
func Study(ctx context.Context, cues *cue.Maps, regions *region.Map, described *region.Graph) (*View, error) {
	s, err := newScene(ctx, cues, regions, described)
	if err != nil {
		return nil, err
	}
	return s.view(ctx, regions, described)
}

func newScene(ctx context.Context, cues *cue.Maps, regions *region.Map, described *region.Graph) (*scene, error) {
	s := &scene{cues: cues, regions: regions}
	var noTree, noWords error
	together(func() { noTree = s.buildTree(ctx, described) }, func() { noWords = s.findWords(ctx) })
	return s, cmp.Or(noTree, noWords)
}

func together(tasks ...func()) { parallel.Each(len(tasks), func(i int) { tasks[i]() }) }

func (s *scene) buildTree(ctx context.Context, described *region.Graph) (err error) {
	if s.tree, err = merge.Build(ctx, merge.Problem{Graph: contour.RegionGraph(described), Regions: described}); err != nil {
		return err
	}
	s.parting = partings(s.tree)
	for i, k := range levelSizes {
		if s.levels[i], err = s.tree.Cut(min(max(k, s.tree.Min), s.tree.Max)); err != nil {
			return err
		}
	}
	return nil
}

func (s *scene) findWords(ctx context.Context) (err error) {
	cues := s.cues
	columns, rows := s.samples()
	colours, textures := embedding.NewRows(columns*rows, 3), embedding.NewRows(len(cues.Textures), cue.TextureDims)
	for i := range colours.Nodes {
		// Lightness counts for less, since shading varies it within an object.
		at, colour := i/columns*pitch*cues.Width+i%columns*pitch, colours.Row(i)
		colour[0], colour[1], colour[2] = cues.Lab.L[at]/2, cues.Lab.A[at], cues.Lab.B[at]
	}
	for i := range cues.Textures {
		copy(textures.Row(i), cues.Textures[i][:])
	}
	if s.colours, err = kmeans.Quantize(ctx, colours, min(words, colours.Nodes)); err != nil {
		return err
	}
	s.textures, err = kmeans.Quantize(ctx, textures, min(words, textures.Nodes))
	return err
}

func (s *scene) samples() (columns, rows int) {
	return (s.cues.Width + pitch - 1) / pitch, (s.cues.Height + pitch - 1) / pitch
}

// neverParted stands for the k at which a leaf would come apart.
const neverParted = 2 * merge.MostSegments

func partings(tree *merge.Tree) []uint16 {
	n := tree.Max
	parting, members, segment := make([]uint16, n*n), make([][]int32, n), make([]int32, n)
	for leaf := range int32(n) {
		parting[int(leaf)*(n+1)], members[leaf], segment[leaf] = neverParted, []int32{leaf}, leaf
	}
	for step, join := range tree.Joins {
		kept, gone := segment[join[0]], segment[join[1]]
		for _, b := range members[gone] {
			for _, a := range members[kept] {
				parting[int(a)*n+int(b)], parting[int(b)*n+int(a)] = uint16(n-step), uint16(n-step)
			}
			segment[b] = kept
		}
		members[kept] = append(members[kept], members[gone]...)
	}
	return parting
}

func (s *scene) parted(a, b int32) float32 {
	return float32(max(1, s.parting[int(a)*s.tree.Max+int(b)]))
}
