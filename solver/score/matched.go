package score

// Dice is the mean, over the truth's labels, of the Dice overlap with the same label in the result.
// It suits scribble tasks, where labels keep their meaning.
func Dice(labels, truth []uint16) float64 {
	o := newOverlap(labels, truth)
	var sum float64
	for _, c := range o.cells {
		if c.label == c.truth {
			sum += 2 * c.pixels / (o.labelArea[c.label] + o.truthArea[c.truth])
		}
	}
	return sum / float64(max(1, Segments(truth)))
}

// IoU is the intersection over union of one label in the result and in the truth.
func IoU(labels, truth []uint16, label uint16) float64 {
	o := newOverlap(labels, truth)
	for _, c := range o.cells {
		if c.label == label && c.truth == label {
			return o.jaccard(c)
		}
	}
	return 0
}

// Segments counts the labels of a map, other than 0.
func Segments(labels []uint16) int {
	var seen [1 << 16]bool
	count := 0
	for _, label := range labels {
		if label != 0 && !seen[label] {
			seen[label] = true
			count++
		}
	}
	return count
}
