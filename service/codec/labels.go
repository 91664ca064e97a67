package codec

import (
	"encoding/binary"
	"image"
	"math"

	"segmentd/solver/picture"
)

// openLabels decodes a label map, which must be lossless and have the picture's size.
func openLabels(data []byte, width, height int) (*file, image.Image, error) {
	f, err := open(data, Limits{MaxPixels: math.MaxInt64})
	if err != nil {
		return nil, nil, err
	}
	if f.lossy {
		return nil, nil, refuse(Unsupported, "a lossy %s file does not keep labels exact; save it from its source as PNG", f.format)
	}
	if info := f.info(); info.Width != width || info.Height != height {
		hint := "they must be the same"
		if info.Width == height && info.Height == width {
			hint = "draw on the picture as it is displayed, after its EXIF orientation"
		}
		return nil, nil, refuse(Mismatch, "its size is %dx%d and the picture's is %dx%d; %s", info.Width, info.Height, width, height, hint)
	}
	img, err := f.pixels()
	return f, img, err
}

// valuesOf gives each pixel's grey value or palette index. It is nil for a colour picture.
func valuesOf(img image.Image, grey bool) *picture.Labels {
	var pix []uint8
	step, deep := 1, false
	switch m := img.(type) {
	case *image.Paletted:
		pix = m.Pix
	case *image.Gray:
		pix = m.Pix
	case *image.Gray16:
		pix, step, deep = m.Pix, 2, true
	case *image.RGBA, *image.NRGBA:
		pix, step = samplesOf(img), 4
	case *image.RGBA64, *image.NRGBA64:
		pix, step, deep = samplesOf(img), 8, true
	}
	if pix == nil || step > 2 && !grey {
		return nil
	}
	values := picture.NewLabels(img.Bounds().Dx(), img.Bounds().Dy())
	picture.Rows(values.Width, values.Height, func(top, bottom int) {
		readValues(values.Pix[top*values.Width:bottom*values.Width], pix[step*top*values.Width:], step, deep)
	})
	return values
}

func readValues(dst []uint16, src []uint8, step int, deep bool) {
	if deep {
		for i := range dst {
			dst[i] = binary.BigEndian.Uint16(src[step*i:])
		}
		return
	}
	for i := range dst {
		dst[i] = uint16(src[step*i])
	}
}

func clearHidden(values *picture.Labels, colours *picture.Picture) {
	if colours.Hidden == 0 {
		return
	}
	for i := range values.Pix {
		if !colours.Visible(i) {
			values.Pix[i] = 0
		}
	}
}

// DecodeLabels reads a labels.png back. It trusts the file's size.
func DecodeLabels(data []byte) (*picture.Labels, error) {
	f, err := open(data, Limits{MaxPixels: math.MaxInt32})
	if err != nil {
		return nil, inPart("labels", err)
	}
	img, err := f.pixels()
	if err != nil {
		return nil, inPart("labels", err)
	}
	labels := valuesOf(img, f.grey)
	if labels == nil {
		return nil, &Error{Malformed, "labels", "the file is neither grey nor palette"}
	}
	return labels, nil
}
