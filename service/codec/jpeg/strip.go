package jpeg

import (
	"bytes"
	"encoding/binary"
	"image"
	"unsafe"

	"segmentd/solver/numeric/kernel"
)

// strip holds consecutive MCUs side by side, on their way from coefficients to pixels.
type strip struct {
	file   *File
	planes []plane
	// neutral is a row of chroma without colour.
	neutral []uint8
}

// plane is one component of a strip.
type plane struct {
	// Block (x, y) is at y*across+x.
	across int
	blocks []kernel.Block
	// known has each block's coefficients that are not zero in the file, which a scan that refines treats apart.
	known []orders
	// samples are those of the MCUs that are being painted, in rows of stride.
	samples []uint8
	stride  int
	// wide is row widened of them, with a sample for each pixel.
	wide    []uint8
	widened int
}

func (f *File) newStrip(length int) *strip {
	across, _ := f.mcus()
	width := 8 * f.across * across
	s := &strip{file: f, neutral: bytes.Repeat([]uint8{128}, width)}
	for _, c := range f.components {
		blocks := length * c.across * c.down
		s.planes = append(s.planes, plane{
			across: length * c.across, blocks: make([]kernel.Block, blocks), known: make([]orders, blocks),
			samples: make([]uint8, 64*across*c.across*c.down), wide: make([]uint8, width),
		})
	}
	return s
}

// stripBytes is the memory of newStrip.
func (f *File) stripBytes(length int) int64 {
	const blockBytes = int(unsafe.Sizeof(kernel.Block{}) + unsafe.Sizeof(orders(0)))
	across, _ := f.mcus()
	total := (len(f.components) + 1) * 8 * f.across * across
	for _, c := range f.components {
		total += c.across * c.down * (blockBytes*length + 64*across)
	}
	return int64(total)
}

// blocks is row v of a component's blocks in MCUs [from, to).
func (s *strip) blocks(component, v, from, to int) []kernel.Block {
	p, across := &s.planes[component], s.file.components[component].across
	return p.blocks[v*p.across:][from*across : to*across]
}

// clear empties the first n MCUs.
func (s *strip) clear(n int) {
	for i, c := range s.file.components {
		for v := range c.down {
			clear(s.blocks(i, v, 0, n))
			clear(s.planes[i].known[v*s.planes[i].across:][:n*c.across])
		}
	}
}

// paint writes the first n MCUs to the picture's, from number first on, and clears them.
func (s *strip) paint(pix []uint8, first, n int) {
	f := s.file
	across, _ := f.mcus()
	for from := 0; from < n; {
		x, y := (first+from)%across, (first+from)/across
		to := min(n, from+across-x)
		s.transform(from, to)
		s.colour(pix, image.Rect(8*f.across*x, 8*f.down*y, min(f.Width, 8*f.across*(x+to-from)), min(f.Height, 8*f.down*(y+1))))
		from = to
	}
	s.clear(n)
}

func (s *strip) transform(from, to int) {
	for i, c := range s.file.components {
		p := &s.planes[i]
		p.stride, p.widened = 8*c.across*(to-from), -1
		for v := range c.down {
			kernel.InverseDCT(p.samples[8*v*p.stride:], p.stride, s.blocks(i, v, from, to))
		}
	}
}

func (s *strip) colour(pix []uint8, place image.Rectangle) {
	f, transformed := s.file, s.file.transformed()
	rows := [4][]uint8{1: s.neutral, 2: s.neutral}
	for y := range place.Dy() {
		for i, c := range f.components {
			rows[i] = s.planes[i].row(y*c.down/f.down, c.across, f.across)
		}
		dst := pix[4*((place.Min.Y+y)*f.Width+place.Min.X):][:4*place.Dx()]
		if transformed || len(f.components) == 1 {
			kernel.FromYCbCr(dst, rows[0], rows[1], rows[2])
		} else {
			for x := range place.Dx() {
				*(*[4]uint8)(dst[4*x:]) = [4]uint8{rows[0][x], rows[1][x], rows[2][x], 255}
			}
		}
		if f.CMYK() {
			toInks(dst, rows[3], transformed)
		}
	}
}

// toInks undoes Adobe's inversion of all four inks. In YCCK the colour transform has undone it for the first three.
func toInks(dst, black []uint8, transformed bool) {
	inverted := uint32(0xffffffff)
	if transformed {
		inverted = 0xff000000
	}
	for x := range len(dst) / 4 {
		dst[4*x+3] = black[x]
		binary.LittleEndian.PutUint32(dst[4*x:], binary.LittleEndian.Uint32(dst[4*x:])^inverted)
	}
}

// row returns row y of a plane that has so many samples for each so many pixels, with a sample for every pixel.
func (p *plane) row(y, samples, pixels int) []uint8 {
	src := p.samples[y*p.stride:][:p.stride]
	switch {
	case samples == pixels:
		return src
	case y == p.widened:
	case 2*samples == pixels:
		for dst := p.wide; len(src) >= 4; dst, src = dst[8:], src[4:] {
			spread := uint64(binary.LittleEndian.Uint32(src))
			spread = (spread | spread<<16) & 0x0000ffff0000ffff
			spread = (spread | spread<<8) & 0x00ff00ff00ff00ff
			binary.LittleEndian.PutUint64(dst, spread|spread<<8)
		}
	default:
		for x := range len(src) * pixels / samples {
			p.wide[x] = src[x*samples/pixels]
		}
	}
	p.widened = y
	return p.wide
}
