package jpeg

import (
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"sync"
)

// huffmanTables holds four tables for blocks' means and four for their detail, as a file gives them:
// the number of codes of each length from 1 to 16, and then the codes' symbols.
type huffmanTables [2][4][]byte

func (t *huffmanTables) read(body []byte) error {
	damaged := errors.New("a Huffman table is out of range")
	for len(body) > 0 {
		if len(body) < 17 || body[0]&^0x13 != 0 {
			return damaged
		}
		end, space := 17, 0
		for length, count := range body[1:17] {
			end, space = end+int(count), space+int(count)<<(15-length)
		}
		if end > len(body) || space > 1<<16 {
			return damaged
		}
		t[body[0]>>4][body[0]&3], body = body[1:end], body[end:]
	}
	return nil
}

// standardHuffman has the tables of T.81 annex K, which a frame saved from a webcam's Motion JPEG leaves out.
// They are the ones that image/jpeg writes.
var standardHuffman = sync.OnceValue(func() (t huffmanTables) {
	var dot bytes.Buffer
	_ = jpeg.Encode(&dot, image.NewRGBA(image.Rect(0, 0, 1, 1)), nil) // A buffer cannot fail.
	for s := range segments(dot.Bytes()) {
		if s.marker == markHuffman {
			_ = t.read(s.body)
		}
	}
	return t
})

// symbol is what a code and the bits after it stand for: a run of zeros, and then a number.
type symbol struct {
	number int16
	run    uint8
	// bits is the length of both. It is 0 where there is no such code.
	bits uint8
}

// shortBits is the length of the symbols that one look-up finds, which is nearly all in a photo.
const shortBits = 12

// codebook decodes one Huffman table.
type codebook struct {
	short [1 << shortBits]symbol
	// Padded to 16 bits, the codes of length n lie in [ends[n-1], ends[n]). Their meanings begin at meanings[starts[n]].
	ends, starts [17]int
	meanings     []byte
}

func newCodebook(table []byte) *codebook {
	c, start := &codebook{meanings: table[16:]}, 0
	for i, count := range table[:16] {
		c.ends[i+1], c.starts[i+1], start = c.ends[i]+int(count)<<(15-i), start, start+int(count)
	}
	for prefix := 0; prefix < len(c.short); {
		s := c.search(uint64(prefix) << (64 - shortBits))
		if s.bits == 0 || s.bits > shortBits {
			prefix++
			continue
		}
		for range 1 << (shortBits - s.bits) {
			c.short[prefix] = s
			prefix++
		}
	}
	return c
}

// find returns the symbol that the bits begin with.
func (c *codebook) find(bits uint64) (s symbol) {
	if s = c.short[bits>>(64-shortBits)]; s.bits == 0 {
		s = c.search(bits)
	}
	return s
}

// search follows T.81, F.2.2.1 and F.2.2.3.
func (c *codebook) search(bits uint64) symbol {
	code, length := int(bits>>48), 1
	if code >= c.ends[16] {
		return symbol{}
	}
	for code >= c.ends[length] {
		length++
	}
	meaning := c.meanings[c.starts[length]+(code-c.ends[length-1])>>(16-length)]
	size := meaning & 15
	number := int(bits << length >> (64 - size))
	if 2*number < 1<<size {
		number -= 1<<size - 1
	}
	return symbol{int16(number), meaning >> 4, uint8(length) + size}
}
