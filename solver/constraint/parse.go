package constraint

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Parse reads constraints from JSON, in UTF-8 or, after a byte-order mark, UTF-16.
// A fractional point means the pixel that it falls in; a fractional box, every pixel that it touches.
// Any error is an *Error.
//
// It walks the tokens itself, because json.Unmarshal lets a repeated key replace the first,
// reads null as 0, and builds a list in full before its length can be refused.
func Parse(data []byte) (Set, error) {
	if len(data) > MaxBytes {
		return Set{}, refuse("%d bytes of JSON exceed the limit of %d; send long strokes as a scribbles PNG", len(data), MaxBytes)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return Set{}, malformed("cannot be read as text: %v", err)
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return Set{}, malformed("the text is empty; send {} for no constraints")
	}
	p := parser{text: text, decoder: json.NewDecoder(bytes.NewReader(text))}
	if err := p.document(); err != nil {
		return Set{}, err
	}
	return p.set, nil
}

type parser struct {
	text          []byte
	decoder       *json.Decoder
	set           Set
	points, pairs int
}

func (p *parser) document() error {
	err := p.object("the top level", []string{"groups", "must_link", "cannot_link", "box"}, func(key string) error {
		switch key {
		case "groups":
			return p.list(key, p.group)
		case "must_link":
			return p.links(key, &p.set.MustLink)
		case "cannot_link":
			return p.links(key, &p.set.CannotLink)
		default:
			return p.box()
		}
	})
	if err != nil {
		return err
	}
	line := p.line()
	if _, err := p.decoder.Token(); !errors.Is(err, io.EOF) {
		return malformed("more text follows the closing brace on line %d; send one JSON object", line)
	}
	return nil
}

func (p *parser) group(index int) error {
	if index >= MaxPairs {
		return refuse("groups has more than %d entries; list each label's points in one", MaxPairs)
	}
	where := fmt.Sprintf("groups[%d]", index)
	var group Group
	err := p.object(where, []string{"label", "points"}, func(key string) error {
		if key == "label" {
			return p.label(where, &group.Label)
		}
		return p.list(where+".points", func(i int) error {
			if p.points++; p.points > MaxPoints {
				return refuse("groups have more than %d points; send long strokes as a scribbles PNG", MaxPoints)
			}
			var xy []coordinate
			if err := p.decoder.Decode(&bounded[[]coordinate]{&xy}); err != nil || len(xy) != 2 {
				return p.expected(fmt.Sprintf("%s.points[%d]", where, i), "a point [x, y]", err)
			}
			group.Points = append(group.Points, pixelAt(xy))
			return nil
		})
	})
	if err == nil && group.Label == 0 {
		return refuse("%s needs a label from 1 to %d; 0 is kept for transparent pixels", where, MaxLabel)
	}
	p.set.Groups = append(p.set.Groups, group)
	return err
}

func (p *parser) label(where string, label *int) error {
	var value float64
	if err := p.decoder.Decode(&value); err != nil {
		return p.expected(where+".label", "a number", err)
	}
	if value < 0 || value > MaxLabel || value != math.Floor(value) {
		return refuse("%s.label is %v; use a whole number from 1 to %d", where, value, MaxLabel)
	}
	*label = int(value)
	return nil
}

func (p *parser) links(key string, pairs *[]Pair) error {
	return p.list(key, func(i int) error {
		if p.pairs++; p.pairs > MaxPairs {
			return refuse("there are more than %d pairs; groups say the same in less", MaxPairs)
		}
		var ends [][]coordinate
		err := p.decoder.Decode(&bounded[[][]coordinate]{&ends})
		if err != nil || len(ends) != 2 || len(ends[0]) != 2 || len(ends[1]) != 2 {
			return p.expected(fmt.Sprintf("%s[%d]", key, i), "two points [[x, y], [x, y]]", err)
		}
		*pairs = append(*pairs, Pair{pixelAt(ends[0]), pixelAt(ends[1])})
		return nil
	})
}

func (p *parser) box() error {
	var v []coordinate
	if err := p.decoder.Decode(&bounded[[]coordinate]{&v}); err != nil || (v != nil && len(v) != 4) {
		return p.expected("box", "[x, y, width, height]", err)
	}
	if v == nil {
		return nil
	}
	if v[2] <= 0 || v[3] <= 0 {
		return refuse("box has width %v and height %v; both must be positive in [x, y, width, height]", v[2], v[3])
	}
	// A sum such as 0.1 + 99.9 must not spill into one more pixel.
	const rounding = 1e-6
	end := func(start, size coordinate) int { return int(math.Ceil(float64(start+size) - rounding)) }
	corner := pixelAt(v)
	p.set.Box = &Box{corner[0], corner[1], end(v[0], v[2]) - corner[0], end(v[1], v[3]) - corner[1]}
	return nil
}

// object calls value at each key, which must be one of known and appear once.
func (p *parser) object(where string, known []string, value func(key string) error) error {
	if token, err := p.decoder.Token(); token != json.Delim('{') {
		return p.expected(where, "an object with the keys "+strings.Join(known, ", "), err)
	}
	var seen []string
	for p.decoder.More() {
		token, err := p.decoder.Token()
		key, isKey := token.(string)
		switch {
		case !isKey:
			return p.expected(where, "an object", err)
		case !slices.Contains(known, key):
			return malformed("unknown key %.60q in %s; the keys are %s", key, where, strings.Join(known, ", "))
		case slices.Contains(seen, key):
			return malformed("the key %q appears twice in %s; join the two", key, where)
		}
		seen = append(seen, key)
		if err := value(key); err != nil {
			return err
		}
	}
	return p.end(where)
}

// list calls item at each element. It takes null for the empty list.
func (p *parser) list(where string, item func(index int) error) error {
	token, err := p.decoder.Token()
	if err == nil && token == nil {
		return nil
	}
	if token != json.Delim('[') {
		return p.expected(where, "a list", err)
	}
	for i := 0; p.decoder.More(); i++ {
		if err := item(i); err != nil {
			return err
		}
	}
	return p.end(where)
}

func (p *parser) end(where string) error {
	if _, err := p.decoder.Token(); err != nil {
		return p.expected(where, "closed", err)
	}
	return nil
}

// expected words the failure to read a value, which cause may show to be one of syntax.
func (p *parser) expected(where, shape string, cause error) error {
	if errors.Is(cause, io.EOF) || errors.Is(cause, io.ErrUnexpectedEOF) {
		return malformed("the JSON ends early, in %s", where)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](cause); ok {
		return malformed("invalid JSON in %s, near line %d: %v", where, p.line(), syntax)
	}
	return malformed("%s, near line %d, must be %s", where, p.line(), shape)
}

func (p *parser) line() int {
	return 1 + bytes.Count(p.text[:p.decoder.InputOffset()], []byte("\n"))
}

func malformed(format string, args ...any) *Error {
	err := refuse(format, args...)
	err.Malformed = true
	return err
}
