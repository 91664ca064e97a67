package region

import (
	"runtime"
	"slices"

	"segmentd/solver/cue"
	"segmentd/solver/numeric/disjoint"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/picture"
)

// flood is a watershed on the edges between pixels: from the lowest edge up, it joins two basins
// unless both are large enough already.
func flood(cues *cue.Maps) (basins []int32, count int) {
	const leastRows = 64
	n := cues.Width * cues.Height
	w := watershed{
		terrain: terrain{cues, thinLines(cues)}, sets: disjoint.New(n), waiting: make([]bool, n),
		smallest: int32(min(smallestBasin, (n-cues.Picture.Hidden)/pixelsPerBasin+1)),
	}
	rows := max(leastRows, picture.Reduced(cues.Height, runtime.GOMAXPROCS(0)))
	deferred := make([][]edge, parallel.Pieces(cues.Height, rows))
	parallel.Ranges(cues.Height, rows, func(top, bottom int) { deferred[top/rows] = w.floodBand(top, bottom) })
	rest := slices.Concat(deferred...)
	slices.Sort(rest)
	clear(w.waiting)
	w.rise(rest, nil)
	return numberBasins(w.sets, cues.Picture, w.smallest)
}

// watershed floods bands of rows side by side, and then the seams between them. The result is that of one flood,
// however many bands there are: a small basin that a seam could affect waits, with all its edges, for the second part.
type watershed struct {
	terrain
	sets     disjoint.Sets
	smallest int32
	// waiting is indexed by a basin's root.
	waiting []bool
}

func (w *watershed) floodBand(top, bottom int) (deferred []edge) {
	for x := range w.Width {
		w.waiting[top*w.Width+x] = top > 0
		w.waiting[(bottom-1)*w.Width+x] = bottom < w.Height || top > 0 && top == bottom-1
	}
	return w.rise(w.edges(top, bottom))
}

// rise takes sorted edges, and adds those that must wait to deferred.
func (w *watershed) rise(edges, deferred []edge) []edge {
	sets, waiting := w.sets, w.waiting
	for _, e := range edges {
		a, b := e.ends(w.Width)
		a, b = sets.Find(a), sets.Find(b)
		switch {
		case a == b || min(sets.Size(a), sets.Size(b)) >= w.smallest:
		case waiting[a] || waiting[b]:
			waiting[a], waiting[b] = sets.Size(a) < w.smallest, sets.Size(b) < w.smallest
			deferred = append(deferred, e)
		default:
			sets.Join(a, b)
		}
	}
	return deferred
}

// numberBasins leaves out the transparent pixels. Only an island can be smaller than smallest;
// those close in reading order share a number, so that scattered transparency cannot make a basin of every pixel.
func numberBasins(sets disjoint.Sets, p *picture.Picture, smallest int32) (basins []int32, count int) {
	const sharedStretch = 1024
	basins, roots := slices.Repeat([]int32{None}, len(sets)), make([]int32, len(sets))
	picture.Rows(p.Width, p.Height, func(top, bottom int) {
		for i := top * p.Width; i < bottom*p.Width; i++ {
			roots[i] = sets.Root(int32(i))
		}
	})
	island := int32(-sharedStretch)
	for i := range int32(len(sets)) {
		if p.Hidden > 0 && !p.Visible(int(i)) {
			continue
		}
		switch root := roots[i]; {
		case basins[root] != None:
			basins[i] = basins[root]
		case sets.Size(root) < smallest && i-island < sharedStretch:
			basins[i], basins[root] = basins[island], basins[island]
		default:
			basins[i], basins[root] = int32(count), int32(count)
			count++
			if sets.Size(root) < smallest {
				island = i
			}
		}
	}
	return basins, count
}
