package eval

import (
	"segmentd/solver/constraint"
	"segmentd/solver/picture"
)

// mistakes holds the label that each wrong pixel should have had, and 0 elsewhere and in a frame all round.
type mistakes struct {
	stride int
	wanted []uint8
}

// nextClick is a click on the pixel that lies deepest in the largest connected error. There must be one.
func nextClick(labels, truth *picture.Labels) constraint.Group {
	m := mistakes{stride: truth.Width + 2, wanted: make([]uint8, (truth.Width+2)*(truth.Height+2))}
	for i, own := range truth.Pix {
		at := (i/truth.Width+1)*m.stride + i%truth.Width + 1
		switch object, found := own == constraint.ObjectLabel, labels.Pix[i] == constraint.ObjectLabel; {
		case object && !found:
			m.wanted[at] = constraint.ObjectLabel
		case found && !object && own != 0:
			m.wanted[at] = constraint.OutsideLabel
		}
	}
	at := m.deepest(m.largest())
	return constraint.Group{Label: int(m.wanted[at]), Points: []constraint.Point{{at%m.stride - 1, at/m.stride - 1}}}
}

func (m mistakes) neighbours(at int) [4]int {
	return [4]int{at - 1, at + 1, at - m.stride, at + m.stride}
}

// flood extends queue, breadth first, over the unseen pixels with the same mistake.
func (m mistakes) flood(queue []int, seen []bool) []int {
	for _, at := range queue {
		seen[at] = true
	}
	for head := 0; head < len(queue); head++ {
		for _, next := range m.neighbours(queue[head]) {
			if !seen[next] && m.wanted[next] == m.wanted[queue[head]] {
				seen[next] = true
				queue = append(queue, next)
			}
		}
	}
	return queue
}

func (m mistakes) largest() (pixels []int) {
	seen := make([]bool, len(m.wanted))
	for at, wanted := range m.wanted {
		if wanted == 0 || seen[at] {
			continue
		}
		if patch := m.flood([]int{at}, seen); len(patch) > len(pixels) {
			pixels = patch
		}
	}
	return pixels
}

// deepest is the pixel that a flood from the patch's rim reaches last.
func (m mistakes) deepest(patch []int) int {
	var rim []int
	for _, at := range patch {
		for _, next := range m.neighbours(at) {
			if m.wanted[next] != m.wanted[at] {
				rim = append(rim, at)
				break
			}
		}
	}
	order := m.flood(rim, make([]bool, len(m.wanted)))
	return order[len(order)-1]
}
