package main

import (
	"log"
	"math"
	"math/rand/v2"

	"segmentd/solver/affinity/contour"
	"segmentd/solver/cue"
	"segmentd/solver/numeric/neural"
)

const (
	cropSide     = 144
	cropsPerStep = 4
	drawnCrops   = 0.1
	// boundaryWeight makes up in part for how few pixels lie on a boundary.
	boundaryWeight = 3
	// textureWeight balances the two losses.
	textureWeight = 0.5
)

// fitContour fits the contour network on random crops.
func fitContour(photos []photo, steps int, random *rand.Rand) *contour.Model {
	model := contour.NewModel()
	trainer := neural.NewTrainer(model.Network, random)
	var boundaryError, textureError float64
	for step := range steps {
		for range cropsPerStep {
			zoom := math.Exp(0.8*random.Float64() - 0.45)
			crop := vary(photos[random.IntN(len(photos))], cropSide, cropSide, zoom, randomAngle(random), drawnCrops, random)
			contour.SetInput(&trainer.Values[neural.Input], crop.Lab())
			trainer.Forward()
			boundaryError += boundarySlopes(&trainer.Slopes[model.Boundary], &trainer.Values[model.Boundary], crop)
			textureError += textureSlopes(&trainer.Slopes[model.Texture], &trainer.Values[model.Texture], crop, random)
			trainer.Backward()
		}
		trainer.Step(learningRate(0.016, step, steps), 0.03)
		if every := 500; (step+1)%every == 0 {
			crops := float64(every * cropsPerStep)
			log.Printf("contour: step %d of %d, squared error %.5f on boundaries, %.4f on textures",
				step+1, steps, boundaryError/crops, textureError/crops)
			boundaryError, textureError = 0, 0
		}
	}
	return model
}

// randomAngle is mostly small, since photographs have an up.
func randomAngle(random *rand.Rand) float64 {
	switch chance := random.Float64(); {
	case chance < 0.1:
		return 2 * math.Pi * random.Float64()
	case chance < 0.5:
		return 0.25 * random.NormFloat64()
	}
	return 0
}

// learningRate rises to its peak over the first steps, and falls in a straight line to zero.
func learningRate(peak float32, step, steps int) float32 {
	return peak * min(float32(step+1)/min(50, float32(steps)/10), 1-float32(step)/float32(steps))
}

// boundarySlopes differentiates the weighted cross-entropy with the share of people who drew a boundary
// beside each pixel. It returns the mean squared error.
func boundarySlopes(slopes, odds *neural.Tensor, crop photo) float64 {
	width, pixels := crop.Width, float32(crop.Width*crop.Height)
	drawn := make([]uint8, crop.Width*crop.Height)
	for _, truth := range crop.truths {
		for i := width; i < len(truth)-width; i++ {
			if own := truth[i]; own != truth[i-1] || own != truth[i+1] || own != truth[i-width] || own != truth[i+width] {
				drawn[i]++
			}
		}
	}
	var squares float32
	for y := 1; y < crop.Height-1; y++ {
		oddsRow, slopeRow := odds.Row(y/2), slopes.Row(y/2)
		for x := 1; x < width-1; x++ {
			at := x/2*odds.Channels + contour.Corner(x, y)
			share := float32(drawn[y*width+x]) / float32(len(crop.truths))
			weight := 1 + (boundaryWeight-1)*share
			miss := weight*neural.Sigmoid(oddsRow[at]) - boundaryWeight*share
			slopeRow[at] = miss / pixels
			squares += miss * miss / weight
		}
	}
	return float64(squares / pixels)
}

// textureSlopes draws pairs of places, and differentiates the cross-entropy between the share of people
// who put both in one segment and a probability that falls with their descriptors' distance.
// It returns the mean squared error.
func textureSlopes(slopes, textures *neural.Tensor, crop photo, random *rand.Rand) float64 {
	const pairs, oddsWhenEqual = 1500, 3.5
	near := func(at, side int) int { return min(max(at+int(10*random.NormFloat64()), 0), side-1) }
	pixel := func(x, y int) int {
		return (y*crop.Width+x)*cue.TextureCell + (crop.Width+1)*cue.TextureCell/2
	}
	var squares float32
	for range pairs {
		x, y := random.IntN(textures.Width), random.IntN(textures.Height)
		u, v := near(x, textures.Width), near(y, textures.Height)
		var together, squared float32
		for _, truth := range crop.truths {
			if truth[pixel(x, y)] == truth[pixel(u, v)] {
				together += 1 / float32(len(crop.truths))
			}
		}
		a, b := textures.At(x, y)[:cue.TextureDims], textures.At(u, v)
		for c := range a {
			squared += (a[c] - b[c]) * (a[c] - b[c])
		}
		distance := float32(math.Sqrt(float64(squared + 0.01)))
		miss := neural.Sigmoid(oddsWhenEqual-distance) - together
		squares += miss * miss
		slopeA, slopeB := slopes.At(x, y), slopes.At(u, v)
		for c := range a {
			pull := textureWeight * miss * (a[c] - b[c]) / distance / pairs
			slopeA[c] -= pull
			slopeB[c] += pull
		}
	}
	return float64(squares / pairs)
}
