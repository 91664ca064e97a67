package jpeg

import (
	"cmp"
	"errors"
	"math"
)

// scan is one pass over some components. It gives their coefficients from first to last in zigzag order,
// without the low bits. One that refines adds a bit to those of an earlier scan.
type scan struct {
	members     []member
	first, last int
	low         uint8
	refines     bool
	interval    int
	coded       []byte
}

// member is a component's part in a scan: its index in the frame, and its two Huffman tables.
type member struct {
	component    int
	mean, detail []byte
}

func (f *File) readScan(s segment, current *tables) error {
	damaged := errors.New("a scan's header is out of range")
	if len(f.scans) == MaxScans {
		return ErrTooManyScans
	}
	if len(s.body) < 6 || len(s.body) != 4+2*int(s.body[0]) || int(s.body[0]) > len(f.components) {
		return damaged
	}
	entries, tail := s.body[1:len(s.body)-3], s.body[len(s.body)-3:]
	next := scan{last: 63, interval: current.interval, coded: s.coded}
	if f.progressive {
		next.first, next.last, next.refines, next.low = int(tail[0]), int(tail[1]), tail[2]>>4 != 0, tail[2]&15
		if next.first > next.last || next.last > 63 || next.first == 0 && next.last > 0 || next.first > 0 && len(entries) > 2 {
			return damaged
		}
	}
	for ; len(entries) > 0; entries = entries[2:] {
		m := member{f.find(entries[0]), current.huffman[0][entries[1]>>4&3], current.huffman[1][entries[1]&3]}
		if m.component < 0 || m.mean == nil && next.codesMeans() || m.detail == nil && next.last > 0 {
			return damaged
		}
		if c := &f.components[m.component]; c.steps == nil {
			if c.steps = current.steps[c.quantizer]; c.steps == nil {
				return errors.New("a quantization table is missing")
			}
		}
		next.members = append(next.members, m)
	}
	f.scans = append(f.scans, next)
	return nil
}

func (s *scan) codesMeans() bool { return s.first == 0 && !s.refines }

// grid is the scan's MCUs across and down, and their rows in each row of the frame's.
// In a scan of one component, each block that shows is an MCU (T.81, A.2.2).
func (f *File) grid(s scan) (across, down, rows int) {
	if c := f.components[s.members[0].component]; len(s.members) == 1 {
		return ceil(f.Width*c.across, 8*f.across), ceil(f.Height*c.down, 8*f.down), c.down
	}
	across, down = f.mcus()
	return across, down, 1
}

// intervals is the number of the scan's restart intervals, and of the MCUs in each.
func (f *File) intervals(s scan) (count, length int) {
	across, down, _ := f.grid(s)
	length = min(cmp.Or(s.interval, math.MaxInt), across*down)
	return ceil(across*down, length), length
}
