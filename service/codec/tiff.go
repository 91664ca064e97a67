package codec

import (
	"cmp"
	"fmt"
	"image"
	"slices"
)

// The values of tagPhotometric.
const (
	tiffWhiteIsZero = 0
	tiffBlackIsZero = 1
	tiffRGB         = 2
	tiffPalette     = 3
	tiffCMYK        = 5
	tiffYCbCr       = 6
)

// The values of tagExtraSamples.
const (
	tiffUnspecified   = 0
	tiffPremultiplied = 1
	tiffStraightAlpha = 2
)

// tiffPixelTags are the fields that the decoder is shown. Without the rest, damaged metadata cannot stop it.
var tiffPixelTags = []uint16{
	tagWidth, tagHeight, tagBits, tagCompression, tagPhotometric, tagFillOrder, tagStripOffsets, tagRowsPerStrip,
	tagStripBytes, tagPredictor, tagColourMap, tagTileWidth, tagTileHeight, tagTileOffsets, tagTileBytes, tagExtraSamples,
}

// tiffPage is the first picture of a TIFF.
//
// x/image/tiff reads grey, palette, RGB and RGBA in classic TIFF, and takes separate planes for
// interleaved ones. So it is handed a new directory that describes the same bytes in its terms:
// a plane as a grey picture, CMYK as RGBA, other layouts as rows of plain bytes.
type tiffPage struct {
	directory
	data                                    []byte
	bits, samples, photometric, compression int
	planar, signed                          bool
	offsets, lengths                        uint16 // the tags of the strips or tiles
}

func walkTIFF(data []byte) (*file, error) {
	tags, whole := readDirectory(data)
	if !whole {
		return nil, truncated("TIFF")
	}
	p := tiffPage{
		directory: tags, data: data, offsets: tagStripOffsets, lengths: tagStripBytes,
		bits: tags.first(tagBits, 1), samples: tags.first(tagSamples, max(1, tags.count(tagBits))),
		photometric: tags.first(tagPhotometric, tiffBlackIsZero), compression: tags.first(tagCompression, 1),
		signed: tags.first(tagSampleFormat, 1) == 2,
	}
	p.planar = p.samples > 1 && tags.first(tagPlanar, 1) == 2
	if tags.has(tagTileOffsets) {
		p.offsets, p.lengths = tagTileOffsets, tagTileBytes
	}
	if variant := cmp.Or(p.unsupportedCoding(), p.unsupportedLayout()); variant != "" {
		return nil, unsupported(variant)
	}
	f := &file{
		format: "TIFF", width: tags.first(tagWidth, 0), height: tags.first(tagHeight, 0),
		orientation: orientation(tags.first(tagOrientation, 1)), grey: p.photometric <= tiffBlackIsZero,
		bytesPerPixel: int64(max(8, p.bits)/8) * int64(4*min(2, p.samples)+p.samples), decode: p.decode, lossy: p.jpeg(),
	}
	if p.jpeg() {
		if err := p.checkJPEGWork(); err != nil {
			return nil, err
		}
		// A strip may be the whole file. It is copied behind its tables, and again without its stuffed bytes.
		f.setupBytes = 2 * int64(len(data))
	}
	f.colours.Profile = tags.fields[tagProfile].data
	f.short = !p.complete(float64(f.width) * float64(f.height) * float64(p.samples*p.bits) / 8)
	if tags.more {
		f.notes = append(f.notes, firstFrameNote)
	}
	return f, nil
}

func (p tiffPage) bounds() image.Rectangle {
	return image.Rect(0, 0, p.first(tagWidth, 0), p.first(tagHeight, 0))
}

func (p tiffPage) fax() bool { return p.compression == 3 || p.compression == 4 }

func (p tiffPage) jpeg() bool { return p.compression == 7 }

func (p tiffPage) unsupportedCoding() string {
	others := map[int]string{2: "CCITT RLE", 6: "old-style JPEG", 34712: "JPEG 2000", 34925: "LZMA", 50000: "Zstandard", 50001: "WebP"}
	switch {
	// The first picture of a raw file is a preview, which must not pass for the photo.
	case p.has(tagDNGVersion), p.first(tagSubfileType, 0)&1 != 0, string(p.data[8:11]) == "CR\x02":
		return "a camera's raw file, or a TIFF that starts with a preview,"
	case p.first(tagSampleFormat, 1) == 3:
		return "floating-point TIFF"
	case !slices.Contains([]int{1, 3, 4, 5, 7, 8, 32773, 32946}, p.compression):
		return fmt.Sprintf("TIFF with %s compression", cmp.Or(others[p.compression], fmt.Sprint("type ", p.compression)))
	case p.compression == 3 && p.first(tagFaxOptions, 0) != 0:
		return "TIFF with two-dimensional or padded Group 3 compression"
	case p.first(tagFillOrder, 1) != 1 && !p.fax(), p.first(tagPredictor, 1) > 2, p.first(tagSampleFormat, 1) > 4:
		return "TIFF with this coding of its samples"
	}
	return ""
}

func (p tiffPage) unsupportedLayout() string {
	colours := map[int]int{tiffWhiteIsZero: 1, tiffBlackIsZero: 1, tiffPalette: 1, tiffRGB: 3, tiffCMYK: 4}[p.photometric]
	switch {
	case p.jpeg():
		return p.unsupportedJPEG()
	case colours == 0:
		return "TIFF in a colour space other than grey, palette, RGB and CMYK"
	case p.bits != 8 && p.bits != 16 && (!slices.Contains([]int{1, 2, 4}, p.bits) || p.samples != 1), p.count(tagBits) > 1 && p.at(tagBits, 1) != p.bits:
		return fmt.Sprintf("%d-bit TIFF", p.bits)
	case p.bits == 16 && (p.photometric == tiffPalette || p.photometric == tiffCMYK):
		return "16-bit palette or CMYK TIFF"
	case p.bits < 8 && p.first(tagPredictor, 1) == 2:
		return fmt.Sprintf("%d-bit TIFF with a predictor", p.bits)
	case p.samples != colours && (p.samples != colours+1 || p.photometric != tiffRGB && p.photometric != tiffBlackIsZero):
		return fmt.Sprintf("TIFF with %d channels", p.samples)
	case p.signed && (p.photometric != tiffBlackIsZero || p.bits != 16 || p.samples != 1):
		return "TIFF with signed samples, other than 16-bit grey,"
	}
	return ""
}

// complete reports whether every strip or tile is in the file, and whether they can hold so many bytes of pixels.
func (p tiffPage) complete(pixelBytes float64) bool {
	pieces, total := p.count(p.offsets), 0.0
	if pieces == 0 || p.count(p.lengths) < pieces || p.has(tagBits) && p.count(tagBits) == 0 {
		return false
	}
	for i := range pieces {
		if p.at(p.offsets, i)+p.at(p.lengths, i) > len(p.data) {
			return false
		}
		total += float64(p.at(p.lengths, i))
	}
	// Pieces that overlap past the second bound would have the same bytes inflated over and over.
	const bestRatio = 4096
	return (p.fax() || total*bestRatio >= pixelBytes) && total <= float64(len(p.data))+pixelBytes
}
