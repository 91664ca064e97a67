package codec

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"io"

	"github.com/klauspost/compress/zlib"

	"segmentd/service/codec/srgb"
)

const pngMagic = "\x89PNG\r\n\x1a\n"

// The bits of a PNG's colour type.
const (
	pngHasPalette = 1
	pngHasColour  = 2
	pngHasAlpha   = 4
)

// pngChunk is a whole chunk: length, kind, body and CRC.
type pngChunk []byte

// nextPNGChunk returns the chunk that data starts with, or nil if it is not all there.
func nextPNGChunk(data []byte) pngChunk {
	if len(data) < 12 || int64(binary.BigEndian.Uint32(data)) > int64(len(data)-12) {
		return nil
	}
	return data[:12+binary.BigEndian.Uint32(data)]
}

func (c pngChunk) kind() string { return string(c[4:8]) }
func (c pngChunk) body() []byte { return c[8 : len(c)-4] }

func (c pngChunk) intact() bool {
	return crc32.ChecksumIEEE(c[4:len(c)-4]) == binary.BigEndian.Uint32(c[len(c)-4:])
}

func walkPNG(data []byte) (*file, error) {
	chunks := data[len(pngMagic):]
	header := nextPNGChunk(chunks)
	switch {
	case header == nil:
		return nil, truncated("PNG")
	case header.kind() == "CgBI":
		return nil, unsupported("Apple's CgBI variant of PNG")
	case header.kind() != "IHDR" || len(header.body()) != 13:
		return nil, damaged("PNG", "it has no header")
	}
	fields := header.body()
	depth, colourType, interlaced := fields[8], fields[9], fields[12] != 0
	f := &file{
		format: "PNG", width: int(binary.BigEndian.Uint32(fields)), height: int(binary.BigEndian.Uint32(fields[4:])),
		grey: colourType&pngHasColour == 0, bytesPerPixel: int64(max(8, depth)) / 2,
	}
	if interlaced {
		f.bytesPerPixel *= 2
	}
	deflated, ended := 0, false
	metadata := map[string]pngChunk{}
	for rest := chunks; !ended; {
		chunk := nextPNGChunk(rest)
		if chunk == nil {
			break
		}
		switch kind := chunk.kind(); kind {
		case "IDAT":
			deflated += len(chunk.body())
		case "IEND":
			ended = true
		case "eXIf", "iCCP", "cICP", "acTL":
			metadata[kind] = chunk
		}
		rest = rest[len(chunk):]
	}
	f.readPNGMetadata(metadata)
	const bestDeflateRatio = 1032
	f.short = !ended || float64(f.width)*float64(f.height)*float64(depth)/8 > bestDeflateRatio*float64(deflated)
	f.decode = func() (image.Image, error) {
		return png.Decode(&pngPixelChunks{pending: data[:len(pngMagic)], rest: chunks, colourType: colourType})
	}
	return f, nil
}

func (f *file) readPNGMetadata(chunks map[string]pngChunk) {
	body := func(kind string) []byte {
		if chunk := chunks[kind]; chunk != nil && chunk.intact() {
			return chunk.body()
		}
		return nil
	}
	f.orientation = exifOrientation(body("eXIf"))
	if control := body("acTL"); len(control) == 8 && binary.BigEndian.Uint32(control) > 1 {
		f.notes = append(f.notes, firstFrameNote)
	}
	if codes := body("cICP"); len(codes) == 4 {
		f.colours.Primaries, f.colours.Transfer = int(codes[0]), int(codes[1])
	}
	if chunks["iCCP"] != nil {
		f.colours.Profile = []byte{} // Unless it inflates, the user is told that it is damaged.
		_, compressed, _ := bytes.Cut(body("iCCP"), []byte{0, 0})
		if r, err := zlib.NewReader(bytes.NewReader(compressed)); err == nil {
			if profile, err := io.ReadAll(io.LimitReader(r, srgb.MaxProfileBytes+1)); err == nil {
				f.colours.Profile = profile
			}
		}
	}
}

// pngPixelChunks reads a PNG without its metadata, since image/png fails on damage in any chunk.
type pngPixelChunks struct {
	pending, rest []byte
	colourType    byte
}

func (r *pngPixelChunks) Read(p []byte) (int, error) {
	for len(r.pending) == 0 {
		chunk := nextPNGChunk(r.rest)
		if chunk == nil {
			return 0, io.EOF
		}
		r.rest = r.rest[len(chunk):]
		kind := chunk.kind()
		if kind == "IHDR" || kind == "IDAT" || kind == "IEND" ||
			kind == "PLTE" && r.colourType&pngHasPalette != 0 || kind == "tRNS" && r.colourType&pngHasAlpha == 0 {
			r.pending = chunk
		}
	}
	n := copy(p, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}
