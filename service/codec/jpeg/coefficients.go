package jpeg

import (
	"math/bits"

	"segmentd/solver/numeric/kernel"
)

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

// orders is a set of a block's coefficients: bit k stands for number k in the order of coding.
type orders uint64

func (o orders) first() int { return bits.TrailingZeros64(uint64(o)) }

// sixteenZeros is the run of the one symbol without a number that does not end a block.
const sixteenZeros = 15

// readMean follows T.81, F.2.2.1.
func (r *scanner) readMean(b *kernel.Block, c *channel) {
	s := r.next(c.mean)
	c.previous += s.number
	c.order[0].set(b, c.previous)
	r.damaged = r.damaged || s.bits == 0 || s.run > 0
}

// readDetail follows F.2.2.2 and G.1.2.2. It returns the coefficients that it has set.
func (r *scanner) readDetail(b *kernel.Block, c *channel) orders {
	if r.empty > 0 {
		r.empty--
		return 0
	}
	k, added := r.readShort(b, c, max(1, r.first), 0)
	for ; k <= r.last; k, added = r.readShort(b, c, k+1, added) {
		s := r.next(c.detail)
		if k += int(s.run); s.number != 0 {
			c.order[k&63].set(b, s.number)
			added |= 1 << (k & 63)
			r.damaged = r.damaged || k > r.last
		} else if s.run != sixteenZeros {
			r.empty = r.endOfBand(s) - 1
			break
		}
	}
	return added
}

// readShort reads coefficients from k on while one look-up finds them, and returns the next k.
// Most of a file's time is spent here. It makes no call, so that its values stay in registers.
func (r *scanner) readShort(b *kernel.Block, c *channel, k int, added orders) (int, orders) {
	for at := r.at; ; {
		window := r.window(at)
		for range windowBits / shortBits {
			s := c.detail.short[window>>(64-shortBits)]
			next := k + int(s.run)
			if s.number == 0 || next > r.last {
				r.at = at
				return k, added
			}
			window, at, k, added = window<<(s.bits&63), at+uint(s.bits), next+1, added|1<<(next&63)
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

// refineDetail follows G.1.2.3. Its work is by the bit that it reads, not by the coefficient, so an empty scan is cheap.
func (r *scanner) refineDetail(b *kernel.Block, c *channel, known orders) (added orders) {
	// ahead is what remains of the band.
	ahead := orders(2)<<r.last - 1<<r.first
	for r.empty == 0 && ahead != 0 {
		s := r.next(c.detail)
		if s.number == 0 && s.run != sixteenZeros {
			r.empty = r.endOfBand(s)
			break
		}
		zeros := ahead &^ known
		for range s.run {
			zeros &= zeros - 1
		}
		passed := ahead & (zeros ^ (zeros - 1)) // up to the first zero after the run
		r.correct(b, c, passed&known)
		if ahead &^= passed; s.number != 0 {
			c.order[zeros.first()&63].set(b, s.number)
			added |= zeros & passed
			r.damaged = r.damaged || max(s.number, -s.number) > 1 || zeros == 0
		}
	}
	if r.empty > 0 {
		r.correct(b, c, ahead&known)
		r.empty--
	}
	return added
}

// correct reads one more bit of some coefficients' sizes.
func (r *scanner) correct(b *kernel.Block, c *channel, some orders) {
	at := r.at
	for ; some != 0; some &= some - 1 {
		next := c.order[some.first()&63]
		value := &b[next.place&63]
		*value += int16(r.window(at)>>63) * next.step * (*value>>15 | 1)
		at++
	}
	r.at = at
}
