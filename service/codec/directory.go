package codec

import (
	"encoding/binary"
	"maps"
	"slices"
)

// The TIFF tags that are read (TIFF 6.0, appendix A).
const (
	tagSubfileType  = 254
	tagWidth        = 256
	tagHeight       = 257
	tagBits         = 258
	tagCompression  = 259
	tagPhotometric  = 262
	tagFillOrder    = 266
	tagStripOffsets = 273
	tagOrientation  = 274
	tagSamples      = 277
	tagRowsPerStrip = 278
	tagStripBytes   = 279
	tagPlanar       = 284
	tagFaxOptions   = 292
	tagPredictor    = 317
	tagColourMap    = 320
	tagTileWidth    = 322
	tagTileHeight   = 323
	tagTileOffsets  = 324
	tagTileBytes    = 325
	tagExtraSamples = 338
	tagSampleFormat = 339
	tagJPEGTables   = 347
	tagProfile      = 34675
	tagDNGVersion   = 50706
)

// slice returns length bytes from offset, or nil if data does not hold them.
func slice(data []byte, offset, length uint64) []byte {
	if offset > uint64(len(data)) || length > uint64(len(data))-offset {
		return nil
	}
	return data[offset : offset+length]
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// directory is the first image file directory of a TIFF or BigTIFF, or of an EXIF block, which is a TIFF too.
type directory struct {
	order  byteOrder
	fields map[uint16]field
	// more tells that another directory follows.
	more bool
}

// field is a list of whole numbers, each size bytes long. Its data is nil if it lies outside the file.
type field struct {
	size int
	data []byte
}

// integerSizes gives the bytes in a value of each TIFF type that holds whole numbers.
var integerSizes = map[uint16]int{1: 1, 3: 2, 4: 4, 7: 1, 8: 2, 9: 4, 16: 8}

// readDirectory reads all the fields that it can, and reports whether that was all of them.
func readDirectory(data []byte) (d directory, whole bool) {
	d = directory{order: binary.LittleEndian, fields: map[uint16]field{}}
	if len(data) < 16 {
		return d, false
	}
	if data[0] == 'M' {
		d.order = binary.BigEndian
	}
	word, countBytes := uint64(4), uint64(2)
	if d.order.Uint16(data[2:]) == 43 {
		word, countBytes = 8, 8
	}
	at := d.number(data[word : 2*word])
	count := slice(data, at, countBytes)
	if count == nil {
		return d, false
	}
	at += countBytes
	for range min(d.number(count), 1<<16) {
		entry := slice(data, at, 4+2*word)
		if entry == nil {
			return d, false
		}
		at += uint64(len(entry))
		size, isInteger := integerSizes[d.order.Uint16(entry[2:])]
		if !isInteger {
			continue
		}
		length, value := uint64(size)*min(d.number(entry[4:4+word]), 1<<32), entry[4+word:]
		if length <= word {
			value = value[:length]
		} else {
			value = slice(data, d.number(value), length)
		}
		d.fields[d.order.Uint16(entry)] = field{size, value}
	}
	d.more = d.number(slice(data, at, word)) != 0
	return d, true
}

func (d directory) number(b []byte) uint64 {
	switch len(b) {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(d.order.Uint16(b))
	case 4:
		return uint64(d.order.Uint32(b))
	case 8:
		return d.order.Uint64(b)
	}
	return 0
}

func (d directory) has(tag uint16) bool {
	_, ok := d.fields[tag]
	return ok
}

func (d directory) count(tag uint16) int {
	f := d.fields[tag]
	return len(f.data) / max(1, f.size)
}

// at is value i of a field, held to 32 bits.
func (d directory) at(tag uint16, i int) int {
	f := d.fields[tag]
	return int(min(d.number(f.data[i*f.size:][:f.size]), 1<<32-1))
}

func (d directory) first(tag uint16, fallback int) int {
	if d.count(tag) == 0 {
		return fallback
	}
	return d.at(tag, 0)
}

// with returns a copy in which a field has new values.
func (d directory) with(tag uint16, values ...int) directory {
	f := field{size: 4}
	for _, v := range values {
		f.data = d.order.AppendUint32(f.data, uint32(v))
	}
	d.fields = maps.Clone(d.fields)
	d.fields[tag] = f
	return d
}

// share returns a copy that keeps the i-th of n equal parts of a field.
func (d directory) share(tag uint16, i, n int) directory {
	f := d.fields[tag]
	length := d.count(tag) / n * f.size
	d.fields = maps.Clone(d.fields)
	d.fields[tag] = field{f.size, f.data[i*length:][:length]}
	return d
}

// describe returns a copy of a TIFF file with the given fields of d as its only directory, in classic TIFF.
func (d directory) describe(data []byte, tags []uint16) []byte {
	const long = 4
	out := slices.Clone(data)
	var entries []byte
	for _, tag := range slices.Sorted(slices.Values(tags)) {
		count, value := d.count(tag), len(out)
		if count == 0 {
			continue
		}
		for i := range count {
			out = d.order.AppendUint32(out, uint32(d.at(tag, i)))
		}
		if count == 1 {
			value = d.at(tag, 0)
		}
		entries = d.order.AppendUint16(d.order.AppendUint16(entries, tag), long)
		entries = d.order.AppendUint32(d.order.AppendUint32(entries, uint32(count)), uint32(value))
	}
	d.order.PutUint16(out[2:], 42)
	d.order.PutUint32(out[4:], uint32(len(out)))
	out = d.order.AppendUint16(out, uint16(len(entries)/12))
	return d.order.AppendUint32(append(out, entries...), 0)
}
