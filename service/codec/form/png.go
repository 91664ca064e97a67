package form

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"io"
	"runtime"
	"sync"

	"github.com/klauspost/compress/flate"

	"segmentd/solver/numeric/parallel"
)

// The PNG colour types (PNG specification, 11.2.1).
const (
	pngGrey    = 0
	pngRGB     = 2
	pngPalette = 3
	pngRGBA    = 6
)

// pngImage is a PNG whose rows are drawn on demand, so that no whole picture is held.
//
// image/png tries five filters on each row and deflates on one core. This takes the filter "up",
// which turns a label map into zeros, and deflates strips of rows in parallel, as pigz does.
type pngImage struct {
	width, height     int
	depth, colourType byte
	pixelBytes        int
	palette           []byte
	// row draws row y. It is called from several goroutines.
	row func(dst []byte, y int)
}

// stripBytes is fixed, so that the file does not depend on the number of cores.
const stripBytes = 256 << 10

// strip is some rows, filtered and deflated up to a byte boundary.
type strip struct {
	raw      []byte
	deflated bytes.Buffer
	deflater *flate.Writer
	checksum uint32
	err      error
}

var stripPool = sync.Pool{New: func() any {
	deflater, _ := flate.NewWriter(nil, flate.BestSpeed) // It fails only on an unknown level.
	return &strip{deflater: deflater}
}}

func (p pngImage) encode(w io.Writer) error {
	out := chunkWriter{w: w}
	out.write([]byte("\x89PNG\r\n\x1a\n"))
	header := binary.BigEndian.AppendUint32(nil, uint32(p.width))
	header = binary.BigEndian.AppendUint32(header, uint32(p.height))
	out.chunk("IHDR", append(header, p.depth, p.colourType, 0, 0, 0))
	if p.palette != nil {
		out.chunk("PLTE", p.palette)
	}
	out.chunk("IDAT", []byte{0x78, 0x01}) // The zlib header.

	rows := max(1, stripBytes/(p.width*p.pixelBytes))
	checksum := adler32.Checksum(nil)
	batch := make([]*strip, 4*runtime.GOMAXPROCS(0))
	for top := 0; top < p.height && out.err == nil; top += rows * len(batch) {
		bottom := min(p.height, top+rows*len(batch))
		parallel.Ranges(bottom-top, rows, func(lo, hi int) {
			batch[lo/rows] = p.deflate(top+lo, top+hi)
		})
		for _, s := range batch[:parallel.Pieces(bottom-top, rows)] {
			if s.err != nil {
				return s.err
			}
			out.chunk("IDAT", s.deflated.Bytes())
			checksum = joinAdler(checksum, s.checksum, len(s.raw))
			stripPool.Put(s)
		}
	}
	emptyFinalBlock := []byte{0x03, 0x00}
	out.chunk("IDAT", binary.BigEndian.AppendUint32(emptyFinalBlock, checksum))
	out.chunk("IEND", nil)
	return out.err
}

// deflate compresses rows [lo, hi).
func (p pngImage) deflate(lo, hi int) *strip {
	const filterUp = 2
	s := stripPool.Get().(*strip)
	size := p.width * p.pixelBytes
	if need := (hi - lo) * (size + 1); cap(s.raw) < need {
		s.raw = make([]byte, need)
	} else {
		s.raw = s.raw[:need]
	}
	above, row := make([]byte, size), make([]byte, size)
	if lo > 0 {
		p.row(above, lo-1)
	}
	for y := lo; y < hi; y++ {
		p.row(row, y)
		line := s.raw[(y-lo)*(size+1):][:size+1]
		line[0] = filterUp
		subtractBytes(line[1:], row, above)
		above, row = row, above
	}
	s.checksum = adler32.Checksum(s.raw)
	s.deflated.Reset()
	s.deflater.Reset(&s.deflated)
	if _, s.err = s.deflater.Write(s.raw); s.err == nil {
		s.err = s.deflater.Flush()
	}
	return s
}

// subtractBytes sets dst to a - b, eight bytes to a word with the borrows between them cut.
func subtractBytes(dst, a, b []byte) {
	const high = 0x8080808080808080
	for ; len(dst) >= 8; dst, a, b = dst[8:], a[8:], b[8:] {
		x, y := binary.LittleEndian.Uint64(a), binary.LittleEndian.Uint64(b)
		binary.LittleEndian.PutUint64(dst, ((x|high)-(y&^high))^((x^^y)&high))
	}
	for i := range dst {
		dst[i] = a[i] - b[i]
	}
}

// joinAdler gives the Adler-32 of two texts end to end, from theirs and the second's length.
func joinAdler(first, second uint32, length int) uint32 {
	const modulus = 65521
	gained := uint64(first&0xffff) + modulus - 1
	low := (gained + uint64(second&0xffff)) % modulus
	high := (uint64(first>>16) + uint64(second>>16) + uint64(length)%modulus*gained) % modulus
	return uint32(high<<16 | low)
}

// chunkWriter writes PNG chunks and keeps the first error.
type chunkWriter struct {
	w   io.Writer
	err error
}

func (c *chunkWriter) write(data []byte) {
	if c.err == nil {
		_, c.err = c.w.Write(data)
	}
}

func (c *chunkWriter) chunk(kind string, data []byte) {
	c.write(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), kind...))
	c.write(data)
	c.write(binary.BigEndian.AppendUint32(nil, crc32.Update(crc32.ChecksumIEEE([]byte(kind)), crc32.IEEETable, data)))
}
