package codec

import (
	"bytes"
	"encoding/binary"
	"image"
	"iter"
	"math"

	"segmentd/service/codec/libavif"
	"segmentd/solver/picture"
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

// primaryProperties lists the properties of a HEIF file's primary item, in the order in which they apply.
func primaryProperties(data []byte) []box {
	meta := cursor(findBox(data, "meta"))
	meta.next(4)
	primary := cursor(findBox(meta, "pitm"))
	id := primary.itemID(primary.next(4) >> 24)
	all := []box{{}} // Properties count from 1.
	for kind, body := range boxes(findBox(findBox(meta, "iprp"), "ipco")) {
		if all = append(all, box{kind, body}); len(all) == 1<<15 {
			break
		}
	}
	links := cursor(findBox(findBox(meta, "iprp"), "ipma"))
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

func walkAVIF(data []byte) (*file, error) {
	f := &file{format: "AVIF", lossy: true, bytesPerPixel: libavif.BytesPerPixel}
	for kind, body := range boxes(data) {
		if body == nil && (kind == "mdat" || kind == "meta" || kind == "moov") {
			return nil, truncated("AVIF")
		}
	}
	if findBox(data, "moov") != nil {
		f.notes = append(f.notes, firstFrameNote)
	}
	var coded image.Point
	var aperture cursor
	quarterTurns, mirror := 0, 0
	for _, property := range primaryProperties(data) {
		body := cursor(property.body)
		switch property.kind {
		case "ispe":
			body.next(4)
			coded = image.Pt(body.next(4), body.next(4))
		case "clap":
			aperture = body
		case "irot":
			quarterTurns = body.next(1) & 3
		case "imir":
			mirror = 1 + body.next(1)&1
		case "colr":
			if body.next(4); bytes.HasPrefix(property.body, []byte("nclx")) {
				f.colours.Primaries, f.colours.Transfer = body.next(2), body.next(2)
			} else {
				f.colours.Profile = body
			}
		}
	}
	// By anticlockwise turns, then: not mirrored, top and bottom exchanged, left and right exchanged.
	f.orientation = [4][3]orientation{{1, 4, 2}, {8, 5, 7}, {3, 2, 4}, {6, 7, 5}}[quarterTurns][mirror]
	shown := cleanAperture(aperture, coded)
	f.width, f.height = shown.Dx(), shown.Dy()
	f.decode = func() (image.Image, error) {
		img, err := libavif.Decode(data, coded.X, coded.Y)
		if err != nil || shown.Size() == coded {
			return img, err
		}
		cropped := image.NewNRGBA(shown.Sub(shown.Min))
		copyRect(cropped, cropped.Rect, picture.From(img).Image(), shown.Min)
		return cropped, nil
	}
	return f, nil
}

// cleanAperture is the part of the coded picture to show. It is all of it unless the box holds a sound crop.
// The limits apply to the crop, so one that hides more than three quarters does not count as sound.
func cleanAperture(fractions cursor, coded image.Point) image.Rectangle {
	whole := image.Rectangle{Max: coded}
	var v [4]float64 // The width, the height, and the centre's offset across and down.
	for i := range v {
		numerator, denominator := int32(fractions.next(4)), fractions.next(4)
		if denominator == 0 {
			return whole
		}
		v[i] = float64(numerator) / float64(denominator)
	}
	left, top := math.Floor(v[2]+(float64(coded.X)-v[0])/2), math.Floor(v[3]+(float64(coded.Y)-v[1])/2)
	crop := image.Rectangle{image.Pt(int(left), int(top)), image.Pt(int(left+v[0]), int(top+v[1]))}
	if crop.Empty() || !crop.In(whole) || 4*v[0]*v[1] < float64(coded.X)*float64(coded.Y) {
		return whole
	}
	return crop
}
