package solver_test

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"log"

	"segmentd/solver"
	"segmentd/solver/constraint"
	"segmentd/solver/graph"
)

// flag draws three upright stripes.
func flag() image.Image {
	img := image.NewRGBA(image.Rect(0, 0, 90, 60))
	for i, c := range []color.RGBA{{0, 35, 149, 255}, {255, 255, 255, 255}, {237, 41, 57, 255}} {
		draw.Draw(img, image.Rect(30*i, 0, 30*i+30, 60), image.NewUniform(c), image.Point{}, draw.Src)
	}
	return img
}

func ExampleSegment() {
	result, err := solver.Segment(context.Background(), flag(), solver.Options{K: 3})
	if err != nil {
		log.Fatal(err)
	}
	for _, segment := range result.Summary.Segments {
		fmt.Println(segment.Label, segment.BBox, segment.MeanColor)
	}
	// Output:
	// 1 [0 0 30 60] #002395
	// 2 [30 0 30 60] #ffffff
	// 3 [60 0 30 60] #ed2939
}

func ExampleSegments() {
	result, err := solver.Segment(context.Background(), flag(), solver.Options{K: 2})
	if err != nil {
		log.Fatal(err)
	}
	recut, err := result.Hierarchy.Cut(3)
	if err != nil {
		log.Fatal(err)
	}
	for _, segment := range solver.Segments(flag(), recut) {
		fmt.Println(segment.Area, segment.MeanColor)
	}
	// Unordered output:
	// 1800 #002395
	// 1800 #ffffff
	// 1800 #ed2939
}

func ExamplePrepared() {
	prepared := solver.Prepare(flag())
	marks := constraint.Set{Groups: []constraint.Group{
		{Label: 7, Points: []constraint.Point{{10, 30}, {80, 30}}},
		{Label: 9, Points: []constraint.Point{{45, 30}}},
	}}
	result, err := prepared.Segment(context.Background(), solver.Options{Constraints: marks})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Labels.At(0, 0), result.Labels.At(50, 0), result.Labels.At(89, 0))
	// Output: 7 9 7
}

func ExampleCluster() {
	triangles := graph.FromEdges(6, []graph.Edge{
		{A: 0, B: 1, Weight: 1}, {A: 1, B: 2, Weight: 1}, {A: 2, B: 0, Weight: 1}, {A: 2, B: 3, Weight: 0.01},
		{A: 3, B: 4, Weight: 1}, {A: 4, B: 5, Weight: 1}, {A: 5, B: 3, Weight: 1},
	})
	apart := graph.Links{Cannot: [][2]int32{{0, 5}}}
	clustering, err := solver.Cluster(context.Background(), triangles, apart, solver.Options{K: 2})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(clustering.Labels)
	// Output: [1 1 1 2 2 2]
}
