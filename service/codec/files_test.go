package codec

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"

	"segmentd/sample"
	"segmentd/solver/picture"
)

// This file makes the files that the tests read.

const width, height = 45, 34

func scene() *image.NRGBA {
	img, _ := sample.Scene(width, height, 1)
	return img
}

func written(write func(io.Writer) error) []byte {
	var file bytes.Buffer
	if err := write(&file); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func asPNG(img image.Image) []byte {
	return written(func(w io.Writer) error { return png.Encode(w, img) })
}

func asBMP(img image.Image) []byte {
	return written(func(w io.Writer) error { return bmp.Encode(w, img) })
}

func asJPEG(img image.Image) []byte {
	return written(func(w io.Writer) error { return jpeg.Encode(w, img, &jpeg.Options{Quality: 95}) })
}

func asGIF(frames ...*image.Paletted) []byte {
	return written(func(w io.Writer) error {
		return gif.EncodeAll(w, &gif.GIF{Image: frames, Delay: make([]int, len(frames)), Config: image.Config{Width: width, Height: height}})
	})
}

func redrawn[T draw.Image](dst T, src image.Image) T {
	draw.Draw(dst, dst.Bounds(), src, image.Point{}, draw.Src)
	return dst
}

func deflated(data []byte) []byte {
	return written(func(w io.Writer) error {
		z := zlib.NewWriter(w)
		_, err := z.Write(data)
		return errors.Join(err, z.Close())
	})
}

func chunk(kind string, body []byte) []byte {
	out := slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(body))), []byte(kind), body)
	return binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out[4:]))
}

// withChunk puts a chunk after a PNG's header.
func withChunk(file, chunk []byte) []byte {
	return slices.Concat(file[:33], chunk, file[33:])
}

func withPNGProfile(file, profile []byte) []byte {
	return withChunk(file, chunk("iCCP", append([]byte("name\x00\x00"), deflated(profile)...)))
}

// Some of JPEG's markers.
const jpegBaseline, jpegHuffman, jpegEnd, jpegScan, jpegExif, jpegProfile = 0xc0, 0xc4, 0xd9, 0xda, 0xe1, 0xe2

// withSegment puts a segment at a JPEG's start.
func withSegment(file []byte, marker byte, body []byte) []byte {
	return slices.Concat(file[:2], binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(len(body)+2)), body, file[2:])
}

func rawPNG(width, height int, depth, colourType, interlace byte, rows []byte) []byte {
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	return slices.Concat([]byte(pngMagic), chunk("IHDR", append(header, depth, colourType, 0, 0, interlace)),
		chunk("IDAT", deflated(rows)), chunk("IEND", nil))
}

// interlacedPNG also has an alpha channel, which image/png leaves out of an opaque picture.
func interlacedPNG(img *image.NRGBA) []byte {
	var rows []byte
	for _, pass := range [][4]int{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}} {
		for y := pass[1]; y < height; y += pass[3] {
			rows = append(rows, 0)
			for x := pass[0]; x < width; x += pass[2] {
				rows = append(rows, img.Pix[img.PixOffset(x, y):][:4]...)
			}
		}
	}
	return rawPNG(width, height, 8, 6, 1, rows)
}

type tags map[uint16][]int

// rawTIFF writes a big-endian TIFF with a strip for each of the planes.
func rawTIFF(fields tags, planes ...[]byte) []byte {
	all := tags{tagWidth: {width}, tagHeight: {height}, tagBits: {8}, tagPhotometric: {tiffBlackIsZero}}
	maps.Copy(all, fields)
	data := []byte("MM\x00*\x00\x00\x00\x00\x00\x00\x00\x00")
	for _, plane := range planes {
		all[tagStripOffsets], all[tagStripBytes] = append(all[tagStripOffsets], len(data)), append(all[tagStripBytes], len(plane))
		data = append(data, plane...)
	}
	d := directory{order: binary.BigEndian, fields: map[uint16]field{}}
	for tag, values := range all {
		d = d.with(tag, values...)
	}
	return d.describe(data, slices.Collect(maps.Keys(all)))
}

// channels interleaves some of a picture's channels.
func channels(img *image.NRGBA, which ...int) (samples []byte) {
	for pixel := range slices.Chunk(img.Pix, 4) {
		for _, c := range which {
			samples = append(samples, pixel[c])
		}
	}
	return samples
}

func exif(orientation int) []byte { return rawTIFF(tags{tagOrientation: {orientation}}) }

// matrixProfile is an ICC profile with the given primaries (XYZ, adapted to D50) and gamma.
func matrixProfile(gamma float64, primaries [3][3]float64) []byte {
	fixed := func(values ...float64) (out []byte) {
		for _, v := range values {
			out = binary.BigEndian.AppendUint32(out, uint32(int32(math.Round(v*65536))))
		}
		return out
	}
	profile := make([]byte, 128)
	copy(profile[8:], "\x04\x00\x00\x00mntrRGB XYZ ")
	copy(profile[36:], "acsp")
	copy(profile[68:], fixed(0.9642, 1, 0.8249))
	profile = binary.BigEndian.AppendUint32(profile, 6)
	var bodies []byte
	add := func(name string, body []byte) {
		profile = binary.BigEndian.AppendUint32(append(profile, name...), uint32(132+6*12+len(bodies)))
		profile, bodies = binary.BigEndian.AppendUint32(profile, uint32(len(body))), append(bodies, body...)
	}
	for i, channel := range []string{"r", "g", "b"} {
		add(channel+"XYZ", append([]byte("XYZ \x00\x00\x00\x00"), fixed(primaries[i][:]...)...))
		add(channel+"TRC", append([]byte("para\x00\x00\x00\x00\x00\x00\x00\x00"), fixed(gamma)...))
	}
	return append(profile, bodies...)
}

var srgbPrimaries = [3][3]float64{{0.4361, 0.2225, 0.0139}, {0.3851, 0.7169, 0.0971}, {0.1431, 0.0606, 0.7141}}

func decode(t *testing.T, file []byte) Decoded {
	t.Helper()
	decoded, err := Decode(file, DefaultLimits)
	if err != nil {
		t.Fatal(err)
	}
	if info, err := Probe(file, DefaultLimits); err != nil || image.Pt(info.Width, info.Height) != decoded.Image.Rect.Size() {
		t.Fatalf("Probe gives %+v, %v for a picture of %v", info, err, decoded.Image.Rect)
	}
	return decoded
}

// meanError is over all four channels, in 255ths.
func meanError(got *image.NRGBA, want image.Image) float64 {
	if got.Rect.Size() != want.Bounds().Size() {
		return math.Inf(1)
	}
	sum := 0.0
	for i, v := range picture.From(want).Pix {
		sum += math.Abs(float64(v) - float64(got.Pix[i]))
	}
	return sum / float64(len(got.Pix))
}

func wantPicture(t *testing.T, file []byte, want image.Image, tolerance float64, note string) {
	t.Helper()
	got := decode(t, file)
	if e := meanError(got.Image, want); e > tolerance {
		t.Errorf("the mean error is %.3f, over %v", e, tolerance)
	}
	if notes := strings.Join(got.Notes, "; "); !strings.Contains(notes, note) || (note == "") != (notes == "") {
		t.Errorf("the notes are %q, want %q", notes, note)
	}
}

func wantRefusal(t *testing.T, err error, kind Kind, words ...string) {
	t.Helper()
	refusal, ok := errors.AsType[*Error](err)
	if !ok || refusal.Kind != kind {
		t.Fatalf("got %#v, want an error of kind %d", err, kind)
	}
	for _, word := range words {
		if !strings.Contains(refusal.Error(), word) {
			t.Errorf("%q does not say %q", refusal, word)
		}
	}
}

// webpAnimation repeats a frame's chunks, at (2, 4) on a canvas that just holds the tests' picture there.
func webpAnimation(frame []byte, count int) []byte {
	place := []byte{1, 0, 0, 2, 0, 0, width - 1, 0, 0, height - 1, 0, 0, 0, 0, 0, 0}
	return riffChunk("RIFF", slices.Concat([]byte("WEBP"), riffChunk("VP8X", []byte{2, 0, 0, 0, width + 1, 0, 0, height + 3, 0, 0}),
		bytes.Repeat(riffChunk("ANMF", append(place, frame...)), count)))
}
