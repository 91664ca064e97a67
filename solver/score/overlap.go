package score

import (
	"maps"
	"slices"
)

// cell counts the pixels that have one label in the result and one in the truth.
type cell struct {
	label, truth uint16
	pixels       float64
}

// overlap is the sparse contingency table of a result and a truth, over the scored pixels.
type overlap struct {
	// cells are sorted, so that sums over them are the same on every run.
	cells []cell
	// labelArea and truthArea are indexed by label.
	labelArea, truthArea []float64
	pixels               float64
}

func newOverlap(labels, truth []uint16) overlap {
	if len(labels) != len(truth) {
		panic("score: label maps differ in size")
	}
	// Label maps are mostly long runs, so the map is touched once a run.
	counts := map[uint32]int{}
	var lastLabel, lastTruth uint16
	for i := 0; i < len(labels); {
		label, own, start := labels[i], truth[i], i
		for i < len(labels) && labels[i] == label && truth[i] == own {
			i++
		}
		if own != 0 {
			counts[uint32(label)<<16|uint32(own)] += i - start
			lastLabel, lastTruth = max(lastLabel, label), max(lastTruth, own)
		}
	}
	o := overlap{labelArea: make([]float64, int(lastLabel)+1), truthArea: make([]float64, int(lastTruth)+1)}
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		c := cell{label: uint16(key >> 16), truth: uint16(key), pixels: float64(counts[key])}
		o.cells = append(o.cells, c)
		o.labelArea[c.label] += c.pixels
		o.truthArea[c.truth] += c.pixels
		o.pixels += c.pixels
	}
	return o
}

// jaccard is the intersection over union of the cell's two segments.
func (o overlap) jaccard(c cell) float64 {
	return c.pixels / (o.labelArea[c.label] + o.truthArea[c.truth] - c.pixels)
}
