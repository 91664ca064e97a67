package codec

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"math/bits"
	"slices"

	"golang.org/x/image/bmp"
)

// The places of a BMP's fields, and the sizes of its headers.
const (
	bmpPixelOffset = 10
	bmpInfoSize    = 14
	bmpWidth       = 18
	bmpHeight      = 22
	bmpDepth       = 28
	bmpCompression = 30
	bmpColourCount = 46
	bmpMasks       = 54
	bmpColourSpace = 70
	bmpProfile     = 126

	bmpPlainHeaders = 54
	bmpV4Headers    = 122
	bmpV5Headers    = 138
)

// bmpPlainMasks are the red, green and blue bit masks that say the same as having none.
const bmpPlainMasks = "\x00\x00\xff\x00\x00\xff\x00\x00\xff\x00\x00\x00"

func walkBMP(data []byte) (*file, error) {
	field := func(at int) int { return int(int32(binary.LittleEndian.Uint32(data[at:]))) }
	headers := bmpInfoSize + field(bmpInfoSize)
	switch {
	case headers < bmpPlainHeaders:
		return nil, unsupported("OS/2 BMP")
	case headers > len(data):
		return nil, truncated("BMP")
	}
	const runs8, runs4, bitFields = 1, 2, 3
	depth, compression := int(binary.LittleEndian.Uint16(data[bmpDepth:])), field(bmpCompression)
	runs := compression == runs8 && depth == 8 || compression == runs4 && depth == 4
	masked := compression == bitFields && (depth == 16 || depth == 32)
	switch {
	case !slices.Contains([]int{1, 2, 4, 8, 16, 24, 32}, depth):
		return nil, unsupported(fmt.Sprintf("%d-bit BMP", depth))
	case compression != 0 && !runs && !masked:
		return nil, unsupported("BMP with this compression")
	}
	f := &file{format: "BMP", width: field(bmpWidth), height: max(field(bmpHeight), -field(bmpHeight)), bytesPerPixel: 4}
	colours, pixels := 0, field(bmpPixelOffset)
	if depth <= 8 {
		if colours = field(bmpColourCount); colours <= 0 || colours > 1<<depth {
			colours = 1 << depth
		}
	}
	switch {
	case pixels < headers+4*colours || pixels > len(data):
		f.short = true
	case runs:
		f.short = !readBMPRuns(data[pixels:], depth, func(bmpRun) {})
	default:
		f.short = float64(bmpRowBytes(f.width, depth))*float64(f.height) > float64(len(data)-pixels)
	}
	if headers >= bmpV5Headers && string(data[bmpColourSpace:][:4]) == "DEBM" {
		f.colours.Profile = slice(data, uint64(bmpInfoSize+field(bmpProfile)), uint64(field(bmpProfile+4)))
	}
	f.decode = func() (image.Image, error) {
		if depth == 16 || masked && !bytes.HasPrefix(data[bmpMasks:], []byte(bmpPlainMasks)) {
			masks := [4]uint32{0x7c00, 0x03e0, 0x001f}
			for c := 0; masked && c < len(masks) && (c < 3 || headers >= bmpColourSpace); c++ {
				masks[c] = uint32(field(bmpMasks + 4*c))
			}
			return unpackBMP(data[pixels:], f.width, field(bmpHeight), depth, masks), nil
		}
		// x/image/bmp takes few kinds of header, and no gap before the pixels, so it is given a plain one.
		plain := make([]byte, bmpPlainHeaders, bmpV4Headers)
		copy(plain, data)
		if depth == 32 && headers >= bmpColourSpace && field(bmpMasks+len(bmpPlainMasks)) != 0 {
			plain = plain[:bmpV4Headers] // The longer header tells it that the fourth byte is alpha.
		}
		binary.LittleEndian.PutUint32(plain[bmpInfoSize:], uint32(len(plain)-bmpInfoSize))
		binary.LittleEndian.PutUint32(plain[bmpCompression:], 0)
		binary.LittleEndian.PutUint32(plain[bmpColourCount:], uint32(colours))
		plain = append(plain, data[headers:][:4*colours]...)
		binary.LittleEndian.PutUint32(plain[bmpPixelOffset:], uint32(len(plain)))
		rows := data[pixels:]
		if runs {
			rows = expandBMPRuns(rows, depth, f.width, f.height)
			binary.LittleEndian.PutUint16(plain[bmpDepth:], 8)
		}
		return bmp.Decode(io.MultiReader(bytes.NewReader(plain), bytes.NewReader(rows)))
	}
	return f, nil
}

func bmpRowBytes(width, depth int) int { return (width*depth + 31) / 32 * 4 }

// unpackBMP reads pixels whose red, green, blue and alpha lie under masks, which x/image/bmp cannot.
// The rows go upwards unless the height is negative.
func unpackBMP(rows []byte, width, height, depth int, masks [4]uint32) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, max(height, -height)))
	for y := range img.Rect.Dy() {
		row, out := rows[y*bmpRowBytes(width, depth):], img.Pix[y*img.Stride:]
		if height > 0 {
			out = img.Pix[(height-1-y)*img.Stride:]
		}
		for x := range width {
			var pixel [4]byte
			copy(pixel[:depth/8], row[x*depth/8:])
			out[4*x+3] = 255
			for c, mask := range masks {
				if mask != 0 {
					shift := bits.TrailingZeros32(mask)
					value, top := uint64(binary.LittleEndian.Uint32(pixel[:])&mask>>shift), uint64(mask>>shift)
					out[4*x+c] = uint8((255*value + top/2) / top)
				}
			}
		}
	}
	return img
}
