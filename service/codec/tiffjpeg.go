package codec

import (
	"bytes"
	"errors"
	"fmt"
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

// maxTIFFScans bounds the scans of all strips or tiles, since each builds its tables anew, in about 0.1 ms.
const maxTIFFScans = 1 << 16

// pieces is the number of strips or tiles across and down.
func (p tiffPage) pieces() (across, down int) {
	size, piece := p.bounds().Size(), p.pieceSize()
	return (size.X + piece.X - 1) / max(1, piece.X), (size.Y + piece.Y - 1) / max(1, piece.Y)
}

// checkJPEGWork refuses a layout that would take far longer than its pixels do.
func (p tiffPage) checkJPEGWork() error {
	const maxOverhang = 100e6
	size, piece := p.bounds().Size(), p.pieceSize()
	across, down := p.pieces()
	switch {
	case float64(across)*float64(down) > maxTIFFScans:
		return refuse(TooLarge, "the TIFF has more than %d JPEG strips or tiles, which is the limit; save it with larger ones", maxTIFFScans)
	case float64(across*piece.X)*float64(down*piece.Y)-float64(size.X)*float64(size.Y) > maxOverhang:
		return refuse(TooLarge, "the TIFF's JPEG tiles reach over %g megapixels past its edges, which is the limit; save it in strips", maxOverhang/1e6)
	}
	return nil
}

func (p tiffPage) decodeJPEG() (image.Image, error) {
	start, end := []byte("\xff\xd8"), []byte("\xff\xd9")
	header := bytes.TrimSuffix(bytes.TrimPrefix(p.fields[tagJPEGTables].data, start), end)
	if p.photometric == tiffRGB { // Only the TIFF tells that the components are not YCbCr.
		header = append([]byte("\xff\xee\x00\x0eAdobe\x00\x64\x00\x00\x00\x00\x00"), header...)
	}
	canvas, size := image.NewRGBA(p.bounds()), p.pieceSize()
	across, down := p.pieces()
	if p.count(p.offsets) < across*down {
		return nil, errors.New("strips or tiles are missing")
	}
	var scans int
	for i := range across * down {
		piece := p.data[p.at(p.offsets, i):][:p.at(p.lengths, i)]
		place := image.Rectangle{Max: size}.Add(image.Pt(i%across*size.X, i/across*size.Y)).Intersect(canvas.Rect)
		f, err := walkJPEG(slices.Concat(start, header, bytes.TrimPrefix(piece, start)))
		if err != nil || f.short || f.cutOff() || f.width < place.Dx() || f.height < place.Dy() || f.width > size.X || f.height > size.Y {
			return nil, errors.New("a strip or tile is no ordinary JPEG of its size")
		}
		if scans += f.scans; scans > maxTIFFScans {
			return nil, fmt.Errorf("its strips or tiles have more than %d scans in all", maxTIFFScans)
		}
		img, err := f.decode()
		if err != nil {
			return nil, err
		}
		draw.Draw(canvas, place, img, image.Point{}, draw.Src)
	}
	return canvas, nil
}
