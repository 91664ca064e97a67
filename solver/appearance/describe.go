package appearance

import (
	"math"

	"segmentd/solver/numeric/neural"
)

// Describe writes a region's features for each label in turn, Features for each.
func (q *Inquiry) Describe(dst []float32, node int32) {
	var best, second [measures]float32
	copy(best[:], q.labels[0].measures.row(int(node)))
	for m := range second {
		second[m] = -math.MaxFloat32
	}
	leader, runnerUp := 0, 1
	for g := 1; g < len(q.labels); g++ {
		row := (*[measures]float32)(q.labels[g].measures.row(int(node)))
		if rank := row[q.ranking]; rank > best[q.ranking] {
			leader, runnerUp = g, leader
		} else if rank > second[q.ranking] {
			runnerUp = g
		}
		for m, value := range row {
			if value > best[m] {
				best[m], second[m] = value, best[m]
			} else if value > second[m] {
				second[m] = value
			}
		}
	}
	around := q.context(node)
	for g := range q.labels {
		out, row := (*[Features]float32)(dst[g*Features:]), (*[measures]float32)(q.labels[g].measures.row(int(node)))
		for m, value := range row {
			rival := best[m]
			if value == rival {
				rival = second[m]
			}
			out[m], out[measures+m] = value, value-rival
		}
		rival := leader
		if g == leader {
			rival = runnerUp
		}
		copy(out[2*measures:], q.labels[g].traits[:])
		copy(out[2*measures+traits:], q.labels[rival].traits[:])
		copy(out[2*measures+2*traits:], q.general.row(int(node)))
		copy(out[Features-contexts:], around[:])
	}
}

func (q *Inquiry) context(node int32) [contexts]float32 {
	labels := min(2, neural.Log2(float32(len(q.labels)-1))/2)
	if q.Box == nil {
		return [contexts]float32{labels}
	}
	x, y := q.inBox(node)
	area := float32(q.Box[2]) * float32(q.Box[3]) / q.unit / q.unit
	return [contexts]float32{labels, 1, 3*float32(max(x, y)) - 2, 3*float32(min(x, y)) - 1, 3*hypot(float32(x), float32(y)) - 2, 2*sqrt(area) - 1}
}
