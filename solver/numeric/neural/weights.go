package neural

import (
	"encoding/binary"
	"fmt"
	"math"
)

// Model is one or more networks whose weights are stored together.
type Model interface{ Networks() []*Network }

// Networks makes a Model of a network, and of any struct that embeds one.
func (n *Network) Networks() []*Network { return []*Network{n} }

func weightsOf(m Model) (all []*float32) {
	for _, n := range m.Networks() {
		for _, l := range n.layers {
			for i := range l.weights {
				all = append(all, &l.weights[i])
			}
		}
	}
	return all
}

// Save returns a model's weights as little-endian bfloat16: the upper halves of their float32 forms.
func Save(m Model) (data []byte) {
	for _, w := range weightsOf(m) {
		data = binary.LittleEndian.AppendUint16(data, uint16((math.Float32bits(*w)+1<<15)>>16))
	}
	return data
}

// Load gives a model the weights that Save wrote for one of its shape, and returns it.
// They are built into the program, so it panics if they do not fit.
func Load[M Model](m M, data []byte) M {
	weights := weightsOf(m)
	if len(data) != 2*len(weights) {
		panic(fmt.Sprintf("the weights have %d bytes, and %T takes %d", len(data), m, 2*len(weights)))
	}
	for i, w := range weights {
		*w = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[2*i:])) << 16)
	}
	return m
}
