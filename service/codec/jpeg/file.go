// Package jpeg decodes sequential and progressive JPEG (ITU-T T.81), with Huffman codes and 8-bit samples.
//
// It stands in for image/jpeg, which uses one thread and no vector instructions, and refuses some sound files:
// uneven subsampling, and restart markers in a subsampled progressive one. The tests hold its pixels against that package's.
package jpeg

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// MaxScans bounds the work that a small file can ask for: each scan is a pass over the picture.
// Encoders write about ten.
const MaxScans = 100

// The errors that callers may want to word themselves. Any other but an UnsupportedError tells of damage.
var (
	ErrTruncated    = errors.New("it ends before its picture does")
	ErrTooManyScans = errors.New("it has too many scans")
)

// UnsupportedError names a kind of JPEG that may be sound, and is not read.
type UnsupportedError string

func (e UnsupportedError) Error() string { return string(e) }

// File is a JPEG whose headers have been read.
type File struct {
	Width, Height int
	// Exif is the first EXIF block, and Profile the ICC profile. Either may be nil.
	Exif, Profile []byte
	// Short tells that the file lacks scans, or has too few bytes for its size.
	Short bool

	components []component
	// across and down are the blocks in an MCU of the finest component.
	across, down int
	progressive  bool
	ended        bool
	scans        []scan
	jfif         bool
	// adobe is the colour transform that Adobe's segment names, if there is one.
	adobe []byte
}

// component is one channel, with so many blocks in each MCU.
type component struct {
	id, quantizer byte
	across, down  int
	// steps is the quantization table at the time of its first scan, in zigzag order.
	steps *[64]int16
}

// tables are those in force at some point in a file.
type tables struct {
	steps   [4]*[64]int16
	huffman huffmanTables
	// interval is the number of MCUs between restart markers, or 0.
	interval int
}

// Read checks a file's headers, without decoding a pixel. The File refers to data.
func Read(data []byte) (*File, error) {
	f, current := &File{}, tables{huffman: standardHuffman()}
	var profile [256][]byte
	for s := range segments(data) {
		var err error
		switch {
		case s.marker == markHuffman:
			err = current.huffman.read(s.body)
		case s.marker >= markBaseline && s.marker <= markLastFrame && s.marker != markConditioning, s.marker == markLS:
			err = f.readFrame(s)
		case s.marker == markQuantization:
			err = current.readSteps(s.body)
		case s.marker == markInterval && len(s.body) == 2:
			current.interval = int(binary.BigEndian.Uint16(s.body))
		case s.marker == markScan:
			err = f.readScan(s, &current)
		case s.marker == markStart:
			err = errors.New("another picture starts inside it")
		case s.marker == markEnd:
			f.ended = true
		default:
			f.readMetadata(s, &profile)
		}
		if err != nil {
			return nil, err
		}
	}
	switch {
	case f.components == nil:
		return nil, ErrTruncated
	case f.CMYK() && f.adobe == nil:
		return nil, UnsupportedError("JPEG with four channels and no word of their meaning")
	}
	const pixelsPerBit = 4 * 64 // Even a blank block of subsampled chroma takes a bit.
	f.Short = slices.ContainsFunc(f.components, func(c component) bool { return c.steps == nil }) ||
		int64(f.Width)*int64(f.Height) > 8*pixelsPerBit*int64(len(data)) || !f.ended && !f.hasAllScans()
	f.Profile = slices.Concat(profile[:]...)
	return f, nil
}

func (f *File) readMetadata(s segment, profile *[256][]byte) {
	is := func(marker byte, name string, size int) bool {
		return s.marker == marker && bytes.HasPrefix(s.body, []byte(name)) && len(s.body) >= size
	}
	switch {
	case is(markJFIF, "JFIF\x00", 0):
		f.jfif = true
	case is(markExif, "Exif\x00\x00", 0) && f.Exif == nil:
		f.Exif = s.body
	case is(markProfile, "ICC_PROFILE\x00", 14):
		profile[s.body[12]] = s.body[14:]
	case is(markAdobe, "Adobe", 12):
		f.adobe = s.body[11:12]
	}
}

func (f *File) readFrame(s segment) error {
	switch body := s.body; {
	case f.components != nil:
		return errors.New("it has two frame headers")
	case s.marker == markLS:
		return UnsupportedError("JPEG-LS")
	case s.marker&3 == 3:
		return UnsupportedError("lossless JPEG")
	case s.marker&8 != 0:
		return UnsupportedError("arithmetic-coded JPEG")
	case s.marker > markProgressive:
		return UnsupportedError("hierarchical JPEG")
	case len(body) < 6 || len(body) != 6+3*int(body[5]):
		return errors.New("its frame header has the wrong length")
	case body[0] != 8:
		return UnsupportedError(fmt.Sprintf("%d-bit JPEG", body[0]))
	case body[5] != 1 && body[5] != 3 && body[5] != 4:
		return UnsupportedError(fmt.Sprintf("JPEG with %d channels", body[5]))
	case body[1] == 0 && body[2] == 0:
		return UnsupportedError("JPEG with its height at the end (DNL)")
	}
	f.Height, f.Width = int(binary.BigEndian.Uint16(s.body[1:])), int(binary.BigEndian.Uint16(s.body[3:]))
	f.progressive = s.marker == markProgressive
	for entry := range slices.Chunk(s.body[6:], 3) {
		c := component{id: entry[0], across: int(entry[1] >> 4), down: int(entry[1] & 15), quantizer: entry[2]}
		if f.Width == 0 || min(c.across, c.down) < 1 || max(c.across, c.down) > 4 || c.quantizer > 3 || f.find(c.id) >= 0 {
			return errors.New("its frame header is out of range")
		}
		if s.body[5] == 1 {
			c.across, c.down = 1, 1
		}
		f.components, f.across, f.down = append(f.components, c), max(f.across, c.across), max(f.down, c.down)
	}
	return nil
}

func (f *File) find(id byte) int {
	return slices.IndexFunc(f.components, func(c component) bool { return c.id == id })
}

func (t *tables) readSteps(body []byte) error {
	for len(body) > 0 {
		size, slot := 1+int(body[0]>>4), body[0]&15
		if size > 2 || slot > 3 || len(body) < 1+64*size {
			return errors.New("a quantization table is out of range")
		}
		steps := new([64]int16)
		for i, b := range body[1:][:64*size] {
			steps[i/size] = steps[i/size]<<8 | int16(b)
		}
		t.steps[slot], body = steps, body[1+64*size:]
	}
	return nil
}

// Scans is the number of passes over the picture.
func (f *File) Scans() int { return len(f.scans) }

// CMYK reports whether the picture is in four inks.
func (f *File) CMYK() bool { return len(f.components) == 4 }

// transformed reports whether the first three components are YCbCr, by libjpeg's rules.
func (f *File) transformed() bool {
	plain := bytes.Equal(f.adobe, []byte{0})
	if len(f.components) == 3 {
		return f.jfif || !plain && string([]byte{f.components[0].id, f.components[1].id, f.components[2].id}) != "RGB"
	}
	return f.CMYK() && !plain
}

// mcus is the number of MCUs across and down.
func (f *File) mcus() (across, down int) { return ceil(f.Width, 8*f.across), ceil(f.Height, 8*f.down) }

func ceil(a, b int) int { return (a + b - 1) / b }
