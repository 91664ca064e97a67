package jpeg

import (
	"math"
	"slices"
)

// A file without its end marker is mostly one that was cut off, but some cameras and programs leave out just the marker.

// hasAllScans reports whether the scans give every coefficient down to its last bit.
func (f *File) hasAllScans() bool {
	given := make([]uint64, len(f.components))
	for _, s := range f.scans {
		for _, m := range s.members {
			if s.low == 0 {
				given[m.component] |= 2<<s.last - 1<<s.first
			}
		}
	}
	return !slices.ContainsFunc(given, func(coefficients uint64) bool { return coefficients != math.MaxUint64 })
}

// CutOff reports whether a file that is not Short ends inside its last scan. Without an end marker,
// that takes a pass over the coded data, which must stop where the picture does: zeros that pad out
// a broken download would read as blocks too.
func (f *File) CutOff() bool {
	if f.ended {
		return false
	}
	scanners := f.newScanners()
	sound := f.readLayers(scanners, func(row *strip, _, length int) { row.clear(length) })
	last := scanners[len(scanners)-1]
	return !sound || last.end-last.at >= 8
}
