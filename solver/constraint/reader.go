package constraint

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// reader walks the tokens of JSON, because json.Unmarshal lets a repeated key replace the first,
// reads null as 0, and builds a list in full before its length can be refused.
type reader struct {
	text    []byte
	decoder *json.Decoder
}

// document reads one object, in UTF-8 or, after a byte-order mark, UTF-16. It calls value at each key.
func (r *reader) document(data []byte, known []string, value func(key string) error) (err error) {
	if r.text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return malformed("cannot be read as text: %v", err)
	}
	if len(bytes.TrimSpace(r.text)) == 0 {
		return malformed("the text is empty; send {} for no constraints")
	}
	r.decoder = json.NewDecoder(bytes.NewReader(r.text))
	if err := r.object("the top level", known, value); err != nil {
		return err
	}
	line := r.line()
	if _, err := r.decoder.Token(); !errors.Is(err, io.EOF) {
		return malformed("more text follows the closing brace on line %d; send one JSON object", line)
	}
	return nil
}

// label reads the label of a group. It gives 0 for null.
func (r *reader) label(group string, highest int) (int, error) {
	var value float64
	if err := r.decoder.Decode(&value); err != nil {
		return 0, r.expected(group+".label", "a number, without quotes", err)
	}
	if value < 0 || value > float64(highest) || value != math.Floor(value) {
		return 0, refuse("%s.label is %v; use a whole number from 1 to %d", group, value, highest)
	}
	return int(value), nil
}

// object calls value at each key, which must be one of known and appear once.
func (r *reader) object(where string, known []string, value func(key string) error) error {
	if token, err := r.decoder.Token(); token != json.Delim('{') {
		return r.expected(where, "an object with the keys "+strings.Join(known, ", "), err)
	}
	var seen []string
	for r.decoder.More() {
		token, err := r.decoder.Token()
		key, isKey := token.(string)
		switch {
		case !isKey:
			return r.expected(where, "an object", err)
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
	return r.end(where)
}

// list calls item at each element. It takes null for the empty list.
func (r *reader) list(where string, item func(index int) error) error {
	token, err := r.decoder.Token()
	if err == nil && token == nil {
		return nil
	}
	if token != json.Delim('[') {
		return r.expected(where, "a list", err)
	}
	for i := 0; r.decoder.More(); i++ {
		if err := item(i); err != nil {
			return err
		}
	}
	return r.end(where)
}

func (r *reader) end(where string) error {
	if _, err := r.decoder.Token(); err != nil {
		return r.expected(where, "closed", err)
	}
	return nil
}

// expected words the failure to read a value, which cause may show to be one of syntax.
func (r *reader) expected(where, shape string, cause error) error {
	if errors.Is(cause, io.EOF) || errors.Is(cause, io.ErrUnexpectedEOF) {
		return malformed("the JSON ends early, in %s", where)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](cause); ok {
		return malformed("invalid JSON in %s, near line %d: %v; JSON has double quotes round its keys, and no comments, trailing commas or NaN",
			where, r.line(), syntax)
	}
	return malformed("%s, near line %d, must be %s", where, r.line(), shape)
}

func (r *reader) line() int {
	return 1 + bytes.Count(r.text[:r.decoder.InputOffset()], []byte("\n"))
}
