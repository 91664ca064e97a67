package codec

import (
	"bytes"
	"image"
	"slices"

	"golang.org/x/image/tiff"
)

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
