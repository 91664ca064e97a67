package constraint

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
)

// coordinate is a JSON number, and never null, which is what JavaScript writes for NaN.
type coordinate float64

func (c *coordinate) UnmarshalJSON(text []byte) error {
	// Beyond any picture, and far from overflowing an int.
	const far = 1e9
	value, err := strconv.ParseFloat(string(text), 64)
	*c = coordinate(max(-far, min(far, value)))
	return err
}

// extent sums up the coordinates of a document.
type extent struct{ fractional, beyondUnit bool }

func (e *extent) add(coordinates []coordinate) {
	for _, c := range coordinates {
		e.fractional = e.fractional || c > 0 && c < 1
		e.beyondUnit = e.beyondUnit || c < 0 || c > 1
	}
}

// looksRelative tells of coordinates as YOLO and the like write them, which would all mark the first pixel.
func (e extent) looksRelative() bool { return e.fractional && !e.beyondUnit }

// bounded decodes a list of at most four numbers, and refuses a longer one before building it.
type bounded[T []coordinate | [][]coordinate] struct{ list *T }

func (b *bounded[T]) UnmarshalJSON(text []byte) error {
	if bytes.Count(text, []byte(",")) > 3 {
		return errors.New("too many numbers")
	}
	return json.Unmarshal(text, b.list)
}
