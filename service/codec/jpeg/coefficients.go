package jpeg

import "segmentd/solver/numeric/kernel"

// zigzag is the place in a block of each coefficient, in the order of coding.
var zigzag = [64]uint8{
	0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25, 18, 11, 4, 5, 12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6, 7, 14, 21, 28,
	35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51, 58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63,
}

// coefficient has a place in a block. Blocks hold theirs dequantized: step is the worth of the scan's lowest bit.
type coefficient struct {
	place uint8
	step  int16
}

func (c coefficient) set(b *kernel.Block, number int16) { b[c.place&63] = number * c.step }

// sixteenZeros is the run of the one symbol without a number that does not end a block.
const sixteenZeros = 15

// readMean follows T.81, F.2.2.1.
func (r *scanner) readMean(b *kernel.Block, c *channel) {
	s := r.next(c.mean)
	c.previous += s.number
	c.order[0].set(b, c.previous)
	r.damaged = r.damaged || s.bits == 0 || s.run > 0
}

// readDetail follows F.2.2.2 and G.1.2.2.
func (r *scanner) readDetail(b *kernel.Block, c *channel) {
	if r.empty > 0 {
		r.empty--
		return
	}
	for k := r.readShort(b, c, max(1, r.first)); k <= r.last; k = r.readShort(b, c, k+1) {
		s := r.next(c.detail)
		if k += int(s.run); s.number != 0 {
			c.order[k&63].set(b, s.number)
			r.damaged = r.damaged || k > r.last
		} else if s.run != sixteenZeros {
			r.empty = r.endOfBand(s) - 1
			return
		}
	}
}

// readShort reads coefficients from k on while one look-up finds them, and returns the next k.
// Most of a file's time is spent here. It makes no call, so that its values stay in registers.
func (r *scanner) readShort(b *kernel.Block, c *channel, k int) int {
	for at := r.at; ; {
		bits := r.window(at)
		for range windowBits / shortBits {
			s := c.detail.short[bits>>(64-shortBits)]
			next := k + int(s.run)
			if s.number == 0 || next > r.last {
				r.at = at
				return k
			}
			bits, at, k = bits<<(s.bits&63), at+uint(s.bits), next+1
			c.order[next&63].set(b, s.number)
		}
	}
}

// endOfBand reads how many blocks a symbol ends, the current one included.
func (r *scanner) endOfBand(s symbol) int {
	if s.run == 0 || r.first == 0 { // Only a progressive scan ends several.
		r.damaged = r.damaged || s.bits == 0 || s.run > 0
		return 1
	}
	return 1<<s.run + r.take(s.run)
}

// refineDetail follows G.1.2.3.
func (r *scanner) refineDetail(b *kernel.Block, c *channel) {
	k := r.first
	for ; r.empty == 0 && k <= r.last; k++ {
		s := r.next(c.detail)
		if s.number == 0 && s.run != sixteenZeros {
			r.empty = r.endOfBand(s)
			break
		}
		if k = r.correct(b, c, k, int(s.run)); s.number != 0 {
			c.order[k&63].set(b, s.number)
			r.damaged = r.damaged || max(s.number, -s.number) > 1 || k > r.last
		}
	}
	if r.empty > 0 {
		r.correct(b, c, k, len(b))
		r.empty--
	}
}

// correct reads a bit for each coefficient from k on that is not zero. It passes so many zeros, and returns the k of the next.
func (r *scanner) correct(b *kernel.Block, c *channel, k, zeros int) int {
	at := r.at
	for ; k <= r.last; k++ {
		next := c.order[k&63]
		if value := &b[next.place&63]; *value != 0 {
			*value += int16(r.window(at)>>63) * next.step * (*value>>15 | 1)
			at++
		} else if zeros--; zeros < 0 {
			break
		}
	}
	r.at = at
	return k
}
