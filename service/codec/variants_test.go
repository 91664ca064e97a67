package codec

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"slices"
	"testing"
)

// bands has 16 greys, in runs of five.
func bands() *image.Paletted {
	img := image.NewPaletted(scene().Rect, nil)
	for i := range uint8(16) {
		img.Palette = append(img.Palette, color.Gray{17 * i})
	}
	for i := range img.Pix {
		img.Pix[i] = uint8(i / 5 % 16)
	}
	return img
}

func nibbles(row []byte) (packed []byte) {
	for pair := range slices.Chunk(row, 2) {
		packed = append(packed, pair[0]<<4|pair[len(pair)-1])
	}
	return packed
}

// runsBMP spells out the first five pixels of each row, jumps over index 0, and has runs for the rest.
func runsBMP(img *image.Paletted, depth byte) []byte {
	file := asBMP(img)
	file = file[:binary.LittleEndian.Uint32(file[bmpPixelOffset:])]
	file[bmpDepth], file[bmpCompression] = depth, 8/depth
	for _, row := range slices.Backward(slices.Collect(slices.Chunk(img.Pix, width))) {
		spelled, repeat := row[:5], byte(1)
		if depth == 4 {
			spelled, repeat = nibbles(spelled), 0x11
		}
		file = slices.Concat(file, []byte{0, 5}, spelled, []byte{0})
		for run := range slices.Chunk(row[5:], 5) {
			if run[0] == 0 {
				file = append(file, 0, 2, 5, 0)
			} else {
				file = append(file, 5, run[0]*repeat)
			}
		}
		file = append(file, 0, 0)
	}
	return append(file, 0, 1)
}

// maskedBMP has four bits for each channel of a 16-bit pixel, which holds the bands exactly.
func maskedBMP(img *image.Paletted) []byte {
	file := append(asBMP(scene())[:bmpMasks], "\x00\x0f\x00\x00\xf0\x00\x00\x00\x0f\x00\x00\x00"...)
	file[bmpDepth], file[bmpCompression], file[bmpPixelOffset] = 16, 3, byte(len(file))
	for _, row := range slices.Backward(slices.Collect(slices.Chunk(img.Pix, width))) {
		for _, level := range row {
			file = append(file, 0x11*level, level)
		}
		file = append(file, 0, 0)
	}
	return file
}

// veiled is grey, and its first rows are transparent.
func veiled() *image.NRGBA {
	img := redrawn(image.NewNRGBA(scene().Rect), redrawn(image.NewGray(scene().Rect), scene()))
	clear(img.Pix[:3*img.Stride])
	return img
}

func variantFiles() map[string][]byte {
	var packed, deep []byte
	for row := range slices.Chunk(bands().Pix, width) {
		packed = append(packed, nibbles(row)...)
	}
	var colourMap []int
	for i := range 3 * 16 {
		colourMap = append(colourMap, i%16*0x1111)
	}
	for row := range slices.Chunk(channels(veiled(), 0, 3), 2*width) {
		row = append([]byte{0, 0}, row...)
		for i, v := range row[2:] {
			deep = binary.BigEndian.AppendUint16(deep, 257*uint16(v)-257*uint16(row[i]))
		}
	}
	top, bottom := asJPEG(scene().SubImage(image.Rect(0, 0, width, 24))), asJPEG(scene().SubImage(image.Rect(0, 24, width, height)))
	return map[string][]byte{
		"RLE8":                   runsBMP(bands(), 8),
		"16-bit BMP":             maskedBMP(bands()),
		"RLE4":                   runsBMP(bands(), 4),
		"4-bit grey":             rawTIFF(tags{tagBits: {4}}, packed),
		"4-bit palette":          rawTIFF(tags{tagBits: {4}, tagPhotometric: {tiffPalette}, tagColourMap: colourMap}, packed),
		"grey and alpha":         rawTIFF(tags{tagSamples: {2}}, channels(veiled(), 0, 3)),
		"grey and alpha planes":  rawTIFF(tags{tagSamples: {2}, tagPlanar: {2}}, channels(veiled(), 0), channels(veiled(), 3)),
		"predicted 16-bit alpha": rawTIFF(tags{tagSamples: {2}, tagBits: {16}, tagPredictor: {2}}, deep),
		"JPEG strips":            rawTIFF(tags{tagSamples: {3}, tagPhotometric: {tiffYCbCr}, tagCompression: {7}, tagRowsPerStrip: {24}}, top, bottom),
	}
}

func TestTIFFAndBMPVariants(t *testing.T) {
	files := variantFiles()
	for _, name := range []string{"RLE8", "RLE4", "16-bit BMP", "4-bit grey", "4-bit palette"} {
		t.Run(name, func(t *testing.T) { wantPicture(t, files[name], bands(), 0, "") })
	}
	for _, name := range []string{"grey and alpha", "grey and alpha planes", "predicted 16-bit alpha"} {
		t.Run(name, func(t *testing.T) { wantPicture(t, files[name], veiled(), 0, "") })
	}
	wantPicture(t, files["JPEG strips"], scene(), 5, "")
	_, _, err := DecodeScribbles(files["JPEG strips"], width, height)
	wantRefusal(t, err, Unsupported, "lossy")
}

func TestLabelIDsSurviveBeingSavedAsRGB(t *testing.T) {
	sheet := image.NewGray(scene().Rect)
	for i, id := range []byte{3, 7, 200} {
		copy(sheet.Pix[(5+9*i)*width:], bytes.Repeat([]byte{id}, 2*width))
	}
	labels, _, err := DecodeScribbles(asPNG(redrawn(image.NewRGBA(sheet.Rect), sheet)), width, height)
	if err != nil || !slices.EqualFunc(labels.Pix, sheet.Pix, func(got uint16, want byte) bool { return got == uint16(want) }) {
		t.Errorf("the ids were lost: %v", err)
	}
}
