package form

import "io"

// writeMask writes 8-bit grey: 255 in the segment and 0 elsewhere.
func writeMask(w io.Writer, s Source, o Options) error {
	chosen := uint16(o.label())
	return pngImage{
		width: s.Labels.Width, height: s.Labels.Height, depth: 8, colourType: pngGrey, pixelBytes: 1,
		row: func(dst []byte, y int) {
			clear(dst)
			for x, label := range labelRow(s.Labels, y) {
				if label == chosen {
					dst[x] = 255
				}
			}
		},
	}.encode(w)
}

// writeCutout writes the picture with all but the segment erased: no colour hides under the transparency.
func writeCutout(w io.Writer, s Source, o Options) error {
	photo, err := s.Picture()
	if err != nil {
		return err
	}
	chosen := uint16(o.label())
	return pngImage{
		width: s.Labels.Width, height: s.Labels.Height, depth: 8, colourType: pngRGBA, pixelBytes: 4,
		row: func(dst []byte, y int) {
			clear(dst)
			row, pix := labelRow(s.Labels, y), photo.Pix[y*photo.Stride:]
			for lo, hi := range runs(row) {
				if row[lo] == chosen {
					copy(dst[4*lo:4*hi], pix[4*lo:])
				}
			}
		},
	}.encode(w)
}
