package codec

import (
	"bytes"
	"encoding/binary"
	"image"
	"io"
	"slices"
	"testing"

	"github.com/gen2brain/avif"
	"github.com/gen2brain/webp"
)

// The encoders here are libwebp and libavif, in WebAssembly.

func withHole(img *image.NRGBA) *image.NRGBA {
	clear(img.Pix[:8*img.Stride])
	return img
}

// webpAnimation repeats a frame's chunks, at (2, 4) on a canvas that just holds the tests' picture there.
func webpAnimation(frame []byte, count int) []byte {
	place := []byte{1, 0, 0, 2, 0, 0, width - 1, 0, 0, height - 1, 0, 0, 0, 0, 0, 0}
	return riffChunk("RIFF", slices.Concat([]byte("WEBP"), riffChunk("VP8X", []byte{2, 0, 0, 0, width + 1, 0, 0, height + 3, 0, 0}),
		bytes.Repeat(riffChunk("ANMF", append(place, frame...)), count)))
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

func isoBox(kind string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(8+len(body))), []byte(kind), body)
}

// heifHeader is an AVIF with no pixels, whose second item has its properties in a box of its own.
func heifHeader(width, height int, quarterTurns byte) []byte {
	version := make([]byte, 4)
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	return append(isoBox("ftyp", []byte("avif")), isoBox("meta", version, isoBox("pitm", version, []byte{0, 1}), isoBox("iprp",
		isoBox("ipco", isoBox("ispe", version, size), isoBox("irot", []byte{quarterTurns})),
		isoBox("ipma", version, []byte{0, 0, 0, 1, 0, 1, 2, 1, 0x82}),
		isoBox("ipma", version, []byte{0, 0, 0, 1, 0, 2, 1, 1})))...)
}

func TestAVIFHeader(t *testing.T) {
	if info, err := Probe(heifHeader(30, 20, 1), DefaultLimits); err != nil || info.Width != 20 || info.Height != 30 {
		t.Errorf("a quarter turn of 30x20 gives %+v, %v", info, err)
	}
	_, err := Probe(heifHeader(60_000, 60_000, 0), DefaultLimits)
	wantRefusal(t, err, TooLarge)

	joined := findBox(propertyBoxes(joinAssociations(heifHeader(30, 20, 0))), "ipma")
	if want := []byte{0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 2, 1, 0x82, 0, 2, 1, 1}; !bytes.HasPrefix(joined, want) {
		t.Errorf("the joined associations are % x", joined)
	}
}
