package graphfile

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

func isNumber(cell string) bool {
	_, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return err == nil
}

var wholeFloat = regexp.MustCompile(`^\d+(\.0+|\.\d+[eE]\+?\d+|[eE]\+\d+)$`)

// canonicalName writes a whole number that NumPy or pandas saved as a float, 7.0 or 7.000e+00, as 7,
// and an accented letter in its composed form.
func canonicalName(name string) string {
	if strings.ContainsAny(name, ".+") && wholeFloat.MatchString(name) {
		if value, err := strconv.ParseFloat(name, 64); err == nil && value == math.Floor(value) && value < 1<<53 {
			return strconv.FormatFloat(value, 'f', 0, 64)
		}
	}
	return norm.NFC.String(name)
}

// weightReader reads weights with a decimal point or a decimal comma. It guesses at no separator of thousands.
type weightReader struct {
	// point, comma and unclear are the first cells with a point, with a comma that must be
	// decimal, and with one that may mark thousands.
	point, comma, unclear string
}

var maybeThousands = regexp.MustCompile(`^[1-9]\d{0,2},\d{3}$`)

func (w *weightReader) read(cell string, line int) (float64, error) {
	weight, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	if err != nil {
		return 0, fmt.Errorf("the weight %.40q is not a plain number, such as 1234.5", cell)
	}
	var first *string
	switch {
	case strings.Contains(cell, "."):
		first = &w.point
	case !strings.Contains(cell, ","):
	case maybeThousands.MatchString(cell):
		first = &w.unclear
	default:
		first = &w.comma
	}
	if first != nil && *first == "" {
		*first = fmt.Sprintf("%.40q on line %d", cell, line)
	}
	return weight, checkWeight(weight)
}

// check refuses weights whose marks can be read in two ways.
func (w *weightReader) check() error {
	switch {
	case w.point != "" && w.comma != "":
		return fmt.Errorf("the weights mix a point (%s) and a comma (%s); write them with one decimal mark, and none for thousands", w.point, w.comma)
	case w.unclear != "" && w.comma == "":
		return fmt.Errorf("the comma in %s may mark decimals or thousands; write the weights with a decimal point alone", w.unclear)
	}
	return nil
}
