package codec

import (
	"bytes"
	"encoding/binary"
	"iter"
)

// boxes yields the kind and body of each box (ISO/IEC 14496-12). A box that is cut short ends them, with a nil body.
func boxes(data []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for rest := data; len(rest) >= 8; {
			header, size := uint64(8), uint64(binary.BigEndian.Uint32(rest))
			if size == 0 {
				size = uint64(len(rest))
			} else if size == 1 && len(rest) >= 16 {
				header, size = 16, binary.BigEndian.Uint64(rest[8:])
			}
			body := slice(rest, header, size-header)
			if !yield(string(rest[4:8]), body) || body == nil {
				return
			}
			rest = rest[size:]
		}
	}
}

func findBox(data []byte, kind string) []byte {
	for k, body := range boxes(data) {
		if k == kind {
			return body
		}
	}
	return nil
}

// cursor reads big-endian numbers, which are 0 past the end.
type cursor []byte

func (c *cursor) next(size int) (value int) {
	size = min(size, len(*c))
	for _, b := range (*c)[:size] {
		value = value<<8 | int(b)
	}
	*c = (*c)[size:]
	return value
}

// itemID reads an item's number, whose size depends on the version of its box.
func (c *cursor) itemID(version int) int { return c.next(2 + 2*min(1, version)) }

func hasAVIFBrand(data []byte) bool {
	brands := findBox(data, "ftyp")
	return bytes.Contains(brands, []byte("avif")) || bytes.Contains(brands, []byte("avis"))
}

type box struct {
	kind string
	body []byte
}

func metaBoxes(data []byte) []byte {
	meta := findBox(data, "meta")
	return meta[min(4, len(meta)):] // After its version and flags.
}

func propertyBoxes(data []byte) []byte { return findBox(metaBoxes(data), "iprp") }

// primaryProperties lists the properties of a HEIF file's primary item, in the order in which they apply.
func primaryProperties(data []byte) []box {
	primary := cursor(findBox(metaBoxes(data), "pitm"))
	id := primary.itemID(primary.next(4) >> 24)
	all := []box{{}} // Properties count from 1.
	for kind, body := range boxes(findBox(propertyBoxes(data), "ipco")) {
		if all = append(all, box{kind, body}); len(all) == 1<<15 {
			break
		}
	}
	links := cursor(findBox(propertyBoxes(data), "ipma"))
	version, indexBytes := links.next(1), 1+links.next(3)&1
	for entries := links.next(4); entries > 0 && len(links) > 0; entries-- {
		item := links.itemID(version)
		var own []box
		for range links.next(1) {
			if index := links.next(indexBytes) & (1<<(8*indexBytes-1) - 1); item == id && index < len(all) {
				own = append(own, all[index])
			}
		}
		if item == id {
			return own
		}
	}
	return nil
}

// joinAssociations mends a file from the early encoder cavif, which wrote the alpha plane's properties
// in a second ipma box. libavif refuses that, so the first box takes the second's entries and its room.
func joinAssociations(data []byte) []byte {
	const boxHeader, listHeader = 8, 8
	var lists [][]byte
	for kind, body := range boxes(propertyBoxes(data)) {
		if kind == "ipma" && len(body) >= listHeader && len(lists) < 3 {
			lists = append(lists, body)
		}
	}
	if len(lists) != 2 || cap(lists[0])-cap(lists[1]) != len(lists[0])+boxHeader || !bytes.Equal(lists[0][:4], lists[1][:4]) {
		return data
	}
	first, second, at := lists[0], lists[1], cap(data)-cap(lists[0])
	data = bytes.Clone(data)
	binary.BigEndian.PutUint32(data[at-boxHeader:], uint32(2*boxHeader+len(first)+len(second)))
	binary.BigEndian.PutUint32(data[at+4:], binary.BigEndian.Uint32(first[4:])+binary.BigEndian.Uint32(second[4:]))
	copy(data[at+len(first):], second[listHeader:])
	return data
}
