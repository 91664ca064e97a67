package neural

import (
	"slices"

	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/parallel"
)

// Values holds a tensor for each layer. It can be used again, at any size.
type Values []Tensor

// Evaluate has fill size and write the input, and shows read the result. Only the input and the layers
// that no other reads are valid then, and only until read returns: the rest have passed their memory on.
func (n *Network) Evaluate(fill func(input *Tensor), read func(Values)) {
	values, reused := n.spare.Get().(*Values)
	if !reused {
		values = new(make(Values, len(n.layers)))
	}
	defer n.spare.Put(values)
	fill(&(*values)[Input])
	for i, donor := range n.donors() {
		if donor != Input {
			(*values)[i].data = (*values)[donor].data
		}
		n.compute(*values, i)
	}
	read(*values)
}

// findDonors names for each layer an earlier one whose memory it can take, or else Input.
func (n *Network) findDonors() []Layer {
	lastReader := make([]int, len(n.layers))
	for i, l := range n.layers {
		lastReader[l.from], lastReader[l.coarse] = i, i
	}
	donors := make([]Layer, len(n.layers))
	for i, l := range n.layers {
		for j := 1; j < i; j++ {
			spent, fits := lastReader[j] > 0 && lastReader[j] < i, n.layers[j].depth == l.depth && n.layers[j].channels >= l.channels
			if spent && fits && !slices.Contains(donors, Layer(j)) {
				donors[i] = Layer(j)
			}
		}
	}
	return donors
}

func (n *Network) compute(values Values, i int) {
	l := n.layers[i]
	dst, src := &values[i], &values[l.from]
	switch l.operation {
	case convolve:
		dst.reshape(src.Width, src.Height, l.channels)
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

// pieceCells keeps a piece of a convolution in the first-level cache.
const pieceCells = 256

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
