package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"segmentd/solver/affinity/contour"
	"segmentd/solver/cue"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/region"
	"segmentd/solver/rounding/merge"
)

// scene is a photo made ready for merging.
type scene struct {
	regions *region.Map
	problem merge.Problem
	// overlaps lists how much of each region lies in each segment. Segments are numbered across all truths.
	overlaps []overlap
	segments int
}

type overlap struct {
	region, segment int32
	// share is of the picture, divided by the number of truths.
	share float32
}

// drawnViews is the share of the varied views that become drawings.
const drawnViews = 0.25

// makeScenes prepares several views of each photo. The first is the photo itself.
func makeScenes(photos []photo, views int, detector *contour.Model, seed uint64) []*scene {
	scenes := make([]*scene, views*len(photos))
	parallel.Each(len(photos), func(p int) {
		random := rand.New(rand.NewPCG(seed, uint64(p)))
		for v := range views {
			view := photos[p]
			if v > 0 {
				zoom := math.Exp(0.7*random.Float64() - 0.3)
				shown := func(side int) int { return int(float64(side) * min(1, zoom)) }
				view = vary(view, shown(view.Width), shown(view.Height), zoom, 0, drawnViews, random)
			}
			cues := cue.New(view.Picture)
			detector.Fill(cues)
			scenes[v*len(photos)+p] = newScene(view, cues)
		}
	})
	return scenes
}

func newScene(p photo, cues *cue.Maps) *scene {
	s := &scene{regions: region.Superpixels(p.Picture, cues)}
	s.problem.Regions = region.Describe(s.regions, cues)
	s.problem.Graph = contour.RegionGraph(s.problem.Regions)
	for _, truth := range p.truths {
		s.addTruth(truth, 1/float32(len(truth)*len(p.truths)))
	}
	return s
}

func (s *scene) addTruth(truth []uint16, pixelShare float32) {
	labels := int(slices.Max(truth)) + 1
	counts := make([]int32, s.regions.Count*labels)
	for y := range s.regions.Height {
		row, from := truth[y*s.regions.Width:], int32(0)
		for _, run := range s.regions.Row(y) {
			for _, label := range row[from:run.End] {
				counts[int(run.Region)*labels+int(label)]++
			}
			from = run.End
		}
	}
	for i, count := range counts {
		if count > 0 {
			s.overlaps = append(s.overlaps, overlap{int32(i / labels), int32(s.segments + i%labels), float32(count) * pixelShare})
		}
	}
	s.segments += labels
}

// overlapsOf gives each cluster's overlap with each segment.
func (s *scene) overlapsOf(clusters []int32) [][]float32 {
	shares := make([]float32, (int(slices.Max(clusters))+1)*s.segments)
	for _, o := range s.overlaps {
		shares[int(clusters[o.region])*s.segments+int(o.segment)] += o.share
	}
	return slices.Collect(slices.Chunk(shares, s.segments))
}
