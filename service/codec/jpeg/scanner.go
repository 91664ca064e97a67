package jpeg

import (
	"slices"

	"segmentd/solver/numeric/kernel"
)

// scanner decodes a scan, an MCU at a time.
type scanner struct {
	scan
	stream
	channels []channel
	// Each restart interval has length MCUs. begun counts the intervals so far, and left the MCUs to come in this one.
	length, begun, left int
	// empty counts the blocks to come that gain no coefficient.
	empty   int
	damaged bool
}

// channel is a member, as it is being decoded.
type channel struct {
	component, across, down int
	mean, detail            *codebook
	// order lists the coefficients as they are coded.
	order [64]coefficient
	// previous is the last block's mean, in steps.
	previous int16
}

func (f *File) newScanner(s scan) *scanner {
	count, length := f.intervals(s)
	r := &scanner{scan: s, stream: newStream(s.coded, count), length: length}
	r.damaged = len(r.bounds) <= count
	for _, m := range s.members {
		c := f.components[m.component]
		ch := channel{component: m.component, across: c.across, down: c.down}
		if len(s.members) == 1 {
			ch.across, ch.down = 1, 1
		}
		if s.codesMeans() {
			ch.mean = newCodebook(m.mean)
		}
		if s.last > 0 {
			ch.detail = newCodebook(m.detail)
		}
		for k, step := range c.steps {
			ch.order[k] = coefficient{zigzag[k], step << s.low}
		}
		r.channels = append(r.channels, ch)
	}
	return r
}

// fork returns a scanner that goes its own way.
func (r scanner) fork() *scanner {
	r.channels = slices.Clone(r.channels)
	return &r
}

// seek moves to a bit in an interval, as if the interval began there.
func (r *scanner) seek(interval int, at uint) {
	r.at, r.end, r.begun, r.left, r.damaged = at, r.bounds[interval+1], interval+1, r.length, false
	for i := range r.channels {
		r.channels[i].previous = 0
	}
}

// read adds the next MCU to the strip, at column x and row y of the scan's grid. Nothing may follow damage but a seek.
func (r *scanner) read(dst *strip, x, y int) {
	if r.left == 0 {
		r.seek(r.begun, r.bounds[r.begun])
	}
	r.left--
	for i := range r.channels {
		c := &r.channels[i]
		p := &dst.planes[c.component]
		for v := range c.down {
			first := (y*c.down+v)*p.across + x*c.across
			for at := first; at < first+c.across; at++ {
				if r.block(&p.blocks[at], &p.known[at], c); r.damaged || r.at > r.end {
					r.damaged = true
					return
				}
			}
		}
	}
	r.damaged = r.left == 0 && r.empty > 0
}

func (r *scanner) block(b *kernel.Block, known *orders, c *channel) {
	switch {
	case r.refines && r.first == 0:
		b[0] += int16(r.take(1)) * c.order[0].step
	case r.refines:
		*known |= r.refineDetail(b, c, *known)
	default:
		if r.first == 0 {
			r.readMean(b, c)
		}
		if r.last > 0 {
			*known |= r.readDetail(b, c)
		}
	}
}
