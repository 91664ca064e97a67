package region

import (
	"image/color"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"segmentd/solver/cue"
	"segmentd/solver/numeric/disjoint"
	"segmentd/solver/picture/picturetest"
)

// plainFlood takes every edge in order, on one thread.
func plainFlood(cues *cue.Maps) []int32 {
	var edges []edge
	for number, height := range (terrain{cues, thinLines(cues)}).heights(0, cues.Height) {
		if height != noEdge {
			edges = append(edges, newEdge(height, number))
		}
	}
	slices.Sort(edges)
	sets := disjoint.New(cues.Width * cues.Height)
	for _, e := range edges {
		a, b := e.ends(cues.Width)
		if a, b = sets.Find(a), sets.Find(b); min(sets.Size(a), sets.Size(b)) < smallestBasin {
			sets.Join(a, b)
		}
	}
	basins, _ := numberBasins(sets, cues.Picture, smallestBasin)
	return basins
}

func TestBandsGiveTheBasinsOfOneFlood(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	random := rand.New(rand.NewPCG(1, 2))
	for _, grain := range []int{1, 4, 256} {
		cues := cue.New(picturetest.Draw(140, 257, func(x, y int) color.NRGBA {
			return color.NRGBA{G: uint8(random.IntN(grain)), A: uint8(min(x%50+y%30, 1, random.IntN(20)))}
		}))
		want := plainFlood(cues)
		for _, threads := range []int{1, 2, 5} {
			runtime.GOMAXPROCS(threads)
			if got, _ := flood(cues); !slices.Equal(got, want) {
				t.Errorf("noise of %d levels: the basins differ on %d threads", grain, threads)
			}
		}
	}
}
