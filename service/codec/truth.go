package codec

import (
	"image/color"
	"math"

	"segmentd/service/codec/brush"
	"segmentd/solver/picture"
)

// DecodeTruth reads a label map for a picture of the given size. A grey value or palette index is the
// label, and in a colour file each colour is one. Zero, black and transparent are not scored.
func DecodeTruth(data []byte, width, height int) (*picture.Labels, error) {
	f, img, err := openLabels(data, width, height)
	if err != nil {
		return nil, inPart("truth", err)
	}
	colours := picture.From(img)
	labels := valuesOf(img, f.grey || isGrey(colours))
	if labels == nil {
		if labels = numberColours(colours); labels == nil {
			return nil, &Error{Malformed, "truth", "its colours blend as in a photo or a smoothed drawing; " +
				"give each segment one flat colour, and resize by nearest neighbour only"}
		}
	}
	clearHidden(labels, colours)
	return f.orientation.uprightLabels(labels), nil
}

func isGrey(p *picture.Picture) bool {
	for i := 0; i < len(p.Pix); i += 4 {
		if p.Pix[i] != p.Pix[i+1] || p.Pix[i] != p.Pix[i+2] {
			return false
		}
	}
	return true
}

// numberColours labels the colours in the order in which they appear. It is nil if they are no labels.
func numberColours(p *picture.Picture) *picture.Labels {
	sheet, err := brush.Survey(p, nil)
	if err != nil || sheet.Soft {
		return nil
	}
	labels, labelOf := picture.NewLabels(p.Width, p.Height), map[color.RGBA]uint16{{}: 0}
	for i := range labels.Pix {
		c := sheet.At(i)
		if i > 0 && c == sheet.At(i-1) {
			labels.Pix[i] = labels.Pix[i-1]
			continue
		}
		key := color.RGBA{R: c[0], G: c[1], B: c[2]}
		if _, known := labelOf[key]; !known {
			if len(labelOf) > math.MaxUint16 {
				return nil
			}
			labelOf[key] = uint16(len(labelOf))
		}
		labels.Pix[i] = labelOf[key]
	}
	return labels
}
