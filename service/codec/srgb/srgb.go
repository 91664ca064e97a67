// Package srgb converts pictures from the colour space that their file names to sRGB.
//
// The colour engine takes a hundred times longer for a pixel than a table does, and most phone
// photos have a profile. So the engine fills a table, and the pixels are interpolated in that.
package srgb

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"

	"github.com/kovidgoyal/imaging/prism/meta"
	"github.com/kovidgoyal/imaging/prism/meta/icc"

	"segmentd/solver/picture"
)

// MaxProfileBytes lies above the largest printers' profiles.
const MaxProfileBytes = 16 << 20

// Space is what a file says of its colours. The zero value is sRGB.
type Space struct {
	// Profile is an ICC profile. It comes before the code points.
	Profile []byte
	// Primaries and Transfer are code points of ITU-T H.273.
	Primaries, Transfer int
}

// transform maps a device colour, with channels from 0 to 1, to sRGB, which it need not clamp.
type transform func(device [4]float64) (r, g, b float64)

// Convert returns an 8-bit picture in sRGB, and may overwrite img to make it. Where the space
// cannot be used, the picture comes back as it is, with a note for the user.
func (s Space) Convert(img image.Image) (converted image.Image, note string) {
	ink, isCMYK := img.(*image.CMYK)
	colours, err := s.tabulate(isCMYK)
	switch {
	case err != nil:
		return img, "the colour profile is damaged or does not suit the picture, and was ignored"
	case colours == nil:
		return img, ""
	case isCMYK:
		out := &image.NRGBA{Pix: ink.Pix, Stride: ink.Stride, Rect: ink.Rect}
		colours.apply(out)
		return out, ""
	}
	out := picture.From(img).Image()
	colours.apply(out)
	return out, ""
}

// tabulate returns nil where the colours are sRGB already.
func (s Space) tabulate(cmyk bool) (colours *table, err error) {
	defer func() {
		if cause := recover(); cause != nil { // The engine trusts a profile's counts and offsets.
			colours, err = nil, fmt.Errorf("%v", cause)
		}
	}()
	toSRGB := s.codePointTransform()
	if s.Profile != nil {
		toSRGB, err = profileTransform(s.Profile, cmyk)
	}
	if toSRGB == nil || !cmyk && isIdentity(toSRGB) {
		return nil, err
	}
	return newTable(toSRGB, cmyk), nil
}

// isIdentity finds the many profiles that are sRGB but for rounding. They must change no pixel.
func isIdentity(toSRGB transform) bool {
	const tolerance = 2.0 / 255
	levels := []float64{0.1, 0.3, 0.5, 0.8}
	for i := range 64 {
		in := [4]float64{levels[i%4], levels[i/4%4], levels[i/16]}
		r, g, b := toSRGB(in)
		if !(max(r-in[0], in[0]-r, g-in[1], in[1]-g, b-in[2], in[2]-b) < tolerance) {
			return false
		}
	}
	return true
}

func (s Space) codePointTransform() transform {
	const unspecified, linear, perceptualQuantizer, hybridLogGamma = 2, 8, 16, 18
	from := meta.SRGB
	// As in browsers, the video curves count as sRGB's, and BT.601's primaries as its primaries.
	if s.Primaries > unspecified && s.Primaries != 5 && s.Primaries != 6 {
		from.ColorPrimaries = uint8(s.Primaries)
	}
	switch s.Transfer {
	case linear:
		from.TransferCharacteristics = linear
	case perceptualQuantizer, hybridLogGamma:
		return nil // These codes are perceptual already, and sRGB would clip the highlights.
	}
	pipeline := from.PipelineToSRGB()
	if pipeline == nil {
		return nil
	}
	return func(c [4]float64) (r, g, b float64) { return pipeline.Transform(c[0], c[1], c[2]) }
}

func profileTransform(data []byte, cmyk bool) (transform, error) {
	if !countsFit(data) {
		return nil, errors.New("the profile is cut short")
	}
	profile, err := icc.DecodeProfile(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	channels := map[icc.ColorSpace]int{icc.ColorSpaceGray: 1, icc.ColorSpaceRGB: 3, icc.ColorSpaceCMYK: 4}[profile.Header.DataColorSpace]
	if cmyk != (channels == 4) {
		return nil, errors.New("the profile is for other channels")
	}
	if profile.IsSRGB() {
		return nil, nil
	}
	const compensateBlack, clamp, mapGamut, optimize = true, false, false, true
	pipeline, err := profile.CreateTransformerToSRGB(icc.RelativeColorimetricRenderingIntent, compensateBlack, channels, clamp, mapGamut, optimize)
	if err != nil {
		return nil, err
	}
	general := func(c [4]float64) (r, g, b float64) {
		var out [4]float64
		pipeline.TransformGeneral(out[:], c[:])
		return out[0], out[1], out[2]
	}
	if channels > 1 {
		return general, nil
	}
	// A grey profile is one curve. Put on each channel, it keeps any colour that the picture has.
	curve := func(v float64) float64 {
		_, grey, _ := general([4]float64{v})
		return grey
	}
	return func(c [4]float64) (r, g, b float64) { return curve(c[0]), curve(c[1]), curve(c[2]) }, nil
}

// countsFit checks the three counts that the engine allocates by before it reads:
// of the tags, of their bytes, and of a curve's points.
func countsFit(data []byte) bool {
	const tagTable, entryBytes, maxTags = 132, 12, 100 // Little CMS takes no more tags either.
	size := uint64(len(data))
	word := func(at uint64) uint64 { return uint64(binary.BigEndian.Uint32(data[at:])) }
	if size < tagTable || size > MaxProfileBytes || word(tagTable-4) > maxTags || tagTable+entryBytes*word(tagTable-4) > size {
		return false
	}
	for i := range word(tagTable - 4) {
		entry := tagTable + entryBytes*i
		start, end := word(entry+4), word(entry+4)+word(entry+8)
		if end > size || !curvesFit(data[start:end]) {
			return false
		}
	}
	return true
}

// curvesFit checks a tag that is a curve, or a table with curves in it.
func curvesFit(tag []byte) bool {
	found := bytes.HasPrefix(tag, []byte("curv")) || bytes.HasPrefix(tag, []byte("mAB ")) || bytes.HasPrefix(tag, []byte("mBA "))
	for found {
		_, tag, found = bytes.Cut(tag, []byte("curv"))
		if len(tag) >= 8 && 2*uint64(binary.BigEndian.Uint32(tag[4:])) > uint64(len(tag)) {
			return false
		}
	}
	return true
}
