package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func TestCellKernelsMatchTheirTwins(t *testing.T) {
	shapes := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		l := Layout{
			Rows: TileRows * (1 + shapes.IntN(3)), Runs: 1 + shapes.IntN(3), Steps: 1 + shapes.IntN(20),
			ARow: shapes.IntN(9), ARun: shapes.IntN(9), AStep: shapes.IntN(9),
			Columns: TileColumns * (1 + shapes.IntN(5)), Floor: -float32(shapes.IntN(3)),
		}
		l.StartRow = l.Columns * shapes.IntN(2)
		compare(t, fmt.Sprintf("Product and AddScaled, %+v", l), func(rng *rand.Rand) []float32 {
			dst, start, a, b := random[float32](rng, 4096), random[float32](rng, 2048), random[float32](rng, 512), random[float32](rng, 5000)
			Product(dst, start, a, b, l)
			AddScaled(Strided{dst[2048:], l.Columns + 1}, Strided{start, l.StartRow}, 0.25, Strided{a, l.ARow}, l.Rows-1, l.Columns)
			return dst
		})
	}
}

func TestPixelKernelsMatchTheirTwins(t *testing.T) {
	// Damaged files give coefficients of any size, and must still give the same pixels everywhere.
	for _, largest := range []int{3, 100, 1 << 15} {
		compare(t, fmt.Sprint("InverseDCT and FromYCbCr, up to ", largest), func(rng *rand.Rand) (out []float64) {
			blocks, samples, pixels := make([]Block, 30), make([]uint8, 2048), make([]uint8, 4*601)
			for i := range 64 * len(blocks) {
				blocks[i/64][i%64] = int16(rng.IntN(2*largest) - largest)
			}
			InverseDCT(samples, 250, blocks)
			FromYCbCr(pixels, samples, samples[601:], samples[1202:])
			for _, v := range append(samples, pixels...) {
				out = append(out, float64(v))
			}
			return out
		})
	}
}

func TestInverseDCTMatchesItsDefinition(t *testing.T) {
	wave := func(frequency, at int) float64 {
		if frequency == 0 {
			return math.Sqrt(1.0 / 8)
		}
		return math.Cos(float64((2*at+1)*frequency)*math.Pi/16) / 2
	}
	rng, samples := rand.New(rand.NewPCG(1, 3)), make([]uint8, 64)
	for range 100 {
		var block Block
		for i := range block {
			block[i] = int16((rng.IntN(1001) - 500) / (1 + i))
		}
		InverseDCT(samples, 8, []Block{block})
		for at, got := range samples {
			want := 128.0
			for i, c := range block {
				want += float64(c) * wave(i%8, at%8) * wave(i/8, at/8)
			}
			if want = min(max(want, 0), 255); math.Abs(float64(got)-want) > 0.6 {
				t.Fatalf("sample %d of %v is %d, not %.2f", at, block, got, want)
			}
		}
	}
}
