package codec

import (
	"errors"
	"image"
	"image/color"
)

// rows reads the samples of a layout that x/image/tiff lacks, as a grey picture of so many bits with the same bytes in a row.
func (p tiffPage) rows(bits int) ([]byte, error) {
	d := p.with(tagPredictor, 1)
	for _, tag := range []uint16{tagWidth, tagTileWidth} {
		d = d.with(tag, (p.first(tag, 0)*p.samples*p.bits+bits-1)/bits)
	}
	p.bits = bits
	img, err := p.read(d, tiffBlackIsZero, 1)
	return samplesOf(img), err
}

// decodePacked reads grey or palette of 2 or 4 bits.
func (p tiffPage) decodePacked() (image.Image, error) {
	rows, err := p.rows(8)
	if err != nil {
		return nil, err
	}
	levels := 1 << p.bits
	if p.photometric == tiffPalette && p.count(tagColourMap) != 3*levels {
		return nil, errors.New("its palette has the wrong length")
	}
	img := image.NewPaletted(p.bounds(), make(color.Palette, levels))
	for i := range levels {
		switch level := uint8(i * 255 / (levels - 1)); p.photometric {
		case tiffWhiteIsZero:
			img.Palette[i] = color.Gray{Y: 255 - level}
		case tiffBlackIsZero:
			img.Palette[i] = color.Gray{Y: level}
		default:
			channel := func(c int) uint8 { return uint8(p.at(tagColourMap, c*levels+i) >> 8) }
			img.Palette[i] = color.RGBA{R: channel(0), G: channel(1), B: channel(2), A: 255}
		}
	}
	stride := len(rows) / img.Rect.Dy()
	for i := range img.Pix {
		img.Pix[i] = packedSample(rows[i/img.Stride*stride:], i%img.Stride, p.bits)
	}
	return img, nil
}

// greyAndAlpha returns four samples for each pixel of two: the grey three times, and the other.
func (p tiffPage) greyAndAlpha() (pix []byte, err error) {
	var grey, alpha []byte
	size := p.bits / 8
	step := size
	if p.planar {
		if grey, err = p.plane(0); err == nil {
			alpha, err = p.plane(1)
		}
	} else if grey, err = p.rows(p.bits); err == nil {
		p.undoPredictor(grey)
		alpha, step = grey[size:], 2*size
	}
	if err != nil {
		return nil, err
	}
	pix = make([]byte, 0, len(grey)/step*4*size)
	for i := 0; i < len(grey); i += step {
		for _, plane := range [...][]byte{grey, grey, grey, alpha} {
			pix = append(pix, plane[i:i+size]...)
		}
	}
	return pix, nil
}

// undoPredictor sums big-endian differences along each row of each strip or tile.
func (p tiffPage) undoPredictor(pix []byte) {
	if p.first(tagPredictor, 1) != 2 {
		return
	}
	size, width := p.bits/8, p.bounds().Dx()
	pixel, pieceWidth := p.samples*size, p.pieceSize().X
	for at := 0; at < len(pix); at += size {
		if at/pixel%width%pieceWidth == 0 {
			continue
		}
		for i, sum := at+size-1, 0; i >= at; i-- {
			sum = sum>>8 + int(pix[i]) + int(pix[i-pixel])
			pix[i] = byte(sum)
		}
	}
}

// pieceSize is that of a tile or a full strip.
func (p tiffPage) pieceSize() image.Point {
	size := p.bounds().Size()
	if tile := image.Pt(p.first(tagTileWidth, 0), p.first(tagTileHeight, 0)); tile.X > 0 && tile.Y > 0 {
		return tile
	}
	if rows := p.first(tagRowsPerStrip, 0); rows > 0 {
		size.Y = min(size.Y, rows)
	}
	return size
}
