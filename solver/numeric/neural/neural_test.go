package neural

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomNumbers(random *rand.Rand, n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(random.NormFloat64())
	}
	return x
}

func randomize(t *Tensor, random *rand.Rand) {
	for y := range t.Height {
		copy(t.Row(y), randomNumbers(random, len(t.Row(y))))
	}
}

func TestConvolutionMatchesItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	n := New(16)
	out := n.Rectified(Input, 3, 32)
	weights := n.layers[out].weights
	copy(weights, randomNumbers(random, len(weights)))
	values := make(Values, len(n.layers))
	for _, size := range [][2]int{{23, 17}, {1, 1}, {5, 3}} {
		in := &values[Input]
		in.Resize(size[0], size[1], 16)
		randomize(in, random)
		n.compute(values, int(out))
		for i := range size[0] * size[1] * 32 {
			x, y, c := i/32%size[0], i/32/size[0], i%32
			want := weights[9*16*32+c]
			for row := range 9 * 16 {
				if u, v := x+row/16%3-1, y+row/48-1; u >= 0 && v >= 0 && u < size[0] && v < size[1] {
					want += in.At(u, v)[row%16] * weights[row*32+c]
				}
			}
			if got := values[out].At(x, y)[c]; math.Abs(float64(got-max(0, want))) > 1e-3 {
				t.Fatalf("size %v, cell (%d, %d), channel %d: got %v, want %v", size, x, y, c, got, max(0, want))
			}
		}
	}
}

// everyLayer returns a trainer whose network has each kind of layer, and a loss that runs it both ways.
func everyLayer(random *rand.Rand) (trainer *Trainer, loss func() float64) {
	n := New(16)
	fine := n.Rectified(Input, 3, 32)
	out := n.Linear(n.Rectified(n.Join(fine, n.Rectified(n.Halve(fine), 3, 32)), 3, 16), 16)
	trainer = NewTrainer(n, random)
	trainer.Values[Input].Resize(6, 4, 16)
	randomize(&trainer.Values[Input], random)
	return trainer, func() (sum float64) {
		trainer.Forward()
		for y := range 4 {
			for i, v := range trainer.Values[out].Row(y) {
				miss := v - trainer.Values[Input].Row(y)[i]
				trainer.Slopes[out].Row(y)[i] = miss
				sum += float64(miss) * float64(miss) / 2
			}
		}
		trainer.Backward()
		return sum
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	trainer, loss := everyLayer(random)
	loss()
	var gradients [][]float32
	for _, g := range trainer.gradients {
		gradients = append(gradients, slices.Clone(g))
	}
	for i, l := range trainer.network.layers {
		if l.operation != convolve {
			continue
		}
		for _, j := range []int{random.IntN(len(l.weights)), random.IntN(len(l.weights)), len(l.weights) - 1} {
			const h = 1e-3
			l.weights[j] += h
			above := loss()
			l.weights[j] -= 2 * h
			want := (above - loss()) / (2 * h)
			l.weights[j] += h
			if got := float64(gradients[i][j]); math.Abs(got-want) > 0.01+0.02*math.Abs(want) {
				t.Errorf("layer %d, weight %d: gradient %v, finite difference %v", i, j, got, want)
			}
		}
	}
}

func TestFittedWeightsSurviveStorage(t *testing.T) {
	trainer, loss := everyLayer(rand.New(rand.NewPCG(1, 4)))
	first := loss()
	for step := range 60 {
		trainer.Step(0.05*float32(60-step)/60, 0)
		loss()
	}
	data := Save(trainer.network)
	Load(trainer.network, data)
	if last := loss(); last > first/20 {
		t.Errorf("the loss fell only from %v to %v", first, last)
	}
	defer func() {
		if recover() == nil {
			t.Error("weights of the wrong size were taken")
		}
	}()
	Load(trainer.network, data[2:])
}

func TestSharedMemoryChangesNoResult(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 5))
	trainer, _ := everyLayer(random)
	n, input := trainer.network, &trainer.Values[Input]
	if slices.Max(n.donors()) == Input {
		t.Fatal("no layer takes another's memory")
	}
	for _, width := range []int{6, 40, 2} {
		input.Resize(width, 4, 16)
		randomize(input, random)
		trainer.Forward()
		n.Evaluate(func(own *Tensor) { *own = *input }, func(values Values) {
			if last := len(values) - 1; !slices.Equal(values[last].data, trainer.Values[last].data) {
				t.Errorf("width %d: the results differ", width)
			}
		})
	}
}

func TestApproximations(t *testing.T) {
	for x := -30.0; x < 30; x += 0.01 {
		if got, want := float64(Sigmoid(float32(x))), 1/(1+math.Exp(-x)); math.Abs(got-want) > 0.001 {
			t.Fatalf("Sigmoid(%v) = %v, want %v", x, got, want)
		}
		if got := float64(Log2(float32(math.Exp2(x)))); math.Abs(got-x) > 0.01 {
			t.Fatalf("Log2(2^%v) = %v", x, got)
		}
	}
}
