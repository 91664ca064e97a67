package form

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"segmentd/sample"
	"segmentd/service/codec"
	"segmentd/solver/picture"
)

func sourceOf(photo *image.NRGBA, labels *picture.Labels) Source {
	return Source{Labels: labels, Picture: func() (*image.NRGBA, error) { return photo, nil }}
}

func encode(t *testing.T, name string, s Source, o Options) []byte {
	t.Helper()
	f, _ := Lookup(name)
	var out bytes.Buffer
	if err := f.Encode(&out, s, o); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func encodeImage(t *testing.T, name string, s Source, o Options) image.Image {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(encode(t, name, s, o)))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// awkwardMaps are full of holes, islands and corners that touch.
func awkwardMaps() (all []*picture.Labels) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 150 {
		labels := picture.NewLabels(1+random.IntN(14), 1+random.IntN(14))
		ids := [][]uint16{{1, 1, 2}, {0, 3, 7, 300}, {1, 1, 1, 1, 1, 255}, {9}, {0}}[i%5]
		for p := range labels.Pix {
			labels.Pix[p] = ids[random.IntN(len(ids))]
		}
		all = append(all, labels)
	}
	return all
}

func TestLabelsPNGIsExact(t *testing.T) {
	_, manyStrips := sample.Drawing(700, 1600, 1)
	for _, labels := range append(awkwardMaps(), manyStrips) {
		for _, depth := range []int{0, 16} {
			file := encode(t, "labels.png", Source{Labels: labels}, Options{Depth: depth})
			got, err := codec.DecodeLabels(file)
			if err != nil || got.Width != labels.Width || !slices.Equal(got.Pix, labels.Pix) {
				t.Fatalf("depth %d: other labels, or %v", depth, err)
			}
			if isPalette := file[25] == pngPalette; isPalette != (depth == 0 && slices.Max(labels.Pix) < 256) {
				t.Fatalf("depth %d with labels up to %d gives colour type %d", depth, slices.Max(labels.Pix), file[25])
			}
		}
	}
}

func TestBytesDoNotDependOnTheCores(t *testing.T) {
	s := sourceOf(sample.Drawing(500, 900, 1))
	usual := encode(t, "overlay.png", s, Options{})
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if !bytes.Equal(usual, encode(t, "overlay.png", s, Options{})) {
		t.Error("one core writes another file")
	}
}

func TestLabelArray(t *testing.T) {
	file := encode(t, "labels.npy", Source{Labels: &picture.Labels{Width: 3, Height: 1, Pix: []uint16{3, 7, 300}}}, Options{})
	start := 10 + int(binary.LittleEndian.Uint16(file[8:]))
	if start%64 != 0 || !bytes.Contains(file[:start], []byte("'shape': (1, 3)")) || string(file[start:]) != "\x03\x00\x07\x00\x2c\x01" {
		t.Errorf("got %q", file)
	}
}

func TestMaskCutoutOverlayAndPicture(t *testing.T) {
	photo, labels := sample.Scene(41, 30, 1)
	labels.Pix[0] = 0
	s, o := sourceOf(photo, labels), Options{Label: 3}
	mask, cutout := encodeImage(t, "mask.png", s, o), encodeImage(t, "cutout.png", s, o)
	overlay, whole := encodeImage(t, "overlay.png", s, o), encodeImage(t, "picture.png", s, o)
	for i, label := range labels.Pix {
		x, y := i%41, i/41
		wantMask, wantCutout := color.Gray{}, color.NRGBA{}
		if label == 3 {
			wantMask, wantCutout = color.Gray{Y: 255}, photo.NRGBAAt(x, y)
		}
		if mask.At(x, y) != wantMask || cutout.At(x, y) != wantCutout || whole.At(x, y) != photo.At(x, y) {
			t.Fatalf("(%d, %d), of label %d: mask %v, cutout %v", x, y, label, mask.At(x, y), cutout.At(x, y))
		}
		onLine := label != 0 && (label != labels.At(min(x+1, 40), y) || label != labels.At(x, min(y+1, 29)))
		if c := overlay.At(x, y).(color.NRGBA); (c == color.NRGBA{255, 255, 255, 255}) != onLine || (c.A == 0) != (label == 0) {
			t.Fatalf("(%d, %d), of label %d: overlay %v", x, y, label, c)
		}
	}
	labels.Pix[0] = 1
	got, tint := encodeImage(t, "overlay.png", s, o).At(40, 29).(color.RGBA), Color(int(labels.At(40, 29)))
	if grey := color.GrayModel.Convert(photo.At(40, 29)).(color.Gray); got.A != 255 || (int(got.G)-(int(grey.Y)+int(tint.G))/2)/3 != 0 {
		t.Errorf("%v is not half %v and half %v", got, grey, tint)
	}
}

func TestOptionsAndNames(t *testing.T) {
	mask, _ := Lookup("mask.png")
	labels := &picture.Labels{Width: 2, Height: 1, Pix: []uint16{3, 7}}
	for _, label := range []int{0, 4, -1, 3 + 1<<16} {
		if err := mask.Check(labels, Options{Label: label}); !errors.As(err, new(*OptionError)) || !strings.Contains(err.Error(), "[3, 7]") {
			t.Errorf("label %d: %v", label, err)
		}
	}
	if name := mask.FileName("photo", Options{Label: 7}); name != "photo.mask-7.png" {
		t.Error(name)
	}
}

func TestCOCOIsColumnMajor(t *testing.T) {
	labels := picture.NewLabels(3, 40)
	for i := range labels.Pix {
		labels.Pix[i] = 1
		if x, y := i%3, i/3; x == 1 && y >= 5 && y < 38 || x == 2 && y == 1 {
			labels.Pix[i] = 300
		}
	}
	var got cocoDataset
	if err := json.Unmarshal(encode(t, "coco.json", Source{Labels: labels}, Options{}), &got); err != nil {
		t.Fatal(err)
	}
	// The counts are what pycocotools.mask.encode gives.
	want := []cocoAnnotation{
		{ID: 1, ImageID: 1, CategoryID: 1, Segmentation: cocoMask{[2]int{40, 3}, "0]1Q1fNPOS1"}, Area: 86, BBox: [4]int{0, 0, 3, 40}},
		{ID: 300, ImageID: 1, CategoryID: 300, Segmentation: cocoMask{[2]int{40, 3}, "]1Q13POS1"}, Area: 34, BBox: [4]int{1, 1, 2, 37}},
	}
	if !slices.Equal(got.Annotations, want) {
		t.Errorf("got %+v", got.Annotations)
	}
}

// fill adds a ring's winding number to each pixel, and returns its signed area. No corner may come twice.
func fill(t *testing.T, r ring, width int, winding []int) (area int) {
	seen := map[[2]int32]bool{}
	for i, from := range r[:len(r)-1] {
		to := r[i+1]
		if seen[from] || (from[0] == to[0]) == (from[1] == to[1]) || r[0] != r[len(r)-1] {
			t.Fatalf("%v is no simple closed ring", r)
		}
		seen[from] = true
		sign := int(max(-1, min(1, to[1]-from[1])))
		for y := min(from[1], to[1]); y < max(from[1], to[1]); y++ {
			for x := range int(from[0]) {
				winding[int(y)*width+x] += sign
				area += sign
			}
		}
	}
	return area
}

func TestPolygonsCoverTheirPixelsOnce(t *testing.T) {
	for _, labels := range awkwardMaps() {
		var got featureCollection
		if err := json.Unmarshal(encode(t, "segments.geojson", Source{Labels: labels}, Options{}), &got); err != nil {
			t.Fatal(err)
		}
		drawn := make([]uint16, len(labels.Pix))
		for _, f := range got.Features {
			for _, p := range f.Geometry.Coordinates {
				winding := make([]int, len(drawn))
				for i, r := range p {
					if area := fill(t, r, labels.Width, winding); (area > 0) != (i == 0) {
						t.Fatalf("ring %d has area %d", i, area)
					}
				}
				for i, w := range winding {
					drawn[i] += uint16(w * f.Properties.Label)
				}
			}
		}
		if !slices.Equal(drawn, labels.Pix) {
			t.Fatalf("%v came back as %v", labels, drawn)
		}
	}
}

// BenchmarkForms times each form of a 12-megapixel result, beside image/jpeg decoding its picture.
func BenchmarkForms(b *testing.B) {
	photo, labels := sample.Scene(4000, 3000, 1)
	var file bytes.Buffer
	if err := jpeg.Encode(&file, photo, &jpeg.Options{Quality: 90}); err != nil {
		b.Fatal(err)
	}
	measure := func(name string, work func() error) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := work(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	measure("jpeg.Decode", func() error { _, err := jpeg.Decode(bytes.NewReader(file.Bytes())); return err })
	measure("codec.Decode", func() error { _, err := codec.Decode(file.Bytes(), codec.DefaultLimits); return err })
	for _, f := range All {
		if f.Parameter == "" {
			measure(f.Name, func() error { return f.Encode(io.Discard, sourceOf(photo, labels), Options{}) })
		}
	}
}
