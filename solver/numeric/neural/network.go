package neural

import (
	"encoding/binary"
	"fmt"
	"math"

	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/parallel"
)

// Layer names a layer of a Network.
type Layer int

// Input is the first layer of every network.
const Input Layer = 0

type operation int

const (
	given operation = iota
	convolve
	halve
	join
)

// noFloor lets every value pass.
const noFloor = -math.MaxFloat32

type layer struct {
	operation    operation
	from, coarse Layer
	channels     int
	window       int
	floor        float32
	// weights is a matrix with a row for each (y, x, input channel) of the window, then a row of biases.
	weights []float32
}

// Network is a list of layers, each computed from earlier ones.
// Once built and fitted, it is safe for concurrent use.
type Network struct {
	layers []layer
}

// New returns a network that has only its input.
func New(channels int) *Network {
	return &Network{layers: []layer{{channels: channels}}}
}

// Rectified adds a convolution with a window of 1×1 or 3×3 cells, whose negative results become 0.
func (n *Network) Rectified(from Layer, window, channels int) Layer {
	weights := make([]float32, (window*window*n.layers[from].channels+1)*channels)
	return n.add(layer{operation: convolve, from: from, window: window, channels: channels, weights: weights})
}

// Linear adds a linear map of each cell's channels.
func (n *Network) Linear(from Layer, channels int) Layer {
	l := n.Rectified(from, 1, channels)
	n.layers[l].floor = noFloor
	return l
}

// Halve adds the means of 2×2 cells. The grid's sides must be even.
func (n *Network) Halve(from Layer) Layer {
	return n.add(layer{operation: halve, from: from, channels: n.layers[from].channels})
}

// Join adds the sum of a layer and an enlarged one of half its size.
func (n *Network) Join(fine, coarse Layer) Layer {
	return n.add(layer{operation: join, from: fine, coarse: coarse, channels: n.layers[fine].channels})
}

func (n *Network) add(l layer) Layer {
	n.layers = append(n.layers, l)
	return Layer(len(n.layers) - 1)
}

// Values holds a tensor for each layer. It can be used again, at any size.
type Values []Tensor

// NewValues returns room for one evaluation at a time.
func (n *Network) NewValues() Values { return make(Values, len(n.layers)) }

// pieceCells keeps a piece of a convolution in the first-level cache.
const pieceCells = 256

// Forward computes every layer from values[Input].
func (n *Network) Forward(values Values) {
	for i, l := range n.layers {
		dst, src := &values[i], &values[l.from]
		switch l.operation {
		case convolve:
			dst.Resize(src.Width, src.Height, l.channels)
			convolution(dst, src, l.weights, l.biases(), l.window, l.floor)
		case halve:
			dst.Resize(src.Width/2, src.Height/2, l.channels)
			parallel.Each(dst.Height, func(y int) {
				clear(dst.Row(y))
				addBlocks(dst, src, 0.25, y)
			})
		case join:
			dst.Resize(src.Width, src.Height, l.channels)
			parallel.Each(dst.Height, func(y int) { addEnlarged(dst, src, &values[l.coarse], 1, y) })
		}
	}
}

func (l layer) biases() []float32 { return l.weights[len(l.weights)-l.channels:] }

// convolution starts each cell from the biases or, without any, from what dst holds.
func convolution(dst, src *Tensor, weights, biases []float32, window int, floor float32) {
	first, cells := dst.span()
	reach := window / 2 * (src.Width + 3)
	parallel.Ranges(cells, pieceCells, func(lo, hi int) {
		l := kernel.Layout{
			Rows: hi - lo, Runs: window, Steps: window * src.Channels, Columns: dst.Channels, Floor: floor,
			ARow: src.Channels, ARun: (src.Width + 2) * src.Channels, AStep: 1,
		}
		out, start := dst.data[(first+lo)*dst.Channels:], biases
		if start == nil {
			start, l.StartRow = out, dst.Channels
		}
		kernel.Product(out, start, src.data[(first+lo-reach)*src.Channels:], weights, l)
	})
	dst.clearFrame()
}

// Weights returns all weights as little-endian bfloat16: the upper halves of their float32 forms.
func (n *Network) Weights() []byte {
	var data []byte
	for _, l := range n.layers {
		for _, w := range l.weights {
			data = binary.LittleEndian.AppendUint16(data, uint16((math.Float32bits(w)+1<<15)>>16))
		}
	}
	return data
}

// SetWeights takes what Weights gave for a network of the same shape.
func (n *Network) SetWeights(data []byte) error {
	var size int
	for _, l := range n.layers {
		size += 2 * len(l.weights)
	}
	if len(data) != size {
		return fmt.Errorf("the weights have %d bytes, and the network takes %d", len(data), size)
	}
	for _, l := range n.layers {
		for i := range l.weights {
			l.weights[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data)) << 16)
			data = data[2:]
		}
	}
	return nil
}
