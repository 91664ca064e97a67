package codec

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/gif"
)

func walkGIF(data []byte) (*file, error) {
	const screenBytes, descriptorBytes = 13, 10
	if len(data) < screenBytes {
		return nil, truncated("GIF")
	}
	f := &file{
		format: "GIF", bytesPerPixel: 2,
		width: int(binary.LittleEndian.Uint16(data[6:])), height: int(binary.LittleEndian.Uint16(data[8:])),
	}
	frames, at := 0, screenBytes+gifPaletteBytes(data[10])
	for at < len(data) && (data[at] == '!' || data[at] == ',') {
		if data[at] == ',' {
			frames++
			if at += descriptorBytes; at < len(data) {
				at += gifPaletteBytes(data[at-1]) + 1
			}
		} else {
			at += 2
		}
		for at < len(data) && data[at] != 0 {
			at += 1 + int(data[at])
		}
		at++
	}
	f.short = at > len(data) || frames == 0
	if frames > 1 {
		f.notes = append(f.notes, firstFrameNote)
	}
	f.decode = func() (image.Image, error) {
		frame, err := gif.Decode(bytes.NewReader(data)) // It stops after the first frame.
		if err != nil {
			return nil, err
		}
		return f.onCanvas(frame, frame.Bounds().Min), nil
	}
	return f, nil
}

func gifPaletteBytes(flags byte) int {
	if flags&0x80 == 0 {
		return 0
	}
	return 3 << (1 + flags&7)
}
