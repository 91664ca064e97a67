package codec

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
)

func isoBox(kind string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(8+len(body))), []byte(kind), body)
}

// heifHeader is an AVIF with no pixels, whose second item has its properties in a box of its own.
func heifHeader(width, height int, quarterTurns byte) []byte {
	version := make([]byte, 4)
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	return append(isoBox("ftyp", []byte("avif")), isoBox("meta", version, isoBox("pitm", version, []byte{0, 1}), isoBox("iprp",
		isoBox("ipco", isoBox("ispe", version, size), isoBox("irot", []byte{quarterTurns})),
		isoBox("ipma", version, []byte{0, 0, 0, 1, 0, 1, 2, 1, 0x82}),
		isoBox("ipma", version, []byte{0, 0, 0, 1, 0, 2, 1, 1})))...)
}

func TestAVIFHeader(t *testing.T) {
	if info, err := Probe(heifHeader(30, 20, 1), DefaultLimits); err != nil || info.Width != 20 || info.Height != 30 {
		t.Errorf("a quarter turn of 30x20 gives %+v, %v", info, err)
	}
	_, err := Probe(heifHeader(60_000, 60_000, 0), DefaultLimits)
	wantRefusal(t, err, TooLarge)

	joined := findBox(propertyBoxes(joinAssociations(heifHeader(30, 20, 0))), "ipma")
	if want := []byte{0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 2, 1, 0x82, 0, 2, 1, 1}; !bytes.HasPrefix(joined, want) {
		t.Errorf("the joined associations are % x", joined)
	}
}
