package jpeg

import (
	"math"
	"sync"
	"sync/atomic"

	"segmentd/solver/numeric/parallel"
)

// A file of one scan is cut into pieces, and a thread takes each from its bits to its pixels.

// pieceLength is the mean number of MCUs in a piece. It fits the second-level cache, and a small picture still has several.
func (f *File) pieceLength() int {
	const piecePixels, fewestPieces = 1 << 17, 8
	across, down := f.mcus()
	return min(piecePixels/(64*f.across*f.down), ceil(across*down, fewestPieces))
}

// stripLength leaves room for a piece of sky, whose MCUs take few bits.
func (f *File) stripLength() int { return 3 * f.pieceLength() }

func (f *File) spareStrips() *sync.Pool {
	return &sync.Pool{New: func() any { return f.newStrip(f.stripLength()) }}
}

// readRun fills a strip that has n MCUs until it has most, or the scanner reaches a bit. It returns the new n.
func (r *scanner) readRun(dst *strip, n, most int, until uint) int {
	for ; n < most && r.at < until && !r.damaged; n++ {
		r.read(dst, n, 0)
	}
	return n
}

// readIntervals cuts at restart markers.
func (f *File) readIntervals(pix []uint8, whole *scanner) (sound bool) {
	across, down := f.mcus()
	spare := f.spareStrips()
	var damaged atomic.Bool
	parallel.Ranges(len(whole.bounds)-1, ceil(f.pieceLength(), whole.length), func(lo, hi int) {
		r, dst := whole.fork(), spare.Get().(*strip)
		defer spare.Put(dst)
		r.begun = lo
		for first, end := lo*r.length, min(across*down, hi*r.length); first < end && !r.damaged; {
			n := r.readRun(dst, 0, min(f.stripLength(), end-first), math.MaxUint)
			dst.paint(pix, first, n)
			first += n
		}
		damaged.CompareAndSwap(false, r.damaged)
	})
	return !damaged.Load()
}

// landmark is where an MCU truly begins: its bit, its number, and each channel's mean before it.
type landmark struct {
	at    uint
	mcu   int
	means [4]int16
}

// readAhead cuts a scan without markers at any bit. A Huffman decoder that starts in the wrong place soon falls into step,
// so a thread guesses where the first MCU of its piece begins, and reads on. Once the piece before has ended,
// it knows whether the guess was right, and reads its piece again if not. So the pixels never depend on a guess.
func (f *File) readAhead(pix []uint8, whole *scanner) (sound bool) {
	pieces, spare := ceil(whole.length, f.pieceLength()), f.spareStrips()
	size := whole.bounds[1] / uint(pieces)
	// Piece i learns its beginning from starts[i], which is closed empty after damage.
	starts := make([]chan landmark, pieces+1)
	for i := range starts {
		starts[i] = make(chan landmark, 1)
	}
	starts[0] <- landmark{}
	var damaged atomic.Bool
	parallel.Each(pieces, func(i int) {
		defer close(starts[i+1])
		if damaged.Load() {
			return
		}
		p := piece{scanner: whole.fork(), dst: spare.Get().(*strip), until: uint(i+1) * size, guessed: math.MaxUint}
		defer spare.Put(p.dst)
		if i == pieces-1 {
			p.until = math.MaxUint
		} else if len(starts[i]) == 0 {
			p.guess(uint(i)*size, size)
		}
		start, known := <-starts[i]
		if !known || start.at != p.guessed || p.damaged || start.mcu+p.n > p.length {
			p.begin(start.at)
		}
		if known {
			p.finish(pix, start, starts[i+1])
			damaged.CompareAndSwap(false, p.damaged)
		}
	})
	_, sound = <-starts[pieces]
	return sound
}

// piece reads the MCUs that begin before a bit. It has n of them in its strip, with means that count from 0.
type piece struct {
	*scanner
	dst            *strip
	n              int
	guessed, until uint
}

func (p *piece) begin(at uint) {
	p.dst.clear(p.n)
	p.n = 0
	p.seek(0, at)
}

// guess takes a run-up to the piece's first bit, and reads from the first MCU that it finds past there.
func (p *piece) guess(first, size uint) {
	const runUps = 16 // in a piece
	for p.begin(first - size/runUps); p.at < first; p.begin(p.at) {
		from := p.at
		p.n = p.readRun(p.dst, 0, 1, first)
		p.at = max(p.at, from+1)
	}
	p.guessed = p.at
	p.n = p.readRun(p.dst, 0, p.dst.file.stripLength(), p.until)
}

// finish reads the rest of the piece, tells the next where it begins, and paints.
func (p *piece) finish(pix []uint8, start landmark, next chan<- landmark) {
	for done := false; !done; p.seek(0, start.at) {
		if p.n = p.readRun(p.dst, p.n, min(p.dst.file.stripLength(), p.length-start.mcu), p.until); p.damaged {
			return
		}
		end := landmark{at: p.at, mcu: start.mcu + p.n}
		for i := range p.channels {
			end.means[i] = start.means[i] + p.channels[i].previous
		}
		if done = p.at >= p.until || end.mcu == p.length; done {
			next <- end
		}
		p.addMeans(start.means)
		p.dst.paint(pix, start.mcu, p.n)
		start, p.n = end, 0
	}
}

func (p *piece) addMeans(means [4]int16) {
	for i := range p.channels {
		c := &p.channels[i]
		for v := range c.down {
			blocks := p.dst.blocks(c.component, v, 0, p.n)
			for u := range blocks {
				blocks[u][0] += means[i] * c.order[0].step
			}
		}
	}
}
