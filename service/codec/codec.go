// Package codec reads the files that people have: pictures, scribbles and truths.
//
// Each format has a file here that walks its container without decoding a pixel. That finds the size,
// the metadata and a missing end, and the variants that the format's decoder would misread. The pixels
// are then one call to a decoder, and Decode brings them to one form: upright 8-bit sRGB.
package codec

import (
	"bytes"
	"errors"
	"fmt"
	"image"

	"golang.org/x/image/tiff"

	"segmentd/service/codec/srgb"
	"segmentd/solver/picture"
)

// Limits are checked against a file's header, before anything is decoded.
type Limits struct {
	// MaxPixels is the largest width times height. Zero means the default.
	MaxPixels int64
}

// DefaultLimits lie above what cameras give.
var DefaultLimits = Limits{MaxPixels: 100_000_000}

// Info is what a file's header tells.
type Info struct {
	// Format is "PNG", "JPEG", "WebP", "TIFF", "BMP", "GIF" or "AVIF".
	Format string
	// Width and Height are as displayed, after any orientation.
	Width, Height int
	// DecodeBytes estimates the peak memory of Decode, its result included.
	DecodeBytes int64
}

// Decoded is a picture in upright 8-bit sRGB, with its origin at (0, 0).
type Decoded struct {
	Image *image.NRGBA
	// Notes tell the user what was done to the picture that they might not expect.
	Notes []string
}

// file is what a walk through a container finds.
type file struct {
	format        string
	width, height int // as stored
	orientation   orientation
	colours       srgb.Space
	lossy         bool
	// grey marks a grey file that its decoder may return as RGBA.
	grey  bool
	notes []string
	// bytesPerPixel is what decode allocates, and setupBytes what it needs whatever the size.
	bytesPerPixel, setupBytes int64
	// short tells that the file holds too little data for the size that it declares.
	short bool
	// cutOff, if set, looks for a truncation that the headers cannot show. It may cost as much as decode.
	cutOff func() bool
	// scans counts those of a JPEG.
	scans  int
	decode func() (image.Image, error)
}

const firstFrameNote = "the file holds several frames or pages; the first was used"

func walk(data []byte) (*file, error) {
	at := func(offset int, magic string) bool {
		return len(data) >= offset && bytes.HasPrefix(data[offset:], []byte(magic))
	}
	switch {
	case at(0, pngMagic):
		return walkPNG(data)
	case at(0, "\xff\xd8\xff"):
		return walkJPEG(data)
	case at(0, "RIFF") && at(8, "WEBP"):
		return walkWebP(data)
	case at(0, "II*\x00"), at(0, "MM\x00*"), at(0, "II+\x00"), at(0, "MM\x00+"):
		return walkTIFF(data)
	case at(0, "BM") && at(16, "\x00\x00"):
		return walkBMP(data)
	case at(0, "GIF87a"), at(0, "GIF89a"):
		return walkGIF(data)
	case at(4, "ftyp") && hasAVIFBrand(data):
		return walkAVIF(data)
	}
	return nil, unrecognized(data)
}

func open(data []byte, limits Limits) (*file, error) {
	f, err := walk(data)
	if err != nil {
		return nil, err
	}
	if limits.MaxPixels == 0 {
		limits = DefaultLimits
	}
	switch {
	case f.width <= 0 || f.height <= 0:
		return nil, damaged(f.format, "its header gives no size")
	case int64(f.width) > limits.MaxPixels/int64(f.height):
		return nil, refuse(TooLarge, "%dx%d is %.4g megapixels, over the limit of %.4g; scale the picture down",
			f.width, f.height, float64(f.width)*float64(f.height)/1e6, float64(limits.MaxPixels)/1e6)
	case f.short, f.cutOff != nil && f.cutOff():
		return nil, truncated(f.format)
	}
	return f, nil
}

func (f *file) info() Info {
	width, height := f.orientation.size(f.width, f.height)
	perPixel := f.bytesPerPixel + 4
	if f.orientation.turns() {
		perPixel += 4
	}
	return Info{f.format, width, height, f.setupBytes + int64(width)*int64(height)*perPixel}
}

// pixels runs the format's decoder.
func (f *file) pixels() (img image.Image, err error) {
	defer func() {
		if cause := recover(); cause != nil { // A decoder that trips over one file must not end a batch or a server.
			img, err = nil, damaged(f.format, fmt.Sprint(cause))
		}
	}()
	img, err = f.decode()
	switch {
	case errors.As(err, new(tiff.UnsupportedError)):
		return nil, unsupported(fmt.Sprintf("this kind of %s (%v)", f.format, err))
	case err != nil:
		return nil, damaged(f.format, err.Error())
	case img.Bounds() != image.Rect(0, 0, f.width, f.height):
		return nil, damaged(f.format, "its pixels and its header differ in size")
	}
	return img, nil
}

// Probe tells a picture's format and size without decoding it. Its errors are of type *Error.
func Probe(data []byte, limits Limits) (Info, error) {
	f, err := open(data, limits)
	if err != nil {
		return Info{}, err
	}
	return f.info(), nil
}

// Decode reads a picture, of a format told by its content. Its errors are of type *Error.
func Decode(data []byte, limits Limits) (Decoded, error) {
	f, err := open(data, limits)
	if err != nil {
		return Decoded{}, err
	}
	img, err := f.pixels()
	if err != nil {
		return Decoded{}, err
	}
	img, depthNote := narrow(img)
	img, colourNote := f.colours.Convert(img)
	notes := f.notes
	for _, note := range []string{depthNote, colourNote} {
		if note != "" {
			notes = append(notes, note)
		}
	}
	return Decoded{f.orientation.upright(picture.From(img)).Image(), notes}, nil
}
