package codec

import (
	"bytes"
	"encoding/binary"
	"image"
	"iter"
	"slices"

	"golang.org/x/image/webp"

	"segmentd/solver/picture"
)

// riffChunks yields the kind and body of each whole chunk.
func riffChunks(data []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for rest := data; len(rest) >= 8; {
			body := slice(rest, 8, uint64(binary.LittleEndian.Uint32(rest[4:])))
			if body == nil || !yield(string(rest[:4]), body) {
				return
			}
			rest = rest[min(len(rest), 8+len(body)+len(body)%2):]
		}
	}
}

func riffChunk(kind string, body []byte) []byte {
	return slices.Concat([]byte(kind), binary.LittleEndian.AppendUint32(nil, uint32(len(body))), body, make([]byte, len(body)%2))
}

func uint24(b []byte) int { return int(b[0]) | int(b[1])<<8 | int(b[2])<<16 }

// webpFrame is a still picture, or one frame of an animation.
type webpFrame struct {
	kind         string
	pixels, mask []byte
	corner       image.Point
}

func (w *webpFrame) take(kind string, body []byte) {
	switch {
	case w.pixels != nil:
	case kind == "ALPH":
		w.mask = body
	case kind == "VP8 ", kind == "VP8L":
		w.kind, w.pixels = kind, body
	}
}

// still wraps chunks as a file that x/image/webp reads. It knows no animations.
func webpStill(chunks ...[]byte) *bytes.Reader {
	return bytes.NewReader(riffChunk("RIFF", append([]byte("WEBP"), slices.Concat(chunks...)...)))
}

func walkWebP(data []byte) (*file, error) {
	f := &file{format: "WebP", bytesPerPixel: 6}
	length := uint64(binary.LittleEndian.Uint32(data[4:]))
	chunks := slice(data, 12, length-4)
	if chunks == nil {
		return nil, truncated("WebP")
	}
	var frame webpFrame
	frames := 0
	for kind, body := range riffChunks(chunks) {
		switch {
		case kind == "VP8X" && len(body) >= 10:
			f.width, f.height = uint24(body[4:])+1, uint24(body[7:])+1
		case kind == "ICCP":
			f.colours.Profile = body
		case kind == "EXIF":
			f.orientation = exifOrientation(body)
		case kind == "ANMF" && len(body) >= 16:
			if frames++; frames == 1 {
				frame.corner = image.Pt(2*uint24(body), 2*uint24(body[3:]))
				for kind, body := range riffChunks(body[16:]) {
					frame.take(kind, body)
				}
			}
		default:
			frame.take(kind, body)
		}
	}
	if frame.pixels == nil {
		return nil, truncated("WebP")
	}
	const bitstreamHeader = 10
	size, err := webp.DecodeConfig(webpStill(riffChunk(frame.kind, frame.pixels[:min(bitstreamHeader, len(frame.pixels))])))
	if err != nil {
		return nil, damaged("WebP", err.Error())
	}
	if f.width == 0 {
		f.width, f.height = size.Width, size.Height
	}
	if frame.corner.X+size.Width > f.width || frame.corner.Y+size.Height > f.height {
		return nil, damaged("WebP", "its picture is larger than its canvas")
	}
	if frames > 1 {
		f.notes = append(f.notes, firstFrameNote)
	}
	f.lossy = frame.kind != "VP8L"
	f.decode = func() (image.Image, error) {
		img, err := frame.decode(size.Width, size.Height)
		if err != nil {
			return nil, err
		}
		return f.onCanvas(img, frame.corner), nil
	}
	return f, nil
}

func (w *webpFrame) decode(width, height int) (image.Image, error) {
	var maskChunks []byte
	if w.mask != nil && w.kind != "VP8L" {
		const hasAlpha = 0x10
		x, y := width-1, height-1
		header := []byte{hasAlpha, 0, 0, 0, byte(x), byte(x >> 8), 0, byte(y), byte(y >> 8), 0}
		maskChunks = append(riffChunk("VP8X", header), riffChunk("ALPH", w.mask)...)
	}
	img, err := webp.Decode(webpStill(maskChunks, riffChunk(w.kind, w.pixels)))
	switch m := img.(type) {
	case *image.YCbCr:
		return fromVideoRange(m), nil
	case *image.NYCbCrA:
		out := fromVideoRange(&m.YCbCr)
		for i, alpha := range m.A {
			out.Pix[4*i+3] = alpha
		}
		return out, nil
	}
	return img, err
}

// fromVideoRange converts lossy WebP's samples, which are BT.601 with luma from 16 to 235.
// image.YCbCr would take them for JPEG's full range, and wash the picture out.
func fromVideoRange(m *image.YCbCr) *image.NRGBA {
	out := image.NewNRGBA(m.Rect)
	channel := func(fixed int32) uint8 { return uint8(max(0, min(255, (fixed+1<<15)>>16))) }
	picture.Rows(m.Rect.Dx(), m.Rect.Dy(), func(top, bottom int) {
		for y := top; y < bottom; y++ {
			row, chroma := out.Pix[y*out.Stride:], y/2*m.CStride
			for x, luma := range m.Y[y*m.YStride:][:m.Rect.Dx()] {
				l, cb, cr := 76309*(int32(luma)-16), int32(m.Cb[chroma+x/2])-128, int32(m.Cr[chroma+x/2])-128
				*(*[4]uint8)(row[4*x:]) = [4]uint8{channel(l + 104597*cr), channel(l - 25675*cb - 53279*cr), channel(l + 132201*cb), 255}
			}
		}
	})
	return out
}
