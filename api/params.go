package api

import (
	"maps"
	"math"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"segmentd/service"
	"segmentd/solver"
)

const (
	maxWait       = 10 * time.Minute
	maxValueBytes = 256
)

// params are a request's named values, from its query and its form fields.
type params struct {
	known  []string
	values map[string]string
}

// readQuery refuses any name but the known ones.
func readQuery(r *http.Request, known ...string) (params, error) {
	p := params{known: known, values: map[string]string{}}
	return p, p.addEncoded(r.URL.RawQuery)
}

func (p params) addEncoded(text string) error {
	values, err := url.ParseQuery(text)
	if err != nil {
		return service.Refuse(service.Malformed, "the parameters cannot be read (%.100v); write them as name=value&name=value", err)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, value := range values[name] {
			if err := p.add(name, value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p params) add(name, value string) error {
	earlier, repeated := p.values[name]
	switch {
	case len(p.known) == 0:
		return service.Refuse(service.Malformed, "%.60s: unknown parameter; this route takes none", name)
	case !slices.Contains(p.known, name):
		return service.Explain(solver.UnknownParameter(name, p.known))
	case len(value) > maxValueBytes:
		return service.Refuse(service.Malformed, "%s: the value is longer than %d bytes", name, maxValueBytes)
	case repeated && earlier != value:
		return service.Refuse(service.Malformed, "%s: it is given twice, as %q and as %q; give it once", name, earlier, value)
	}
	p.values[name] = value
	return nil
}

// integer is 0 for a parameter that is absent.
func (p params) integer(name string, least, most int) (int, error) {
	text, given := p.values[name]
	if !given {
		return 0, nil
	}
	value, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil {
		return 0, service.Refuse(service.Malformed, "%s: %q is not a whole number from %d to %d", name, text, least, most)
	}
	if value < least || value > most {
		return 0, service.Refuse(service.Unprocessable, "%s: %d is out of range; use a whole number from %d to %d", name, value, least, most)
	}
	return value, nil
}

// preferredWait finds the wait of RFC 7240, by which a preference that cannot be read is ignored.
var preferredWait = regexp.MustCompile(`(?i)(?:^|,)\s*wait\s*=\s*"?(\d{1,12})`)

// wait is how long the caller wants to wait for the job's end.
func (p params) wait(r *http.Request) (time.Duration, error) {
	text, given := p.values["wait"]
	if !given {
		match := preferredWait.FindStringSubmatch(strings.Join(r.Header.Values("Prefer"), ","))
		if match == nil {
			return 0, nil
		}
		text = match[1]
	}
	seconds, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || seconds < 0 || math.IsNaN(seconds) {
		return 0, service.Refuse(service.Malformed, "wait: %q is not a number of seconds, such as 30", text)
	}
	return time.Duration(min(seconds, maxWait.Seconds()) * float64(time.Second)), nil
}
