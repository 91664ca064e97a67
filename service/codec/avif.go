package codec

import (
	"bytes"
	"image"
	"math"

	"segmentd/service/codec/libavif"
	"segmentd/solver/picture"
)

func walkAVIF(data []byte) (*file, error) {
	f := &file{format: "AVIF", lossy: true, bytesPerPixel: libavif.BytesPerDeepPixel, setupBytes: libavif.SetupBytes}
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
		case "pixi":
			if body.next(5); body.next(1) == 8 { // The first channel's depth follows the version and the channel count.
				f.bytesPerPixel = libavif.BytesPer8BitPixel
			}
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
		img, err := libavif.Decode(joinAssociations(data), coded.X, coded.Y, f.bytesPerPixel)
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
