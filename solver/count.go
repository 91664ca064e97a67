package solver

import (
	"strconv"
	"strings"
)

// Count is a number of segments. 0 stands for "auto", and is written so.
type Count int

func (c Count) String() string {
	if c == 0 {
		return Auto
	}
	return strconv.Itoa(int(c))
}

// UnmarshalText reads "auto" or a number from 1 to MaxK.
func (c *Count) UnmarshalText(text []byte) error {
	var o Options
	err := o.Set("k", string(text))
	*c = o.K
	return err
}

// MarshalJSON writes "auto" or a number.
func (c Count) MarshalJSON() ([]byte, error) {
	if c == 0 {
		return []byte(strconv.Quote(Auto)), nil
	}
	return []byte(c.String()), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (c *Count) UnmarshalJSON(text []byte) error {
	return c.UnmarshalText([]byte(strings.Trim(string(text), `"`)))
}
