package codec

import (
	"fmt"
	"image"
	"maps"
	"slices"

	"segmentd/service/codec/brush"
	"segmentd/solver/constraint"
	"segmentd/solver/picture"
)

// The ways to read scribbles.
const (
	// ByValue takes each grey value or palette index as the label.
	ByValue = "values"
	// ByColor gives each brush colour a label, from 1.
	ByColor = "colors"
)

// Brushes tells the user how their scribbles were read.
type Brushes struct {
	// Reading is ByValue or ByColor.
	Reading string `json:"reading"`
	// Ground is the colour that was left unmarked, or "transparent". Only ByColor has it.
	Ground string  `json:"ground,omitempty"`
	Labels []Brush `json:"labels"`
}

// Brush is one label of the scribbles, and the colour that became it.
type Brush struct {
	Label  int    `json:"label"`
	Color  string `json:"color"`
	Pixels int    `json:"pixels"`
}

// DecodeScribbles reads the marks on a picture of the given size.
func DecodeScribbles(data []byte, width, height int) (*picture.Labels, *Brushes, error) {
	f, img, err := openLabels(data, width, height)
	if err != nil {
		return nil, nil, inPart("scribbles", err)
	}
	labels, brushes, err := readScribbles(img, f.grey)
	if err != nil {
		return nil, nil, &Error{Malformed, "scribbles", fmt.Sprintf("it has more than %d brush colours, as a photo does; "+
			"save the strokes alone, on a transparent, black or white ground", constraint.MaxGroups)}
	}
	return f.orientation.uprightLabels(labels), brushes, nil
}

func readScribbles(img image.Image, grey bool) (*picture.Labels, *Brushes, error) {
	colours := picture.From(img)
	if values := valuesOf(img, grey || holdsIDs(colours)); values != nil {
		if _, indexed := img.(*image.Paletted); !indexed {
			clearHidden(values, colours)
		}
		if valuesAreLabels(values, colours) {
			clearHidden(values, colours)
			return values, &Brushes{Reading: ByValue, Labels: tally(values, func(_ uint16, i int) brush.Colour {
				return brush.Colour(colours.Pix[4*i:])
			})}, nil
		}
	}
	if narrowed, note := narrow(img); note != "" {
		colours = picture.From(narrowed)
	}
	sheet, err := brush.Survey(colours, nil)
	if err != nil {
		return nil, nil, err
	}
	labels, paints, err := sheet.Read()
	if err != nil {
		return nil, nil, err
	}
	ground := "transparent"
	if sheet.Ground[3] != 0 {
		ground = hex(sheet.Ground)
	}
	return labels, &Brushes{ByColor, ground, tally(labels, func(label uint16, _ int) brush.Colour { return paints[label-1] })}, nil
}

// holdsIDs recognizes a label map that was saved as RGB, as OpenCV's imread and imwrite leave it:
// it is all opaque grey, and one grey is too dark to be anyone's brush on black.
func holdsIDs(p *picture.Picture) bool {
	const dimmestBrush = 32
	for i := 0; i < len(p.Pix); i += 4 {
		if p.Pix[i] > 0 && p.Pix[i] < dimmestBrush {
			return p.Hidden == 0 && isGrey(p)
		}
	}
	return false
}

// valuesAreLabels holds where the edges are hard, and 0 is the ground or there is none.
func valuesAreLabels(values *picture.Labels, colours *picture.Picture) bool {
	var zero *brush.Colour
	if i := slices.Index(values.Pix, 0); i >= 0 {
		zero = new(brush.Colour(colours.Pix[4*i:]))
	}
	sheet, err := brush.Survey(colours, zero)
	if err != nil || sheet.Soft {
		return false
	}
	if zeroIsBrush(values, sheet) {
		return false
	}
	return zero != nil || colours.Hidden == 0 && !hasMajority(values.Pix)
}

func zeroIsBrush(values *picture.Labels, sheet *brush.Sheet) bool {
	for start, end := range sheet.Runs {
		if c := sheet.At(start); c != sheet.Ground && c[3] != 0 && slices.Contains(values.Pix[start:end], 0) {
			return true
		}
	}
	return false
}

func hasMajority(values []uint16) bool {
	counts := new(histogram)
	for _, v := range values {
		counts[v]++
	}
	return 2*int(slices.Max(counts[:])) > len(values)
}

// tally counts each label's pixels, and asks for its colour at the first of them.
func tally(labels *picture.Labels, colourOf func(label uint16, pixel int) brush.Colour) []Brush {
	all := map[uint16]Brush{}
	for i := 0; i < len(labels.Pix); {
		length := picture.RunLength(labels.Pix[i:])
		if label := labels.Pix[i]; label != 0 {
			b, known := all[label]
			if !known {
				b = Brush{Label: int(label), Color: hex(colourOf(label, i))}
			}
			b.Pixels += length
			all[label] = b
		}
		i += length
	}
	brushes := slices.AppendSeq([]Brush{}, maps.Values(all))
	slices.SortFunc(brushes, func(a, b Brush) int { return a.Label - b.Label })
	return brushes
}

func hex(c brush.Colour) string { return fmt.Sprintf("#%02x%02x%02x", c[0], c[1], c[2]) }
