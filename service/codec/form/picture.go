package form

import "io"

// writePicture writes the picture as the solver saw it: upright, in 8-bit sRGB.
func writePicture(w io.Writer, s Source, _ Options) error {
	photo, err := s.Picture()
	if err != nil {
		return err
	}
	return pngImage{
		width: photo.Rect.Dx(), height: photo.Rect.Dy(), depth: 8, colourType: pngRGBA, pixelBytes: 4,
		row: func(dst []byte, y int) { copy(dst, photo.Pix[y*photo.Stride:]) },
	}.encode(w)
}
