package kernel

import (
	"math"
	"unsafe"

	"segmentd/solver/numeric/kernel/abi"
)

// MaxCentres is the most centres that Nearest searches.
const MaxCentres = 256

// Match is a centre and its squared distance in one word, ordered by distance and then by centre.
// The distance keeps 15 bits of its mantissa.
type Match uint32

// Centre is the index of the centre.
func (m Match) Centre() int { return int(m % MaxCentres) }

// Distance is the squared distance to the centre.
func (m Match) Distance() float32 { return math.Float32frombits(uint32(m &^ (MaxCentres - 1))) }

// Nearest finds the nearest centre of len(dst) points, whose rows begin stride apart in points.
// There is at least one centre, and all have the same number of coordinates, at least one.
func Nearest(dst []Match, points []float32, stride int, centres [][]float32) {
	dims := len(centres[0])
	if vector != nil && len(dst) > 0 {
		packed := packCentres(centres, vector.Lanes)
		vector.Nearest(abi.Call{
			Dst: unsafe.Pointer(&dst[0]), X: address(points, (len(dst)-1)*stride+dims), A: address(packed, dims),
			First: len(packed) / vector.Lanes / (dims + 1), Count: len(dst), Step: dims, Stride: 4 * stride,
			Alpha: math.Float32frombits(^uint32(MaxCentres - 1)), Beta: math.Float32frombits(math.MaxUint32),
		})
		return
	}
	for i := range dst {
		dst[i] = math.MaxUint32
		for n, centre := range centres {
			var distance float32
			for c, v := range points[i*stride:][:dims] {
				distance += (v - centre[c]) * (v - centre[c])
			}
			dst[i] = min(dst[i], Match(math.Float32bits(distance)&^(MaxCentres-1))|Match(n))
		}
	}
}

// packCentres puts a centre in each lane: its coordinates, then its index. The last centre fills spare lanes.
func packCentres(centres [][]float32, lanes int) []float32 {
	dims, groups := len(centres[0]), (len(centres)+lanes-1)/lanes
	packed := make([]float32, groups*lanes*(dims+1))
	for slot := range groups * lanes {
		n := min(slot, len(centres)-1)
		lane := packed[slot/lanes*lanes*(dims+1)+slot%lanes:]
		for c, v := range centres[n] {
			lane[c*lanes] = v
		}
		lane[dims*lanes] = math.Float32frombits(uint32(n))
	}
	return packed
}
