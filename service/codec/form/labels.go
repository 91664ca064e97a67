package form

import (
	"encoding/binary"
	"io"
	"math"
)

// writeLabels writes a palette PNG whose index is the label, or 16-bit grey whose value is.
func writeLabels(w io.Writer, s Source, o Options) error {
	labels := s.Labels
	out := pngImage{width: labels.Width, height: labels.Height}
	highest := highestLabel(labels)
	if o.Depth == 16 || highest > math.MaxUint8 {
		out.depth, out.colourType, out.pixelBytes = 16, pngGrey, 2
		out.row = func(dst []byte, y int) {
			for x, label := range labelRow(labels, y) {
				binary.BigEndian.PutUint16(dst[2*x:], label)
			}
		}
		return out.encode(w)
	}
	out.depth, out.colourType, out.pixelBytes = 8, pngPalette, 1
	for label := range highest + 1 {
		c := Color(label)
		out.palette = append(out.palette, c.R, c.G, c.B)
	}
	out.row = func(dst []byte, y int) {
		row := labelRow(labels, y)
		dst = dst[:len(row)]
		for x, label := range row {
			dst[x] = uint8(label)
		}
	}
	return out.encode(w)
}
