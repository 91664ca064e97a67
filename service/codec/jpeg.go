package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	stdjpeg "image/jpeg"
	"io"
	"iter"
	"slices"
	"sync"

	// This is image/jpeg with every mix of chroma subsampling added.
	"github.com/kovidgoyal/imaging/jpeg"
)

// The markers of ITU-T T.81, table B.1.
const (
	jpegBaseline     = 0xc0
	jpegProgressive  = 0xc2
	jpegHuffman      = 0xc4
	jpegLastFrame    = 0xcf
	jpegRestart      = 0xd0
	jpegStart        = 0xd8
	jpegEnd          = 0xd9
	jpegScan         = 0xda
	jpegQuantization = 0xdb
	jpegInterval     = 0xdd
	jpegExif         = 0xe1
	jpegProfile      = 0xe2
	jpegAdobe        = 0xee
	jpegLS           = 0xf7
)

// maxScans bounds the work that a small file can ask for: each scan is a pass over the picture.
// Encoders write about ten.
const maxScans = 100

// jpegSegments yields each marker and its body, up to the end marker. It steps over entropy-coded data.
func jpegSegments(data []byte) iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		for rest := data[2:]; ; {
			i := bytes.IndexByte(rest, 0xff)
			if i < 0 || i+1 == len(rest) {
				return
			}
			rest = rest[i+1:]
			marker := rest[0]
			if marker == 0 || marker == 0xff || marker&^7 == jpegRestart {
				continue
			}
			if marker == jpegEnd || marker == jpegStart {
				yield(marker, nil)
				return
			}
			if len(rest) < 3 {
				return
			}
			end := 1 + max(2, int(binary.BigEndian.Uint16(rest[1:])))
			if end > len(rest) || !yield(marker, rest[3:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

func walkJPEG(data []byte) (*file, error) {
	f := &file{format: "JPEG", lossy: true, short: true}
	var profileParts [256][]byte
	var components []byte // Three bytes each: id, sampling factors and table.
	scans, hasTables, restarts, miscounted := 0, false, false, false
	for marker, body := range jpegSegments(data) {
		switch {
		case marker == jpegHuffman:
			hasTables = true
		case marker >= jpegBaseline && marker <= jpegLastFrame && marker != 0xcc, marker == jpegLS:
			if components != nil {
				return nil, damaged("JPEG", "it has two frame headers")
			}
			if err := f.readJPEGFrame(marker, body); err != nil {
				return nil, err
			}
			components = body[6:]
		case marker == jpegInterval:
			restarts = string(body) != "\x00\x00"
		case marker == jpegScan:
			if scans++; scans > maxScans {
				return nil, refuse(TooLarge, "the JPEG has more than %d scans, which is the limit; save it again", maxScans)
			}
			miscounted = miscounted || restarts && hasOneFineComponent(body, components)
		case marker == jpegExif && f.orientation == 0 && bytes.HasPrefix(body, []byte(exifPrefix)):
			f.orientation = exifOrientation(body)
		case marker == jpegProfile:
			if part, ok := bytes.CutPrefix(body, []byte("ICC_PROFILE\x00")); ok && len(part) > 2 {
				profileParts[part[0]] = part[2:]
			}
		case marker == jpegStart:
			return nil, damaged("JPEG", "another picture starts inside it")
		case marker == jpegEnd:
			const pixelsPerBit = 4 * 64 // Even a blank block of subsampled chroma takes a bit.
			f.short = scans == 0 || int64(f.width)*int64(f.height) > 8*pixelsPerBit*int64(len(data))
		}
	}
	if components == nil {
		return nil, truncated("JPEG")
	}
	_, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if feature, ok := errors.AsType[jpeg.UnsupportedError](err); ok {
		return nil, unsupported("JPEG with this " + string(feature))
	}
	for _, part := range profileParts {
		f.colours.Profile = append(f.colours.Profile, part...)
	}
	if miscounted {
		if len(components) != 9 || components[4] != 0x11 || components[7] != 0x11 {
			return nil, unsupported("JPEG with restart markers and this subsampling")
		}
		f.bytesPerPixel += 5
	}
	f.decode = func() (image.Image, error) {
		if miscounted {
			return splitLuma(data).decode()
		}
		if hasTables {
			return jpeg.Decode(bytes.NewReader(data))
		}
		return jpeg.Decode(io.MultiReader(bytes.NewReader(standardHuffmanStart()), bytes.NewReader(data[2:])))
	}
	return f, nil
}

// hasOneFineComponent reports whether a scan holds just one of several components, with more than a block to the MCU.
func hasOneFineComponent(scan, components []byte) bool {
	for component := range slices.Chunk(components, 3) {
		if bytes.HasPrefix(scan, []byte{1, component[0]}) {
			return len(components) > 3 && component[1] != 0x11
		}
	}
	return false
}

func (f *file) readJPEGFrame(marker byte, body []byte) error {
	switch {
	case marker == jpegLS:
		return unsupported("JPEG-LS")
	case marker&3 == 3:
		return unsupported("lossless JPEG")
	case marker&8 != 0:
		return unsupported("arithmetic-coded JPEG")
	case marker > jpegProgressive:
		return unsupported("hierarchical JPEG")
	case len(body) < 6 || len(body) != 6+3*int(body[5]):
		return damaged("JPEG", "its frame header has the wrong length")
	case body[0] != 8:
		return unsupported(fmt.Sprintf("%d-bit JPEG", body[0]))
	}
	f.height, f.width = int(binary.BigEndian.Uint16(body[1:])), int(binary.BigEndian.Uint16(body[3:]))
	if f.height == 0 {
		return unsupported("JPEG with its height at the end (DNL)")
	}
	channels := int64(body[5])
	f.bytesPerPixel = channels
	if channels == 4 {
		f.bytesPerPixel += 4
	}
	if marker == jpegProgressive {
		f.bytesPerPixel += 4 * channels // All coefficients are held until the last scan.
	}
	return nil
}

// standardHuffmanStart is a start marker and the tables of T.81 annex K, which a frame saved
// from a webcam's Motion JPEG leaves out. They are the ones that image/jpeg writes.
var standardHuffmanStart = sync.OnceValue(func() []byte {
	var dot bytes.Buffer
	_ = stdjpeg.Encode(&dot, image.NewRGBA(image.Rect(0, 0, 1, 1)), nil) // A buffer cannot fail.
	start := []byte{0xff, jpegStart}
	for marker, body := range jpegSegments(dot.Bytes()) {
		if marker == jpegHuffman {
			start = append(start, newJPEGSegment(marker, body...)...)
		}
	}
	return start
})
