package region

import (
	"segmentd/solver/cue"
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
	m := assemble(p.Width, p.Height, count, inBands(p.Height, func(top, bottom int32) (w rowWriter) {
		for y := int(top); y < int(bottom); y++ {
			w.beginRow()
			w.pixels(0, basins[y*p.Width:][:p.Width])
		}
		return w
	})...)
	if p.Hidden > 0 {
		return m.connected(1)
	}
	return m
}
