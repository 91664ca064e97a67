package codec

import (
	"bytes"

	"segmentd/solver/numeric/pages"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/picture"
)

// orientation is EXIF's: 2 to 4 mirror the stored picture, and 5 to 8 also swap its axes.
// Any other value leaves it as it is.
type orientation int

// exifOrientation reads the one tag that matters, so that damage elsewhere in the block does no harm.
func exifOrientation(exif []byte) orientation {
	tags, _ := readDirectory(bytes.TrimPrefix(exif, []byte(exifPrefix)))
	return orientation(tags.first(tagOrientation, 1))
}

const exifPrefix = "Exif\x00\x00"

func (o orientation) turns() bool { return o >= 2 && o <= 8 }

// size is the displayed size of a picture stored as width by height.
func (o orientation) size(width, height int) (int, int) {
	if o >= 5 && o <= 8 {
		return height, width
	}
	return width, height
}

// each calls move(shown, stored) with the two indices of every pixel, in parallel.
// It goes tile by tile, so that a quarter turn stays in the cache.
func (o orientation) each(width, height int, move func(shown, stored int)) {
	right, bottom := width-1, (height-1)*width
	walk := [...]struct{ origin, across, down int }{
		2: {right, -1, width}, 3: {bottom + right, -1, -width}, 4: {bottom, 1, -width},
		5: {0, width, 1}, 6: {bottom, -width, 1}, 7: {bottom + right, -width, -1}, 8: {right, width, -1},
	}[o]
	const tile = 64
	shownWidth, shownHeight := o.size(width, height)
	parallel.Ranges(shownHeight, tile, func(top, end int) {
		for left := 0; left < shownWidth; left += tile {
			for y := top; y < end; y++ {
				for x := left; x < min(left+tile, shownWidth); x++ {
					move(y*shownWidth+x, walk.origin+x*walk.across+y*walk.down)
				}
			}
		}
	})
}

func (o orientation) upright(p *picture.Picture) *picture.Picture {
	if !o.turns() {
		return p
	}
	out := &picture.Picture{Pix: pages.Scratch[uint8](len(p.Pix)), Hidden: p.Hidden}
	out.Width, out.Height = o.size(p.Width, p.Height)
	dst, src := out.Pix, p.Pix
	o.each(p.Width, p.Height, func(shown, stored int) { *(*[4]uint8)(dst[4*shown:]) = [4]uint8(src[4*stored:]) })
	return out
}

func (o orientation) uprightLabels(l *picture.Labels) *picture.Labels {
	if !o.turns() {
		return l
	}
	out := picture.NewLabels(o.size(l.Width, l.Height))
	o.each(l.Width, l.Height, func(shown, stored int) { out.Pix[shown] = l.Pix[stored] })
	return out
}
