package region

import (
	"segmentd/solver/cue"
	"segmentd/solver/numeric/disjoint"
	"segmentd/solver/picture"
)

const (
	// smallestBasin is the least area of a superpixel, in working pixels. The mean is about six times that.
	smallestBasin = 32
	// pixelsPerBasin lowers that in a small picture, which then still has a few hundred superpixels.
	pixelsPerBasin = 1000
	// mostIslands bounds the regions that transparency can add.
	mostIslands = 4096
)

// Superpixels floods the picture's boundary strength at the working size, and moves the basins' borders
// on to the full-size picture's edges. Regions are 4-connected, unless transparency cuts the picture
// into more than a few thousand islands.
func Superpixels(p *picture.Picture, cues *cue.Maps) *Map {
	basins, count := flood(cues)
	if cues.Factor > 1 {
		return refine(p, cues, basins, count).connected(4 * cues.Factor * cues.Factor)
	}
	var w rowWriter
	for y := range p.Height {
		w.beginRow()
		w.pixels(0, basins[y*p.Width:][:p.Width])
	}
	m := assemble(p.Width, p.Height, count, w)
	if p.Hidden > 0 {
		return m.connected(1)
	}
	return m
}

// flood is a watershed on the edges between pixels: from the lowest edge up, it joins two basins
// unless both are large enough already.
func flood(cues *cue.Maps) (basins []int32, count int) {
	n := cues.Width * cues.Height
	smallest := int32(min(smallestBasin, (n-cues.Picture.Hidden)/pixelsPerBasin+1))
	sets := disjoint.New(n)
	for _, edge := range edgesByHeight(cues) {
		a, b := sets.Find(edge>>1), sets.Find(edge>>1+1+edge&1*int32(cues.Width-1))
		if a != b && min(sets.Size(a), sets.Size(b)) < smallest {
			sets.Join(a, b)
		}
	}
	return numberBasins(sets, cues.Picture, smallest)
}

// numberBasins leaves out the transparent pixels. Only an island can be smaller than smallest;
// those close in reading order share a number, so that scattered transparency cannot make a basin of every pixel.
func numberBasins(sets disjoint.Sets, p *picture.Picture, smallest int32) (basins []int32, count int) {
	const sharedStretch = 1024
	basins = make([]int32, len(sets))
	fill(basins, None)
	island := int32(-sharedStretch)
	for i := range int32(len(sets)) {
		if p.Hidden > 0 && !p.Visible(int(i)) {
			continue
		}
		switch root := sets.Find(i); {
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

// An edge's height is the sum of its pixels' strengths and of these terms.
const (
	contrastWeight = 0.01 // per unit of Lab
	// gridWeight tilts flat ground towards the centres of a grid, so that it breaks into squares and not into rows.
	gridWeight = 0.0015
	gridSide   = 12

	levels        = 1 << 13
	levelsPerUnit = 1500
	noEdge        = levels
)

// edgesByHeight sorts the edges between visible pixels. Edge 2i leads right from pixel i, and 2i+1 down.
func edgesByHeight(cues *cue.Maps) []int32 {
	width, height := cues.Width, cues.Height
	heights := make([]uint16, 2*width*height)
	thin := thinLines(cues)
	level := func(i, j int, tilt float32) uint16 {
		if cues.Picture.Hidden > 0 && (!cues.Picture.Visible(i) || !cues.Picture.Visible(j)) {
			return noEdge
		}
		if thin[i] && thin[j] {
			return 0
		}
		h := cues.Strength[i] + cues.Strength[j] + contrastWeight*cues.Contrast(i, j) + gridWeight*tilt
		return uint16(min(levels-1, int(h*levelsPerUnit)))
	}
	offCentre := func(at int) int { return max(at%gridSide-gridSide/2, gridSide/2-at%gridSide) }
	picture.Rows(width, height, func(top, bottom int) {
		for y := top; y < bottom; y++ {
			for x := range width {
				i, tilt := y*width+x, float32(offCentre(x)+offCentre(y))
				heights[2*i], heights[2*i+1] = noEdge, noEdge
				if x+1 < width {
					heights[2*i] = level(i, i+1, tilt)
				}
				if y+1 < height {
					heights[2*i+1] = level(i, i+width, tilt)
				}
			}
		}
	})
	var start [levels + 2]int32
	for _, h := range heights {
		start[h+1]++
	}
	for h := range levels {
		start[h+1] += start[h]
	}
	edges, count := make([]int32, len(heights)), start[noEdge]
	for edge, h := range heights {
		edges[start[h]] = int32(edge)
		start[h]++
	}
	return edges[:count]
}
