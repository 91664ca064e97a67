package codec

import (
	"bytes"
	"errors"
	"image"
	"image/draw"
	"slices"
)

// In a TIFF with JPEG compression, each strip or tile is a JPEG, whose tables may be in a field (TIFF Technical Note 2).

func (p tiffPage) unsupportedJPEG() string {
	// Both bounds keep a small file from asking for much work. Tables take some 600 bytes.
	const maxTableBytes, tileSlack = 4096, 1024
	grey := p.samples == 1 && p.photometric == tiffBlackIsZero
	colour := p.samples == 3 && !p.planar && (p.photometric == tiffRGB || p.photometric == tiffYCbCr)
	size, piece := p.bounds().Size(), p.pieceSize()
	switch {
	case p.bits != 8 || p.signed || !grey && !colour:
		return "TIFF with JPEG compression, other than 8-bit grey or three interleaved colours,"
	case p.count(tagJPEGTables) > maxTableBytes, piece.X > max(size.X+16, tileSlack), piece.Y > max(size.Y+16, tileSlack):
		return "TIFF with such large JPEG tables or tiles"
	}
	return ""
}

func (p tiffPage) decodeJPEG() (image.Image, error) {
	start, end := []byte("\xff\xd8"), []byte("\xff\xd9")
	header := bytes.TrimSuffix(bytes.TrimPrefix(p.fields[tagJPEGTables].data, start), end)
	if p.photometric == tiffRGB { // Only the TIFF tells that the components are not YCbCr.
		header = append([]byte("\xff\xee\x00\x0eAdobe\x00\x64\x00\x00\x00\x00\x00"), header...)
	}
	canvas, size := image.NewRGBA(p.bounds()), p.pieceSize()
	across, down := (canvas.Rect.Dx()+size.X-1)/size.X, (canvas.Rect.Dy()+size.Y-1)/size.Y
	if p.count(p.offsets) < across*down {
		return nil, errors.New("strips or tiles are missing")
	}
	for i := range across * down {
		piece := p.data[p.at(p.offsets, i):][:p.at(p.lengths, i)]
		place := image.Rectangle{Max: size}.Add(image.Pt(i%across*size.X, i/across*size.Y)).Intersect(canvas.Rect)
		f, err := walkJPEG(slices.Concat(start, header, bytes.TrimPrefix(piece, start)))
		if err != nil || f.short || f.width < place.Dx() || f.height < place.Dy() || f.width > size.X || f.height > size.Y {
			return nil, errors.New("a strip or tile is no ordinary JPEG of its size")
		}
		img, err := f.decode()
		if err != nil {
			return nil, err
		}
		draw.Draw(canvas, place, img, image.Point{}, draw.Src)
	}
	return canvas, nil
}
