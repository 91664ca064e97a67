package neural

import (
	"math"
	"math/rand/v2"

	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/parallel"
)

// Trainer fits a network by gradient descent. For each example, fill Values[Input], call Forward,
// write the loss's derivatives into Slopes and call Backward. After each batch, call Step.
type Trainer struct {
	Values, Slopes Values

	network   *Network
	gradients [][]float32
	momenta   [][]float32
	// mirrored holds each convolution's adjoint, which carries slopes back to its input.
	mirrored [][]float32
}

// NewTrainer gives the network random weights (He et al. 2015) and prepares to fit them.
func NewTrainer(n *Network, random *rand.Rand) *Trainer {
	t := &Trainer{Values: make(Values, len(n.layers)), Slopes: make(Values, len(n.layers)), network: n}
	for _, l := range n.layers {
		matrix := l.weights[:max(0, len(l.weights)-l.channels)]
		spread := math.Sqrt(2 * float64(l.channels) / float64(len(matrix)))
		if l.floor == noFloor {
			spread /= 4
		}
		for i := range matrix {
			matrix[i] = float32(spread * random.NormFloat64())
		}
		t.gradients = append(t.gradients, make([]float32, len(l.weights)))
		t.momenta = append(t.momenta, make([]float32, len(l.weights)))
		t.mirrored = append(t.mirrored, make([]float32, len(matrix)))
	}
	t.mirror()
	return t
}

// Forward evaluates the network and sets all slopes to zero.
func (t *Trainer) Forward() {
	for i := range t.Values {
		t.network.compute(t.Values, i)
		v := &t.Values[i]
		t.Slopes[i].Resize(v.Width, v.Height, v.Channels)
		clear(t.Slopes[i].data)
	}
}

// Backward adds the example's gradient to the batch's.
func (t *Trainer) Backward() {
	for i := len(t.Values) - 1; i > 0; i-- {
		l := t.network.layers[i]
		slope, back := &t.Slopes[i], &t.Slopes[l.from]
		switch l.operation {
		case convolve:
			if l.floor == 0 {
				zeroWhereClipped(slope.data, t.Values[i].data)
			}
			addGradient(t.gradients[i], &t.Values[l.from], slope, l.window)
			if l.from != Input {
				convolution(back, slope, t.mirrored[i], nil, l.window, noFloor)
			}
		case halve:
			for y := range back.Height {
				addEnlarged(back, back, slope, 0.25, y)
			}
		case join:
			for j, s := range slope.data {
				back.data[j] += s
			}
			for y := range slope.Height / 2 {
				addBlocks(&t.Slopes[l.coarse], slope, 1, y)
			}
		}
	}
}

// zeroWhereClipped works on bits, since a branch here would be mispredicted half of the time.
func zeroWhereClipped(slopes, values []float32) {
	for i, v := range values[:len(slopes)] {
		positive := uint32(-int32(math.Float32bits(v)) >> 31)
		slopes[i] = math.Float32frombits(math.Float32bits(slopes[i]) & positive)
	}
}

func addGradient(gradient []float32, src, slope *Tensor, window int) {
	first, cells := slope.span()
	in, out := src.Channels, slope.Channels
	parallel.Each(window, func(y int) {
		dst := gradient[y*window*in*out:]
		corner := first + (y-window/2)*(src.Width+2) - window/2
		for lo := 0; lo < cells; lo += pieceCells {
			kernel.Product(dst, dst, src.data[(corner+lo)*in:], slope.data[(first+lo)*out:], kernel.Layout{
				Rows: window * in, Runs: 1, Steps: min(pieceCells, cells-lo),
				ARow: 1, AStep: in, Columns: out, StartRow: out, Floor: noFloor,
			})
		}
	})
	// The biases' gradient is a row of ones times the slopes; a product has at least a tile of rows.
	sums := make([]float32, kernel.TileRows*out)
	kernel.Product(sums, sums, []float32{1}, slope.data[first*out:], kernel.Layout{
		Rows: kernel.TileRows, Runs: 1, Steps: cells, Columns: out, StartRow: out, Floor: noFloor,
	})
	for c, sum := range sums[:out] {
		gradient[len(gradient)-out+c] += sum
	}
}

func (t *Trainer) mirror() {
	for i, l := range t.network.layers {
		in, out, taps := t.network.layers[l.from].channels, l.channels, l.window*l.window
		for tap := range taps {
			src, dst := l.weights[tap*in*out:], t.mirrored[i][(taps-1-tap)*in*out:]
			for a := range in {
				for b := range out {
					dst[b*in+a] = src[a*out+b]
				}
			}
		}
	}
}
