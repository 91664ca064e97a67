package neural

import (
	"math"
	"sync"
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
	// depth is how often the input's grid has been halved.
	depth    int
	channels int
	window   int
	floor    float32
	// weights is a matrix with a row for each (y, x, input channel) of the window, then a row of biases.
	weights []float32
}

// Network is a list of layers, each computed from earlier ones.
// Once built and fitted, it is safe for concurrent use.
type Network struct {
	layers []layer
	// donors is findDonors, once the network is built.
	donors func() []Layer
	// spare holds *Values, so that an evaluation need not clear new ones.
	spare sync.Pool
}

// New returns a network that has only its input.
func New(channels int) *Network {
	n := &Network{layers: []layer{{channels: channels}}}
	n.donors = sync.OnceValue(n.findDonors)
	return n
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
	return n.add(layer{operation: halve, from: from, depth: 1, channels: n.layers[from].channels})
}

// Join adds the sum of a layer and an enlarged one of half its size.
func (n *Network) Join(fine, coarse Layer) Layer {
	return n.add(layer{operation: join, from: fine, coarse: coarse, channels: n.layers[fine].channels})
}

func (n *Network) add(l layer) Layer {
	l.depth += n.layers[l.from].depth
	n.layers = append(n.layers, l)
	return Layer(len(n.layers) - 1)
}

func (l layer) biases() []float32 { return l.weights[len(l.weights)-l.channels:] }
