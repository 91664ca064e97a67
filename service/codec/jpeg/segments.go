package jpeg

import (
	"bytes"
	"encoding/binary"
	"iter"
)

// The markers of T.81, table B.1.
const (
	markBaseline     = 0xc0
	markProgressive  = 0xc2
	markHuffman      = 0xc4
	markConditioning = 0xcc
	markLastFrame    = 0xcf
	markRestart      = 0xd0 // and the seven that follow
	markStart        = 0xd8
	markEnd          = 0xd9
	markScan         = 0xda
	markQuantization = 0xdb
	markInterval     = 0xdd
	markJFIF         = 0xe0
	markExif         = 0xe1
	markProfile      = 0xe2
	markAdobe        = 0xee
	markLS           = 0xf7
)

// segment is a marker, its body, and what lies between that and the next segment: a scan's coded data.
type segment struct {
	marker      byte
	body, coded []byte
}

// segments yields those after the start marker, up to the end marker.
func segments(data []byte) iter.Seq[segment] {
	return func(yield func(segment) bool) {
		_, rest := untilSegment(data[min(2, len(data)):])
		for len(rest) >= 2 {
			s := segment{marker: rest[1]}
			if s.marker == markEnd || s.marker == markStart {
				yield(s)
				return
			}
			if len(rest) < 4 {
				return
			}
			end := 2 + max(2, int(binary.BigEndian.Uint16(rest[2:])))
			if end > len(rest) {
				return
			}
			s.body = rest[4:end]
			if s.coded, rest = untilSegment(rest[end:]); !yield(s) {
				return
			}
		}
	}
}

// untilSegment steps over stuffed bytes, fill bytes and restart markers.
func untilSegment(data []byte) (before, rest []byte) {
	for at := 0; ; at++ {
		skip := bytes.IndexByte(data[at:], 0xff)
		if at += skip; skip < 0 || at+1 == len(data) {
			return data, nil
		}
		if next := data[at+1]; next != 0 && next != 0xff && next&^7 != markRestart {
			return data[:at], data[at:]
		}
	}
}
