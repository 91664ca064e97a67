package main

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	generated "segmentd/sample"
)

var (
	methods = []string{"ncut", "ccncut-soc", "ccncut-irrq", "fastge"}
	graphs  = []string{"regions", "pixels"}

	// Each of the last three has ten times the pixels of the one before.
	tiny, small, medium, large = image.Pt(64, 64), image.Pt(481, 321), image.Pt(1521, 1015), image.Pt(4810, 3210)
)

// path is a method on a graph: the default one on regions, and the papers' on pixels.
type path struct{ method, graph string }

func paths() (all []path) {
	for _, graph := range graphs {
		for _, method := range methods {
			all = append(all, path{method, graph})
		}
	}
	return all
}

func (p path) String() string { return p.method + " on " + p.graph }

func (p path) slow() bool { return p.graph == "pixels" && p.method != "ncut" && p.method != "fastge" }

// request asks for 5 segments, or gives FAST-GE 20 marked pixels.
func (p path) request(file []byte, size image.Point) request {
	r := request{query: "k=5&method=" + p.method, image: file}
	if p.graph == "pixels" {
		r.query = onPixels(p.method, "intensity", 5)
	}
	if p.method == "fastge" {
		r.query, r.scribbles = strings.Replace(r.query, "k=5", "k=auto", 1), strokes(size, 20)
	}
	return r
}

// grid runs every method, graph, affinity and rounding, with marks and without.
func (s *session) grid(ctx context.Context, r *report) error {
	p, err := s.subject(small)
	if err != nil {
		return err
	}
	h := newSheet(r, "Every combination, 0.15 megapixels, k = 5", "Method", "Graph", "Affinity", "Rounding", "Marks")
	for _, path := range paths() {
		for _, affinity := range []string{"contour", "intensity", "gpb"} {
			for _, rounding := range []string{"merge", "kmeans"} {
				query := fmt.Sprintf("k=5&method=%s&graph=%s&affinity=%s&rounding=%s", path.method, path.graph, affinity, rounding)
				for marks, scribbles := range [][]byte{nil, strokes(p.size, 200)} {
					run := s.repeating(1, 1).alone(ctx, request{query: query, image: p.file, scribbles: scribbles})
					h.add(run, p.floor, path.method, path.graph, affinity, rounding, strconv.Itoa(200*marks))
				}
			}
		}
	}
	h.judge(r)
	return ctx.Err()
}

func (s *session) scaling(ctx context.Context, r *report) error {
	h := newSheet(r, "Photos of four sizes", "Path", "Size", "First run")
	previous := map[path]sample{}
	for _, size := range []image.Point{tiny, small, medium, large} {
		p, err := s.subject(size)
		if err != nil {
			return err
		}
		for _, path := range paths() {
			if size == large && path.slow() && !s.Largest {
				continue
			}
			// A server's first run takes its memory from the system. Every size must have later ones too, to compare like with like.
			run := s.repeating(3, s.Repeats).alone(ctx, path.request(p.file, size))
			h.add(run, p.floor, path.String(), fmt.Sprintf("%d×%d", size.X, size.Y), span(run.first))
			if size == medium || size == large {
				step := fmt.Sprintf("%s, ten times the pixels up to %.1f megapixels: ", path, float64(size.X*size.Y)/1e6)
				r.atMost(step+"time", run.seconds/previous[path].seconds, 12, times)
				r.atMost(step+"peak memory", run.peak/previous[path].peak, 11, times)
			}
			previous[path] = run
		}
	}
	h.judge(r)
	return ctx.Err()
}

// stripArea has the half megapixel of the strip.
var strip, stripArea = image.Pt(10000, 50), image.Pt(866, 577)

func (s *session) hardest(ctx context.Context, r *report) error {
	photo, err := s.subject(stripArea)
	if err != nil {
		return err
	}
	band, err := s.subject(strip)
	if err != nil {
		return err
	}
	drawing, _ := generated.Drawing(stripArea.X, stripArea.Y, 41)
	names := []string{"photo", "10,000×50 strip", "flat drawing", "noise"}
	subjects := []subject{photo, band, {file: pngOf(drawing), size: stripArea}, {file: pngOf(generated.Noise(stripArea.X, stripArea.Y, 41)), size: stripArea}}
	h := newSheet(r, "Pictures of half a megapixel", "Path", "Picture")
	for _, path := range paths() {
		var seconds []float64
		for i, p := range subjects {
			run := s.alone(ctx, path.request(p.file, p.size))
			h.add(run, photo.floor, path.String(), names[i])
			seconds = append(seconds, run.seconds)
		}
		r.atMost(path.String()+": the hardest picture over the photo", slices.Max(seconds)/seconds[0], 4, times)
	}
	h.judge(r)
	return ctx.Err()
}

// counts varies the number of segments, and of marked pixels.
func (s *session) counts(ctx context.Context, r *report) error {
	p, err := s.subject(small)
	if err != nil {
		return err
	}
	h := newSheet(r, "Segments, on 0.15 megapixels, and marked pixels, on 1.5", "Path", "k", "Marks")
	for _, k := range []int{2, 16, 64, 256} {
		h.add(s.alone(ctx, request{query: fmt.Sprint("k=", k), image: p.file}), p.floor, "default", strconv.Itoa(k), "0")
		h.add(s.alone(ctx, request{query: onPixels("ncut", "intensity", k), image: p.file}), p.floor, "ncut on pixels", strconv.Itoa(k), "0")
	}
	if p, err = s.subject(medium); err != nil {
		return err
	}
	for _, marks := range []int{2, 20, 2000, 50_000, 200_000} {
		scribbles := strokes(p.size, marks)
		h.add(s.alone(ctx, request{image: p.file, scribbles: scribbles}), p.floor, "default", "2", strconv.Itoa(marks))
		h.add(s.alone(ctx, request{query: fastgeQuery, image: p.file, scribbles: scribbles}), p.floor, "fastge on pixels", "2", strconv.Itoa(marks))
	}
	h.judge(r)
	return ctx.Err()
}
