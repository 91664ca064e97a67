package codec

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"io"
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
	switch {
	case !slices.Contains([]int{1, 2, 4, 8, 24, 32}, depth):
		return nil, unsupported(fmt.Sprintf("%d-bit BMP", depth))
	case compression == bitFields && !bytes.HasPrefix(data[bmpMasks:], []byte(bmpPlainMasks)):
		return nil, unsupported("BMP with reordered channels")
	case compression != 0 && compression != bitFields && !runs:
		return nil, unsupported("BMP with this compression")
	}
	f := &file{format: "BMP", width: field(bmpWidth), height: max(field(bmpHeight), -field(bmpHeight)), bytesPerPixel: 4}
	colours, pixels := 0, field(bmpPixelOffset)
	if depth <= 8 {
		if colours = field(bmpColourCount); colours <= 0 || colours > 1<<depth {
			colours = 1 << depth
		}
	}
	rowBytes := (int64(f.width)*int64(depth) + 31) / 32 * 4
	switch {
	case pixels < headers+4*colours || pixels > len(data):
		f.short = true
	case runs:
		f.short = !readBMPRuns(data[pixels:], depth, func(bmpRun) {})
	default:
		f.short = float64(rowBytes)*float64(f.height) > float64(len(data)-pixels)
	}
	if headers >= bmpV5Headers && string(data[bmpColourSpace:][:4]) == "DEBM" {
		f.colours.Profile = slice(data, uint64(bmpInfoSize+field(bmpProfile)), uint64(field(bmpProfile+4)))
	}
	f.decode = func() (image.Image, error) {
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
