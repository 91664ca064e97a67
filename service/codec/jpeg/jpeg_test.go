package jpeg

import (
	"bytes"
	"flag"
	"image"
	"image/draw"
	"image/jpeg"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"testing"

	"segmentd/sample"
)

// Go's encoder writes only baseline 4:2:0 and grey. The files in testdata are one drawing, which testdata/make.py saves in other ways.
func saved(t testing.TB, name string) []byte {
	t.Helper()
	file, err := os.ReadFile(filepath.Join("testdata", name+".jpg"))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func encode(img image.Image, quality int) []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, img, &jpeg.Options{Quality: quality}) // A buffer cannot fail.
	return file.Bytes()
}

func decode(file []byte) (image.Image, error) {
	f, err := Read(file)
	if err != nil {
		return nil, err
	}
	return f.Decode()
}

func samples(img image.Image) []uint8 {
	out := image.NewRGBA(img.Bounds())
	draw.Draw(out, out.Rect, img, image.Point{}, draw.Src)
	return out.Pix
}

// difference is the largest and the mean one between the samples of two pictures of one size.
func difference(a, b image.Image) (largest int, mean float64) {
	these, those := samples(a), samples(b)
	for i, v := range these {
		d := int(max(v, those[i]) - min(v, those[i]))
		largest, mean = max(largest, d), mean+float64(d)/float64(len(these))
	}
	return largest, mean
}

// rounding is how far two sound decoders may differ: by 1 in luma, and 1 in a chroma that counts nearly twice.
const rounding = 3

func compare(t *testing.T, name string, ours, theirs []byte, largest int, mean float64) {
	t.Helper()
	got, err := decode(ours)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	want, err := jpeg.Decode(bytes.NewReader(theirs))
	if err != nil || got.Bounds() != want.Bounds() {
		t.Fatalf("%s: we have %v, and image/jpeg another size or %v", name, got.Bounds(), err)
	}
	if l, m := difference(got, want); l > largest || m > mean {
		t.Errorf("%s: samples differ from image/jpeg's by up to %d, and by %.3f in the mean", name, l, m)
	}
}

func TestRandomPicturesMatchTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 200 {
		width, height := 1+random.IntN(70), 1+random.IntN(150)
		img := image.Image(sample.Noise(width, height, uint64(i)))
		if i%3 == 0 {
			grey := image.NewGray(img.Bounds())
			draw.Draw(grey, grey.Rect, img, image.Point{}, draw.Src)
			img = grey
		}
		file := encode(img, 1+random.IntN(100))
		compare(t, img.Bounds().String(), file, file, rounding, 0.5)
	}
}

// The guesses fail on a flat stretch, whose bits repeat, and its MCUs overflow a strip.
func TestThreadsChangeNoPixel(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	img := sample.Noise(900, 700, 1)
	draw.Draw(img, image.Rect(0, 100, 900, 450), image.White, image.Point{}, draw.Src)
	file := encode(img, 60)
	compare(t, "a large picture", file, file, rounding, 0.5)
	runtime.GOMAXPROCS(1)
	want, _ := decode(file)
	runtime.GOMAXPROCS(8)
	for range 10 {
		if got, err := decode(file); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("the pixels differ, or %v", err)
		}
	}
}

var variants = []string{"baseline", "progressive", "restarts", "progressive-restarts", "411", "rgb", "cmyk", "cmyk-420", "uneven"}

func TestVariantsMatchTheStandardLibrary(t *testing.T) {
	for _, name := range []string{"baseline", "progressive", "restarts", "411", "rgb", "cmyk"} {
		compare(t, name, saved(t, name), saved(t, name), rounding, 0.1)
	}
	// image/jpeg refuses these. The first has the coefficients of its partner, and the others coarser colour.
	compare(t, "progressive-restarts", saved(t, "progressive-restarts"), saved(t, "baseline"), rounding, 0.1)
	compare(t, "cmyk-420", saved(t, "cmyk-420"), saved(t, "cmyk"), 50, 4)
	compare(t, "uneven", saved(t, "uneven"), saved(t, "rgb"), 40, 3)
}

// The standard forbids a step of zero, but libjpeg and image/jpeg read it.
func TestZeroStepsKeepLaterScansInStep(t *testing.T) {
	file := saved(t, "progressive")
	const header, kept = 5, 10
	clear(file[bytes.Index(file, []byte{0xff, markQuantization})+header:][kept:64])
	compare(t, "zero steps", file, file, rounding, 0.1)
}

func TestDamageIsReported(t *testing.T) {
	restarts := saved(t, "restarts")
	second := bytes.Index(restarts, []byte{0xff, markRestart + 1})
	third := bytes.Index(restarts, []byte{0xff, markRestart + 2})
	damaged := map[string][]byte{"a lost interval": append(bytes.Clone(restarts[:second]), restarts[third:]...)}
	for _, name := range variants {
		file := saved(t, name)
		damaged[name+" without its last bytes"] = append(file[:len(file)-6], 0xff, markEnd)
	}
	for name, file := range damaged {
		if _, err := decode(file); err == nil {
			t.Errorf("%s gave a picture", name)
		}
	}
}

func TestOnlyTheEndMarkerMayBeMissing(t *testing.T) {
	whole := func(data []byte) bool {
		f, err := Read(data)
		return err == nil && !f.Short && !f.CutOff()
	}
	for _, name := range variants {
		file := saved(t, name)
		end := len(file) - 2
		want, _ := decode(file)
		for _, length := range []int{end, end + 1} {
			if got, err := decode(file[:length]); !whole(file[:length]) || err != nil || !bytes.Equal(samples(got), samples(want)) {
				t.Errorf("%s without its last %d bytes is refused or differs: %v", name, len(file)-length, err)
			}
		}
		for length := end - 1; length > 0; length -= 1 + (end-length)/20 {
			if whole(file[:length]) {
				t.Errorf("%s passes with %d of %d bytes", name, length, len(file))
			}
		}
		if lastScan := bytes.LastIndex(file, []byte{0xff, markScan}); whole(file[:lastScan]) {
			t.Errorf("%s passes without its last scan", name)
		}
		if whole(append(file[:end-20], make([]byte, 4096)...)) {
			t.Errorf("%s passes with zeros for its end", name)
		}
	}
}

var photo = flag.String("photo", "testdata/baseline.jpg", "the file that BenchmarkDecode reads")

func BenchmarkDecode(b *testing.B) {
	file, err := os.ReadFile(*photo)
	if err != nil {
		b.Fatal(err)
	}
	for name, read := range map[string]func([]byte) (image.Image, error){
		"ours": decode, "standard": func(file []byte) (image.Image, error) { return jpeg.Decode(bytes.NewReader(file)) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := read(file); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// FuzzDecode takes any bytes for a file. A picture must have its declared size, and not depend on the threads' timing.
func FuzzDecode(f *testing.F) {
	for _, name := range variants {
		f.Add(saved(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Read(data)
		if err != nil || file.Width*file.Height > 1<<16 {
			return
		}
		first, err := file.Decode()
		second, again := file.Decode()
		if (err == nil) != (again == nil) {
			t.Fatalf("%v, and then %v", err, again)
		}
		if err == nil && (first.Bounds() != image.Rect(0, 0, file.Width, file.Height) || !bytes.Equal(samples(first), samples(second))) {
			t.Errorf("the pictures differ, or %v is not the declared size", first.Bounds())
		}
	})
}

// FuzzCodedData changes a bit in a scan's data. Where both decoders still give a picture, it must be the same one.
func FuzzCodedData(f *testing.F) {
	for i := range 300 {
		f.Add(uint8(i), uint16(7919*i))
	}
	f.Fuzz(func(t *testing.T, variant uint8, bit uint16) {
		file := saved(t, variants[int(variant)%len(variants)])
		scans, _ := Read(file)
		coded := scans.scans[int(variant)/len(variants)%len(scans.scans)].coded
		coded[int(bit/8)%len(coded)] ^= 1 << (bit % 8)
		got, err := decode(file)
		want, theirs := jpeg.Decode(bytes.NewReader(file))
		if err != nil || theirs != nil {
			return
		}
		if largest, _ := difference(got, want); largest > rounding {
			t.Errorf("samples differ by up to %d", largest)
		}
	})
}
