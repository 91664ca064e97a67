//go:build !race

package codec

import (
	"bytes"
	"image"
	"io"
	"slices"
	"testing"

	"github.com/gen2brain/avif"
	"github.com/gen2brain/webp"
)

// The encoders here are libwebp and libavif, in WebAssembly, which the race detector makes very slow to compile.

func withHole(img *image.NRGBA) *image.NRGBA {
	clear(img.Pix[:8*img.Stride])
	return img
}

func TestWebP(t *testing.T) {
	t.Parallel()
	encode := func(img image.Image, lossless bool) []byte {
		return written(func(w io.Writer) error { return webp.Encode(w, img, webp.Options{Quality: 95, Lossless: lossless}) })
	}
	lossless := encode(scene(), true)
	wantPicture(t, lossless, scene(), 0, "")
	wantPicture(t, encode(withHole(scene()), false), withHole(scene()), 5, "")

	// Taken for JPEG's range, black and white would be 16 and 20 off.
	for _, level := range []uint8{0, 255} {
		flat := image.NewGray(scene().Rect)
		copy(flat.Pix, bytes.Repeat([]byte{level}, len(flat.Pix)))
		wantPicture(t, encode(flat, false), flat, 1, "")
	}

	canvas := image.NewNRGBA(image.Rect(0, 0, width+2, height+4))
	copyRect(canvas, scene().Rect.Add(image.Pt(2, 4)), scene(), image.Point{})
	wantPicture(t, webpAnimation(lossless[12:], 2000), canvas, 0, "first")

	turned := riffChunk("RIFF", slices.Concat(encode(stored(scene(), 6), true)[8:], riffChunk("EXIF", exif(6))))
	wantPicture(t, turned, scene(), 0, "")

	_, err := Probe(lossless[:len(lossless)/2], DefaultLimits)
	wantRefusal(t, err, Malformed, "truncated")
	_, err = Probe(patched(webpAnimation(lossless[12:], 1), 24, "\xff\xff\x00\xff\xff"), DefaultLimits)
	wantRefusal(t, err, TooLarge)
}

func TestAVIF(t *testing.T) {
	t.Parallel()
	file := written(func(w io.Writer) error {
		return avif.Encode(w, withHole(scene()), avif.Options{Quality: 95, QualityAlpha: 100, Speed: 10})
	})
	wantPicture(t, file, withHole(scene()), 2, "")

	_, err := Probe(file[:len(file)-50], DefaultLimits)
	wantRefusal(t, err, Malformed, "truncated")

	pixels := bytes.Index(file, []byte("mdat")) + 4
	_, err = Decode(patched(file, pixels, string(make([]byte, len(file)-pixels))), DefaultLimits)
	wantRefusal(t, err, Malformed, "AV1")
}
