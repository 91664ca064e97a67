package constraint

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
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

func pixelAt(xy []coordinate) Point {
	return Point{int(math.Floor(float64(xy[0]))), int(math.Floor(float64(xy[1])))}
}

// bounded decodes a list of at most four numbers, and refuses a longer one before building it.
type bounded[T []coordinate | [][]coordinate] struct{ list *T }

func (b *bounded[T]) UnmarshalJSON(text []byte) error {
	if bytes.Count(text, []byte(",")) > 3 {
		return errors.New("too many numbers")
	}
	return json.Unmarshal(text, b.list)
}
