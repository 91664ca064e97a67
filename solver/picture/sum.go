package picture

import "encoding/binary"

// Sum adds up the colours of pixels, and counts those that are visible.
type Sum struct{ Red, Green, Blue, Visible int }

// AddPixels adds a run of a Picture's pixels. It takes two at a time, in the 16-bit lanes of two words.
func (s *Sum) AddPixels(rgba []uint8) {
	const lanes, alphas, mostBytes = 0x00ff00ff00ff00ff, 0x00ff000000ff0000, 4 * 256
	for len(rgba) > 0 {
		part := rgba[:min(len(rgba), mostBytes)]
		rgba = rgba[len(part):]
		var redBlue, greenAlpha, visible uint64
		for len(part) >= 4 {
			var pixels uint64
			if len(part) >= 8 {
				pixels, part = binary.LittleEndian.Uint64(part), part[8:]
			} else {
				pixels, part = uint64(binary.LittleEndian.Uint32(part)), nil
			}
			odd := pixels >> 8 & lanes
			redBlue, greenAlpha, visible = redBlue+pixels&lanes, greenAlpha+odd, visible+(odd+alphas)>>8&alphas
		}
		both := func(word uint64) int { return int(uint16(word + word>>32)) }
		s.Add(Sum{both(redBlue), both(greenAlpha), both(redBlue >> 16), both(visible >> 16)})
	}
}

// Add adds another sum.
func (s *Sum) Add(o Sum) {
	s.Red, s.Green, s.Blue, s.Visible = s.Red+o.Red, s.Green+o.Green, s.Blue+o.Blue, s.Visible+o.Visible
}

// Mean is the opaque mean of the visible pixels, or transparent if there are none.
func (s *Sum) Mean() [4]uint8 {
	if s.Visible == 0 {
		return [4]uint8{}
	}
	mean := func(sum int) uint8 { return uint8((sum + s.Visible/2) / s.Visible) }
	return [4]uint8{mean(s.Red), mean(s.Green), mean(s.Blue), 255}
}
