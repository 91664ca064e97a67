package codec

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/draw"
	"math/bits"

	"segmentd/solver/picture"
)

// narrow brings 16-bit samples to 8 bits, with a note if it had to scale them. It leaves other pictures alone.
func narrow(img image.Image) (image.Image, string) {
	switch m := img.(type) {
	case *image.Gray16:
		var used histogram
		for i := 0; i < len(m.Pix); i += 2 {
			used[binary.BigEndian.Uint16(m.Pix[i:])]++
		}
		table, note := used.scale()
		out := image.NewGray(m.Rect)
		for i := range out.Pix {
			out.Pix[i] = table[binary.BigEndian.Uint16(m.Pix[2*i:])]
		}
		return out, note
	case *image.NRGBA64:
		return narrowColour(m.Pix, m.Rect)
	case *image.RGBA64:
		if m.Opaque() {
			return narrowColour(m.Pix, m.Rect)
		}
		straight := image.NewNRGBA64(m.Rect)
		draw.Draw(straight, m.Rect, m, m.Rect.Min, draw.Src)
		return narrowColour(straight.Pix, m.Rect)
	}
	return img, ""
}

func narrowColour(pix []byte, bounds image.Rectangle) (image.Image, string) {
	sample := func(i int) uint16 { return binary.BigEndian.Uint16(pix[2*i:]) }
	out := image.NewNRGBA(bounds)
	var used histogram
	for i := 0; i < len(out.Pix); i += 4 {
		if alpha := sample(i + 3); alpha != 0 {
			out.Pix[i+3] = max(1, uint8(alpha>>8))
			used[sample(i)]++
			used[sample(i+1)]++
			used[sample(i+2)]++
		}
	}
	table, note := used.scale()
	picture.Rows(bounds.Dx(), bounds.Dy(), func(top, bottom int) {
		for i := top * out.Stride; i < bottom*out.Stride; i += 4 {
			out.Pix[i], out.Pix[i+1], out.Pix[i+2] = table[sample(i)], table[sample(i+1)], table[sample(i+2)]
		}
	})
	return out, note
}

// histogram counts the samples of each 16-bit value.
type histogram [1 << 16]uint32

// scale chooses the 8-bit value for each sample.
//
// Data that was widened from 8 bits gets those bits back, so that it gives the same labels. Data that
// spans half or more of a camera's depth (8, 10, ... 16 bits) keeps that depth's top bits. Anything
// narrower is stretched.
func (h *histogram) scale() (table *[1 << 16]uint8, note string) {
	table = new([1 << 16]uint8)
	lo, hi := h.bounds()
	depth := max(8, (bits.Len(uint(hi))+1)&^1)
	if h.widened(16, true) {
		depth = 16
	}
	if lo == hi || hi-lo >= 1<<(depth-1) || h.widened(depth, true) || h.widened(depth, false) {
		for v := range table {
			table[v] = uint8(min(255, v>>(depth-8)))
		}
		if depth < 16 {
			note = fmt.Sprintf("the 16-bit samples use only %d bits, and were scaled to that range", depth)
		}
		return table, note
	}
	for v := range table {
		table[v] = uint8(max(0, min(255, ((v-lo)*255+(hi-lo)/2)/(hi-lo))))
	}
	return table, fmt.Sprintf("the 16-bit samples span only %d to %d, and were scaled to that range", lo, hi)
}

// bounds is the range of the samples. It leaves out one in ten thousand at each end, as a sensor
// has dead and hot pixels, unless they are all that there is to see.
func (h *histogram) bounds() (lo, hi int) {
	total := 0
	for _, n := range h {
		total += int(n)
	}
	for _, spare := range []int{total / 10_000, 0} {
		lo, hi = 0, len(h)-1
		for seen := int(h[lo]); seen <= spare && lo < hi; seen += int(h[lo]) {
			lo++
		}
		for seen := int(h[hi]); seen <= spare && hi > lo; seen += int(h[hi]) {
			hi--
		}
		if lo < hi {
			break
		}
	}
	return lo, hi
}

// widened reports whether every sample is an 8-bit value brought to depth bits, by a shift or by scaling.
func (h *histogram) widened(depth int, scaled bool) bool {
	for v, n := range h {
		if n == 0 {
			continue
		}
		top := v >> (depth - 8)
		floor, ceiling := top<<(depth-8), top<<(depth-8)
		if scaled {
			floor, ceiling = top*(1<<depth-1)/255, (top*(1<<depth-1)+254)/255
		}
		if top > 255 || v < floor || v > ceiling {
			return false
		}
	}
	return true
}
