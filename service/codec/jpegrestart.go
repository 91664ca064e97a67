package codec

import (
	"bytes"
	"encoding/binary"
	"image"
	"math"
	"math/bits"
	"slices"

	"github.com/kovidgoyal/imaging/jpeg"
)

// In a scan of one component, restart markers count single blocks (T.81, A.2.2). image/jpeg and its forks
// count whole MCUs there, and so fail on the luma of a subsampled progressive file that has restart markers.
// In a grey file the two counts agree. So such a file is read as two: its scans of luma alone as a grey
// one, and the other scans as a colour one.

func newJPEGSegment(marker byte, body ...byte) []byte {
	return append(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(len(body)+2)), body...)
}

// lumaApart is a JPEG, divided so.
type lumaApart struct {
	// frame is the grey file's frame header, and grey its other segments.
	frame, grey, colour []byte
	// component is the luma's id, and step quantizes the means of its blocks.
	component byte
	step      int
	// sharedMeans tells that those means are in a scan of the colour file.
	sharedMeans bool
}

// splitLuma takes a JPEG of three components, which walkJPEG has passed.
func splitLuma(data []byte) (s lumaApart) {
	var steps [16]int
	var table byte
	toGrey, toColour, copied := true, true, 0
	copyTo := func(end int) {
		if toGrey {
			s.grey = append(s.grey, data[copied:end]...)
		}
		if toColour {
			s.colour = append(s.colour, data[copied:end]...)
		}
		toGrey, toColour, copied = true, true, end
	}
	for marker, body := range jpegSegments(data) {
		if marker == jpegEnd {
			break
		}
		copyTo(cap(data) - cap(body) - 4) // Up to this segment's marker, so that a scan takes its data along.
		switch {
		case marker == jpegQuantization:
			readMeanSteps(body, &steps)
		case marker >= jpegBaseline && marker <= jpegProgressive:
			s.component, table, toGrey = body[6], body[8], false
			s.frame = newJPEGSegment(marker, slices.Concat(body[:5], []byte{1, s.component, 0x11, table})...)
		case marker == jpegScan && len(body) >= 6:
			toGrey = body[0] == 1 && body[1] == s.component
			toColour = !toGrey
			first := body[len(body)-1]>>4 == 0
			s.sharedMeans = s.sharedMeans || body[0] > 1 && body[1] == s.component && first
		}
	}
	copyTo(len(data))
	s.step = max(1, steps[table&15])
	return s
}

// readMeanSteps notes the first entry of each quantization table in a segment.
func readMeanSteps(tables []byte, steps *[16]int) {
	for len(tables) > 64 {
		step, size := int(tables[1]), 1+64
		if tables[0]>>4 != 0 {
			step, size = int(binary.BigEndian.Uint16(tables[1:])), 1+128
		}
		steps[tables[0]&15], tables = step, tables[min(size, len(tables)):]
	}
}

func (s lumaApart) decode() (image.Image, error) {
	end := []byte{0xff, jpegEnd}
	img, err := jpeg.Decode(bytes.NewReader(append(s.colour, end...)))
	if err != nil {
		return nil, err
	}
	photo, ok := img.(*image.YCbCr)
	if !ok {
		return nil, jpeg.UnsupportedError("restart markers in subsampled RGB")
	}
	var means []byte
	if s.sharedMeans {
		means = s.meansScan(photo)
	}
	if img, err = jpeg.Decode(bytes.NewReader(slices.Concat(s.grey[:2], s.frame, means, s.grey[2:], end))); err != nil {
		return nil, err
	}
	luma := img.(*image.Gray)
	photo.Y, photo.YStride = luma.Pix, luma.Stride
	return photo, nil
}

// meansScan codes the luma of a picture with flat blocks as a progressive file's first scan (T.81, F.1.2.1).
func (s lumaApart) meansScan(flat *image.YCbCr) []byte {
	const codeBits, categories = 4, 12
	table := make([]byte, 1+16)
	table[codeBits] = categories // The code of each category is its number.
	for category := range byte(categories) {
		table = append(table, category)
	}
	var coded []byte
	pending, count, previous := 0, 0, 0
	put := func(value, length int) {
		pending, count = pending<<length|value&(1<<length-1), count+length
		for ; count >= 8; count -= 8 {
			coded = append(coded, byte(pending>>(count-8)))
		}
	}
	for y := 0; y < flat.Rect.Dy(); y += 8 {
		for x := 0; x < flat.Rect.Dx(); x += 8 {
			mean := int(math.Round(8 * (float64(flat.Y[flat.YOffset(x, y)]) - 128) / float64(s.step)))
			change := mean - previous
			category := bits.Len(uint(max(change, -change)))
			if previous = mean; change < 0 {
				change--
			}
			put(category, codeBits)
			put(change, category)
		}
	}
	put(-1, 7)
	return slices.Concat(newJPEGSegment(jpegHuffman, table...), newJPEGSegment(jpegScan, 1, s.component, 0, 0, 0, 0),
		bytes.ReplaceAll(coded, []byte{0xff}, []byte{0xff, 0}))
}
