package codec

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"slices"

	"golang.org/x/image/tiff"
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

func (p tiffPage) read(d directory, photometric, samples int) (image.Image, error) {
	d = d.with(tagPhotometric, photometric).with(tagBits, slices.Repeat([]int{p.bits}, samples)...)
	return tiff.Decode(bytes.NewReader(d.describe(p.data, tiffPixelTags)))
}

func (p tiffPage) decode() (image.Image, error) {
	switch {
	case p.jpeg():
		return p.decodeJPEG()
	case p.bits == 2 || p.bits == 4:
		return p.decodePacked()
	case p.samples == 1:
		return p.decodeOneChannel()
	}
	pix, err := p.interleaved()
	if err != nil {
		return nil, err
	}
	bounds := p.bounds()
	sampleBytes := p.bits / 8
	stride, fourth := 4*sampleBytes*bounds.Dx(), p.first(tagExtraSamples, tiffStraightAlpha)
	if p.photometric == tiffCMYK {
		return &image.CMYK{Pix: pix, Stride: stride, Rect: bounds}, nil
	}
	if p.samples == 3 || fourth == tiffUnspecified {
		for i := 4 * sampleBytes; i <= len(pix); i += 4 * sampleBytes {
			pix[i-sampleBytes], pix[i-1] = 0xff, 0xff
		}
	}
	switch {
	case p.bits == 8 && fourth == tiffPremultiplied:
		return &image.RGBA{Pix: pix, Stride: stride, Rect: bounds}, nil
	case p.bits == 8:
		return &image.NRGBA{Pix: pix, Stride: stride, Rect: bounds}, nil
	case fourth == tiffPremultiplied:
		return &image.RGBA64{Pix: pix, Stride: stride, Rect: bounds}, nil
	}
	return &image.NRGBA64{Pix: pix, Stride: stride, Rect: bounds}, nil
}

func (p tiffPage) decodeOneChannel() (image.Image, error) {
	// The decoder shows a fax's white runs as white, even where the file says that zero is black.
	photometric, inverted := p.photometric, p.fax() && p.photometric == tiffBlackIsZero
	if inverted {
		photometric = tiffWhiteIsZero
	}
	img, err := p.read(p.directory, photometric, 1)
	if err != nil {
		return nil, err
	}
	pix := samplesOf(img)
	switch {
	case inverted:
		for i := range pix {
			pix[i] ^= 0xff
		}
	case p.signed && hasNegative(pix):
		for i := 0; i < len(pix); i += 2 {
			pix[i] ^= 0x80 // Adds 32768.
		}
	}
	return img, nil
}

func hasNegative(bigEndian16 []byte) bool {
	for i := 0; i < len(bigEndian16); i += 2 {
		if bigEndian16[i] >= 0x80 {
			return true
		}
	}
	return false
}

// interleaved returns four samples for each pixel, whatever they mean.
func (p tiffPage) interleaved() ([]byte, error) {
	if p.samples == 2 {
		return p.greyAndAlpha()
	}
	if !p.planar {
		img, err := p.read(p.with(tagExtraSamples, tiffStraightAlpha), tiffRGB, p.samples)
		if err != nil {
			return nil, err
		}
		return samplesOf(img), nil
	}
	var pix []byte
	size := p.bits / 8
	for channel := range p.samples {
		plane, err := p.plane(channel)
		if err != nil {
			return nil, err
		}
		if pix == nil {
			pix = make([]byte, 4*len(plane))
		}
		for i := 0; i < len(plane); i += size {
			at := 4*i + channel*size
			pix[at], pix[at+size-1] = plane[i], plane[i+size-1]
		}
	}
	return pix, nil
}

func (p tiffPage) plane(channel int) ([]byte, error) {
	img, err := p.read(p.share(p.offsets, channel, p.samples).share(p.lengths, channel, p.samples), tiffBlackIsZero, 1)
	return samplesOf(img), err
}

func samplesOf(img image.Image) []byte {
	switch m := img.(type) {
	case *image.Gray:
		return m.Pix
	case *image.Gray16:
		return m.Pix
	case *image.RGBA:
		return m.Pix
	case *image.RGBA64:
		return m.Pix
	case *image.NRGBA:
		return m.Pix
	case *image.NRGBA64:
		return m.Pix
	}
	return nil
}
