package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/color/palette"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"segmentd/service/codec/jpeg"
)

func patched(file []byte, at int, with string) []byte {
	file = slices.Clone(file)
	copy(file[at:], with)
	return file
}

func everyFormat() map[string][]byte {
	files := losslessFiles(scene())
	files["JPEG"] = asJPEG(scene())
	maps.Copy(files, variantFiles())
	files["GIF"] = asGIF(redrawn(image.NewPaletted(scene().Rect, palette.Plan9), scene()))
	return files
}

func TestUnsupportedFormatsAreNamed(t *testing.T) {
	photo := asJPEG(scene())
	frame := bytes.Index(photo, []byte{0xff, jpegBaseline})
	strip := make([]byte, 4*width*height)
	for name, file := range map[string][]byte{
		"HEIC":           []byte("\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1heic"),
		"PDF":            []byte("%PDF-1.7\n"),
		"SVG":            []byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`),
		"unknown":        {1, 2, 3, 0, 0, 9},
		"arithmetic":     patched(photo, frame+1, "\xc9"),
		"lossless JPEG":  patched(photo, frame+1, "\xc3"),
		"12-bit JPEG":    patched(photo, frame+4, "\x0c"),
		"floating-point": rawTIFF(tags{tagBits: {32}, tagSampleFormat: {3}}, strip),
		"old-style JPEG": rawTIFF(tags{tagCompression: {6}}, strip),
		"5 channels":     rawTIFF(tags{tagSamples: {5}}, strip),
		"raw file":       rawTIFF(tags{tagSubfileType: {1}}, strip),
		"BMP with this":  patched(asBMP(scene()), bmpCompression, "\x01"),
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Probe(file, DefaultLimits)
			wantRefusal(t, err, Unsupported, name, "convert it to PNG")
		})
	}
}

func TestTruncatedFilesAreRefusedFromTheirHeaders(t *testing.T) {
	for name, file := range everyFormat() {
		for length := 20; length < len(file)-8; length += 1 + length/20 {
			if _, err := Probe(file[:length], DefaultLimits); err == nil || !strings.Contains(err.Error(), "truncated") {
				t.Errorf("%s, cut to %d of %d bytes: %v", name, length, len(file), err)
			}
		}
	}
}

func TestJPEGNeedsNoEndMarker(t *testing.T) {
	file := asJPEG(scene())
	wantPicture(t, file[:len(file)-2], decode(t, file).Image, 0, "")
}

func TestTIFFsThatWouldDecodeForMinutesAreRefused(t *testing.T) {
	for want, fields := range map[string]tags{
		"65536 JPEG strips": {tagHeight: {maxTIFFScans + 1}, tagRowsPerStrip: {1}},
		"past its edges":    {tagHeight: {1 << 20}, tagTileWidth: {1024}, tagTileHeight: {1024}},
	} {
		fields[tagCompression] = []int{7}
		_, err := Probe(rawTIFF(fields, asJPEG(scene())), DefaultLimits)
		wantRefusal(t, err, TooLarge, want)
	}
}

func TestHalfAPictureWithAnEndIsRefused(t *testing.T) {
	photo := asJPEG(scene())
	for _, file := range [][]byte{
		append(slices.Clone(photo[:len(photo)-300]), 0xff, jpegEnd),
		rawPNG(width, height, 8, 0, 0, make([]byte, (width+1)*height/2)),
		rawTIFF(tags{}, make([]byte, width*height/2)),
	} {
		_, err := Decode(file, DefaultLimits)
		wantRefusal(t, err, Malformed, "truncated")
	}
}

// declaring makes small files that claim to be square pictures with the given side.
func declaring(side int) map[string][]byte {
	files := everyFormat()
	big, little := string(binary.BigEndian.AppendUint16(nil, uint16(side))), string(binary.LittleEndian.AppendUint16(nil, uint16(side)))
	return map[string][]byte{
		"PNG":  rawPNG(side, side, 8, 2, 0, nil),
		"JPEG": patched(files["JPEG"], bytes.Index(files["JPEG"], []byte{0xff, jpegBaseline})+5, big+big),
		"BMP":  patched(files["BMP"], bmpWidth, little+"\x00\x00"+little),
		"TIFF": rawTIFF(tags{tagWidth: {side}, tagHeight: {side}, tagCompression: {8}}, deflated(nil)),
		"GIF":  patched(files["GIF"], 6, little+little),
	}
}

func TestDeclaredSizesCostNoMemory(t *testing.T) {
	huge, empty := declaring(60_000), declaring(9_000)
	delete(empty, "GIF") // A small frame on a large canvas is sound.
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, file := range huge {
		_, err := Decode(file, DefaultLimits)
		wantRefusal(t, err, TooLarge, "60000x60000", "limit of 100")
	}
	for _, file := range empty {
		_, err := Decode(file, DefaultLimits)
		wantRefusal(t, err, Malformed, "truncated")
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 1<<20 {
		t.Errorf("the refusals took %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
}

func TestLimits(t *testing.T) {
	if _, err := Probe(asPNG(scene()), Limits{MaxPixels: width * height}); err != nil {
		t.Error(err)
	}
	_, err := Probe(asPNG(scene()), Limits{MaxPixels: width*height - 1})
	wantRefusal(t, err, TooLarge)

	photo := asJPEG(scene())
	scan := photo[bytes.Index(photo, []byte{0xff, jpegScan}) : len(photo)-2]
	_, err = Probe(slices.Concat(photo[:len(photo)-2], bytes.Repeat(scan, jpeg.MaxScans), photo[len(photo)-2:]), DefaultLimits)
	wantRefusal(t, err, TooLarge, "scans")
}

func FuzzDecode(f *testing.F) {
	for _, file := range everyFormat() {
		f.Add(file)
	}
	f.Add(withPNGProfile(asPNG(scene()), matrixProfile(1.8, srgbPrimaries)))
	f.Add(withSegment(asJPEG(scene()), jpegProfile, append([]byte("ICC_PROFILE\x00\x01\x01"), matrixProfile(1.8, srgbPrimaries)...)))
	f.Add(withSegment(asJPEG(scene()), jpegExif, append([]byte(exifPrefix), exif(6)...)))
	f.Add(webpAnimation(riffChunk("VP8L", []byte("\x2f\x00\x00\x00\x10\x07\x10\x11\x11\x88\x88\xfe\x07")), 2))
	f.Add(heifHeader(width, height, 1))
	f.Fuzz(func(t *testing.T, file []byte) {
		limits := Limits{MaxPixels: 1 << 16}
		info, err := Probe(file, limits)
		var decoded Decoded
		if err == nil && info.Format != "AVIF" { // Its sandbox is too slow to start.
			decoded, err = Decode(file, limits)
		}
		if err != nil && !errors.As(err, new(*Error)) {
			t.Errorf("an error of no kind: %v", err)
		}
		if decoded.Image != nil && decoded.Image.Rect != image.Rect(0, 0, info.Width, info.Height) {
			t.Errorf("%v was probed as %+v", decoded.Image.Rect, info)
		}
	})
}
