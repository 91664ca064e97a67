package codec

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"segmentd/sample"
	"segmentd/solver"
	"segmentd/solver/constraint"
)

const side = 96

var sheet = image.Rect(0, 0, side, side)

// stroke is a straight line, or a dab if its ends are one.
type stroke struct {
	x0, y0, x1, y1 float64
	colour         color.NRGBA
}

func (s stroke) distance(x, y int) float64 {
	dx, dy, px, py := s.x1-s.x0, s.y1-s.y0, float64(x)-s.x0, float64(y)-s.y0
	along := max(0, min(1, (px*dx+py*dy)/max(1e-9, dx*dx+dy*dy)))
	return math.Hypot(px-along*dx, py-along*dy)
}

// tips give a brush's opacity at a distance from its path.
var tips = map[string]func(distance float64) float64{
	"hard":         func(d float64) float64 { return math.Floor(min(1, 3/(d+0.01))) },
	"anti-aliased": func(d float64) float64 { return max(0, min(1, 3.5-d)) },
	"hairline":     func(d float64) float64 { return max(0, 1.1-max(d, 0.1)) },
	"feathered":    func(d float64) float64 { return max(0, min(1, (7-d)/5)) },
	"airbrush":     func(d float64) float64 { return 0.8 * math.Exp(-d*d/18) },
}

func paint(ground color.NRGBA, tip func(float64) float64, strokes []stroke) *image.NRGBA {
	img := image.NewNRGBA(sheet)
	for y := range side {
		for x := range side {
			alpha := float64(ground.A) / 255
			mix := [3]float64{alpha * float64(ground.R), alpha * float64(ground.G), alpha * float64(ground.B)}
			for _, s := range strokes {
				opacity := tip(s.distance(x, y))
				for c, v := range [3]uint8{s.colour.R, s.colour.G, s.colour.B} {
					mix[c] += opacity * (float64(v) - mix[c])
				}
				alpha += opacity * (1 - alpha)
			}
			// As a canvas does, keep premultiplied bytes.
			img.Set(x, y, color.RGBA{uint8(mix[0] + 0.5), uint8(mix[1] + 0.5), uint8(mix[2] + 0.5), uint8(255*alpha + 0.5)})
		}
	}
	return img
}

var (
	red, orange, green, blue = color.NRGBA{230, 20, 20, 255}, color.NRGBA{255, 160, 0, 255}, color.NRGBA{0, 170, 40, 255}, color.NRGBA{30, 60, 255, 255}
	black, grey, white       = color.NRGBA{A: 255}, color.NRGBA{128, 128, 128, 255}, color.NRGBA{255, 255, 255, 255}
	grounds                  = map[string]color.NRGBA{"transparent": {}, "black": black, "white": white}
)

// wantStrokes checks that brush i became label i+1, along its strokes and nowhere else.
func wantStrokes(t *testing.T, file []byte, strokes []stroke, brushes ...color.NRGBA) {
	t.Helper()
	labels, told, err := DecodeScribbles(file, side, side)
	if err != nil {
		t.Fatal(err)
	}
	if told.Reading != ByColor || len(told.Labels) != len(brushes) {
		t.Fatalf("read as %+v, want %d colours", told, len(brushes))
	}
	for i, label := range labels.Pix {
		if label != 0 && !slices.ContainsFunc(strokes, func(s stroke) bool { return s.colour == brushes[label-1] && s.distance(i%side, i/side) < 6 }) {
			t.Fatalf("(%d, %d) has label %d, far from that brush", i%side, i/side, label)
		}
	}
	for _, s := range strokes {
		if got, want := labels.At(int(s.x0), int(s.y0)), slices.Index(brushes, s.colour)+1; int(got) != want {
			t.Errorf("the stroke from (%v, %v) has label %d, want %d", s.x0, s.y0, got, want)
		}
	}
}

func TestEachBrushColourIsOneLabel(t *testing.T) {
	strokes := []stroke{
		{8, 10, 86, 31, blue}, {20, 45, 60, 5, red}, // These cross.
		{10, 85, 50, 66, green}, {80, 80, 80, 80, orange}, {75, 55, 88, 50, red},
	}
	for groundName, ground := range grounds {
		for tipName, tip := range tips {
			t.Run(tipName+" on "+groundName, func(t *testing.T) {
				wantStrokes(t, asPNG(paint(ground, tip, strokes)), strokes, red, orange, green, blue)
			})
		}
	}
}

func TestGreyBrushes(t *testing.T) {
	for _, c := range []struct {
		ground string
		dark   color.NRGBA
		light  color.NRGBA
	}{{"white", black, grey}, {"black", grey, white}, {"transparent", black, white}} {
		for _, tipName := range []string{"anti-aliased", "feathered", "airbrush"} {
			t.Run(tipName+" on "+c.ground, func(t *testing.T) {
				strokes := []stroke{{8, 10, 86, 31, c.dark}, {10, 85, 80, 60, c.light}}
				img := paint(grounds[c.ground], tips[tipName], strokes)
				wantStrokes(t, asPNG(img), strokes, c.dark, c.light)
				if c.ground != "transparent" {
					wantStrokes(t, asPNG(redrawn(image.NewGray(sheet), img)), strokes, c.dark, c.light)
					wantStrokes(t, asPNG(redrawn(image.NewGray16(sheet), img)), strokes, c.dark, c.light)
				}
			})
		}
	}
	crossing := []stroke{{8, 10, 86, 80, grey}, {10, 85, 80, 10, black}}
	wantStrokes(t, asPNG(redrawn(image.NewGray(sheet), paint(white, tips["anti-aliased"], crossing))), crossing, black, grey)
}

func TestAGroundThatIsNotZeroMeansColours(t *testing.T) {
	strokes := []stroke{{8, 10, 86, 31, black}, {10, 85, 80, 60, grey}}
	img := paint(white, tips["hard"], strokes)
	wantStrokes(t, asPNG(redrawn(image.NewGray(sheet), img)), strokes, black, grey)
	file := asPNG(redrawn(image.NewPaletted(sheet, color.Palette{black, grey, white}), img))
	wantStrokes(t, file, strokes, black, grey)
	if _, told, _ := DecodeScribbles(file, side, side); told.Ground != "#ffffff" || told.Labels[1].Color != "#808080" {
		t.Errorf("the job would say %+v", told)
	}
}

// labelFiles saves label ids in each kind of file that can hold them.
func labelFiles(ids []uint16) map[string][]byte {
	deep, plain, indexed := image.NewGray16(sheet), image.NewGray(sheet), image.NewPaletted(sheet, nil)
	for i := range 256 {
		indexed.Palette = append(indexed.Palette, color.NRGBA{uint8(i * 97), uint8(i * 59), uint8(i * 31), 255})
	}
	for i, id := range ids {
		deep.Pix[2*i], deep.Pix[2*i+1], plain.Pix[i], indexed.Pix[i] = uint8(id>>8), uint8(id), uint8(id), uint8(id)
	}
	if slices.Max(ids) > 255 {
		return map[string][]byte{"16-bit": asPNG(deep)}
	}
	return map[string][]byte{"16-bit": asPNG(deep), "grey": asPNG(plain), "palette": asPNG(indexed), "BMP": asBMP(indexed)}
}

func TestLabelIDsSurvive(t *testing.T) {
	for _, set := range [][3]uint16{{1, 2, 3}, {3, 7, 200}, {3, 7, 300}, {64, 128, 255}} {
		for name, layout := range map[string]func(x, y int) int{
			"touching bars": func(x, y int) int { return max(0, x-80) / 4 },
			"single pixels": func(x, y int) int { return map[[2]int]int{{5, 5}: 1, {6, 5}: 2, {90, 95}: 3}[[2]int{x, y}] },
			"mostly filled": func(x, y int) int { return [...]int{0, 0, 1, 2, 2, 2, 2, 2, 2, 2, 2, 3}[x/8] },
			"no ground":     func(x, y int) int { return 1 + x/32 },
		} {
			ids := make([]uint16, side*side)
			for i := range ids {
				if n := layout(i%side, i/side); n > 0 {
					ids[i] = set[n-1]
				}
			}
			for kind, file := range labelFiles(ids) {
				t.Run(fmt.Sprint(set, name, kind), func(t *testing.T) {
					labels, told, err := DecodeScribbles(file, side, side)
					if err != nil || told.Reading != ByValue || !slices.Equal(labels.Pix, ids) {
						t.Errorf("as scribbles: %+v, %v", told, err)
					}
					if truth, err := DecodeTruth(file, side, side); err != nil || !slices.Equal(truth.Pix, ids) {
						t.Errorf("as a truth: other labels, or %v", err)
					}
				})
			}
		}
	}
}

func TestColourTruths(t *testing.T) {
	drawing, want := sample.Drawing(side, side, 1)
	drawing.Set(0, 0, black)
	truth, err := DecodeTruth(asPNG(drawing), side, side)
	if err != nil {
		t.Fatal(err)
	}
	pairs := map[[2]uint16]bool{}
	for i, label := range truth.Pix[1:] {
		pairs[[2]uint16{label, want.Pix[i+1]}] = true
	}
	if truth.Pix[0] != 0 || len(pairs) != sample.Segments || slices.Max(truth.Pix) != sample.Segments {
		t.Errorf("black is %d, and the labels pair up as %v", truth.Pix[0], pairs)
	}
	_, err = DecodeTruth(asPNG(paint(white, tips["anti-aliased"], []stroke{{8, 10, 86, 31, red}})), side, side)
	wantRefusal(t, err, Malformed, "truth", "blend")
}

func TestWhatHoldsNoLabelsIsRefused(t *testing.T) {
	var options solver.Options
	_, err := Parts{Scribbles: asPNG(scene())}.Apply(width, height, &options)
	wantRefusal(t, err, Malformed, "scribbles", "photo")
	_, err = Parts{Scribbles: asJPEG(scene())}.Apply(width, height, &options)
	wantRefusal(t, err, Unsupported, "JPEG", "PNG")
	_, err = Parts{Scribbles: asPNG(scene())}.Apply(height, width, &options)
	wantRefusal(t, err, Mismatch, "45x34", "34x45", "orientation")
	_, err = Parts{Truths: [][]byte{asPNG(image.NewGray(sheet)), asPNG(scene())}}.Apply(side, side, &options)
	wantRefusal(t, err, Mismatch, "truth 2", "45x34", "96x96")
}

func TestScribblesTurnWithTheirOrientation(t *testing.T) {
	img := image.NewNRGBA(scene().Rect)
	img.Set(40, 3, red)
	labels, _, err := DecodeScribbles(withChunk(asPNG(stored(img, 6)), chunk("eXIf", exif(6))), width, height)
	if err != nil || labels.At(40, 3) != 1 {
		t.Errorf("the mark moved, or %v", err)
	}
}

func checkScribbles(t *testing.T, file []byte, width, height int) {
	labels, told, err := DecodeScribbles(file, width, height)
	if err != nil {
		if !errors.As(err, new(*Error)) {
			t.Errorf("an error of no kind: %v", err)
		}
		return
	}
	marked := len(slices.DeleteFunc(slices.Clone(labels.Pix), func(label uint16) bool { return label == 0 }))
	for i, b := range told.Labels {
		if marked -= b.Pixels; told.Reading == ByColor && (b.Label != i+1 || i >= constraint.MaxGroups) {
			t.Fatalf("the colours' labels have a gap, or are too many: %+v", told)
		}
	}
	if labels.Width != width || labels.Height != height || marked != 0 {
		t.Errorf("%dx%d labels, of which %d are not told", labels.Width, labels.Height, marked)
	}
}

func FuzzScribblesFile(f *testing.F) {
	for _, file := range labelFiles(slices.Repeat([]uint16{0, 0, 0, 3}, side*side/4)) {
		f.Add(file)
	}
	f.Add(asPNG(paint(white, tips["airbrush"], []stroke{{8, 10, 86, 31, red}})))
	f.Fuzz(func(t *testing.T, file []byte) { checkScribbles(t, file, side, side) })
}

// FuzzScribblesPixels gets past the checksums that stop most of FuzzScribblesFile's files.
func FuzzScribblesPixels(f *testing.F) {
	f.Add([]byte{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 60, 120, 255, 255, 130, 70, 0}, uint8(7), uint8(0))
	f.Add(paint(color.NRGBA{}, tips["feathered"], []stroke{{8, 1, 20, 3, red}}).Pix[:4*4*side], uint8(side-1), uint8(3))
	f.Fuzz(func(t *testing.T, pix []byte, widthLess1, kind uint8) {
		w, size := int(widthLess1)+1, int(kind%4)+1
		var rows []byte
		for ; len(pix) >= w*size; pix = pix[w*size:] {
			rows = append(append(rows, 0), pix[:w*size]...)
		}
		h := len(rows) / (w*size + 1)
		checkScribbles(t, rawPNG(w, h, 8, [...]byte{1: 0, 2: 4, 3: 2, 4: 6}[size], 0, rows), w, h)
	})
}
