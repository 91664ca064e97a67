package form

import (
	"encoding/binary"
	"io"
	"slices"

	"segmentd/solver/picture"
)

// pixelsPerLineWidth thickens the outlines of a large picture, which is looked at scaled down.
const pixelsPerLineWidth = 1200

// writeOverlay writes the picture in grey, half tinted with the labels' colours, with white lines between segments.
// With its own colours left in, two segments could mix to the same shade.
func writeOverlay(w io.Writer, s Source, _ Options) error {
	photo, err := s.Picture()
	if err != nil {
		return err
	}
	labels := s.Labels
	// A pixel is a little-endian word. With the low bit of each channel dropped, halves add without a carry.
	const halves, channels, alpha = 0x007f7f7f, 0x00010101, 0xff000000
	tints := make([]uint32, highestLabel(labels)+1)
	for label := range tints {
		c := Color(label)
		tints[label] = binary.LittleEndian.Uint32([]byte{c.R, c.G, c.B, 0}) >> 1 & halves
	}
	out := pngImage{width: labels.Width, height: labels.Height, depth: 8, colourType: pngRGB, pixelBytes: 3}
	if slices.Contains(labels.Pix, 0) {
		out.colourType, out.pixelBytes = pngRGBA, 4
	}
	step := out.pixelBytes
	out.row = func(dst []byte, y int) {
		pix := photo.Pix[y*photo.Stride:]
		for x, label := range labelRow(labels, y) {
			var mixed uint32
			if label != 0 {
				c := binary.LittleEndian.Uint32(pix[4*x:])
				halfGrey := (77*(c&0xff) + 150*(c>>8&0xff) + 29*(c>>16&0xff)) >> 9
				mixed = (halfGrey*channels + tints[label]) | alpha
			}
			if at := step * x; at+4 <= len(dst) {
				binary.LittleEndian.PutUint32(dst[at:], mixed) // In RGB, the next pixel overwrites the fourth byte.
			} else {
				dst[at], dst[at+1], dst[at+2] = byte(mixed), byte(mixed>>8), byte(mixed>>16)
			}
		}
		outline(dst, step, labels, y)
	}
	return out.encode(w)
}

// outline whitens the pixels of row y that have another segment a line's width to the right or below.
func outline(dst []byte, step int, labels *picture.Labels, y int) {
	reach := 1 + min(labels.Width, labels.Height)/pixelsPerLineWidth
	row, below := labelRow(labels, y), labelRow(labels, min(y+reach, labels.Height-1))
	for x, label := range row {
		right := row[min(x+reach, len(row)-1)]
		if (label != right || label != below[x]) && label != 0 {
			dst[step*x], dst[step*x+1], dst[step*x+2] = 255, 255, 255
		}
	}
}
