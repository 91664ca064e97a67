package jpeg

import (
	"bytes"
	"encoding/binary"
)

// overrun is more bytes than one block can take, so that the end need be looked for only between blocks.
const overrun = 512

// stream reads a scan's coded data. Copies read independently.
type stream struct {
	// data has no stuffed bytes and no markers, and ends in overrun zeros.
	data []byte
	// Restart interval i lies between bits bounds[i] and bounds[i+1].
	bounds []uint
	// at is the next bit, and end the end of its interval.
	at, end uint
}

// newStream takes up to so many intervals. It stops short at a marker that is out of turn.
func newStream(coded []byte, intervals int) stream {
	s := stream{data: make([]byte, 0, len(coded)+overrun), bounds: make([]uint, 1, 2+min(intervals, len(coded)))}
	for len(s.bounds) <= intervals {
		plain, rest, _ := bytes.Cut(coded, []byte{0xff})
		for s.data = append(s.data, plain...); len(rest) > 0 && rest[0] == 0xff; {
			rest = rest[1:]
		}
		if len(rest) > 0 && rest[0] == 0 {
			s.data = append(s.data, 0xff)
		} else if s.bounds = append(s.bounds, 8*uint(len(s.data))); len(rest) == 0 || rest[0] != markRestart+byte(len(s.bounds)-2)%8 {
			break
		}
		coded = rest[1:]
	}
	s.data = s.data[:len(s.data)+overrun]
	return s
}

// windowBits is the least number of bits that a window shows.
const windowBits = 57

// window begins with bit at of the data.
func (s *stream) window(at uint) uint64 {
	return binary.BigEndian.Uint64(s.data[at>>3:at>>3+8]) << (at & 7)
}

func (s *stream) take(bits uint8) int {
	value := s.window(s.at) >> (64 - bits)
	s.at += uint(bits)
	return int(value)
}

func (s *stream) next(book *codebook) symbol {
	found := book.find(s.window(s.at))
	s.at += uint(found.bits)
	return found
}
