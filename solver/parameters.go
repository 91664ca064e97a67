package solver

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
)

// Kind is a parameter's type, by its name in JSON Schema.
type Kind string

// The kinds of parameter.
const (
	String  Kind = "string"
	Integer Kind = "integer"
	Number  Kind = "number"
	Boolean Kind = "boolean"
)

// Parameter describes one field of Options.
type Parameter struct {
	Name, Help string
	Kind       Kind
	// Default is written as Set takes it.
	Default string
	// Auto says that "auto" is a value too.
	Auto bool
	// Enum lists a String's values, "auto" among them if it is one.
	Enum []string
	// Min and Max bound an Integer or a Number.
	Min, Max float64
	// Of lists the methods or affinities that use the parameter. It is empty if all do.
	Of []string
	// PicturesOnly says that it has no effect on Cluster.
	PicturesOnly bool
	// Field is its name in Options.
	Field string
}

// Parameters describes everything that Options.Set takes.
func Parameters() []Parameter { return slices.Clone(parameters()) }

var parameters = sync.OnceValue(func() (all []Parameter) {
	usual := reflect.ValueOf(defaults())
	for field := range usual.Type().Fields() {
		if field.Tag.Get("json") != "-" {
			all = append(all, describe(field, usual.FieldByIndex(field.Index)))
		}
	}
	return all
})

func describe(field reflect.StructField, usual reflect.Value) Parameter {
	p := Parameter{Help: field.Tag.Get("help"), Default: fmt.Sprint(usual), Field: field.Name}
	p.Name, _, _ = strings.Cut(field.Tag.Get("json"), ",")
	if of, ok := field.Tag.Lookup("of"); ok {
		p.Of = strings.Split(of, ",")
	}
	_, p.PicturesOnly = field.Tag.Lookup("pictures")
	if _, p.Auto = field.Tag.Lookup("auto"); p.Auto {
		p.Default = Auto
	}
	// Only numbers have these tags.
	p.Min, _ = strconv.ParseFloat(field.Tag.Get("min"), 64)
	p.Max, _ = strconv.ParseFloat(field.Tag.Get("max"), 64)
	switch field.Type.Kind() {
	case reflect.String:
		others := slices.DeleteFunc(choices(p.Name), func(name string) bool { return name == p.Default })
		p.Kind, p.Enum = String, append([]string{p.Default}, others...)
	case reflect.Bool:
		p.Kind = Boolean
	case reflect.Float64:
		p.Kind = Number
	default:
		p.Kind = Integer
	}
	return p
}

func names[T any](registry map[string]T) []string { return slices.Sorted(maps.Keys(registry)) }

// Set gives a parameter its value as a user typed it. Any error is an *InputError.
func (o *Options) Set(name, value string) error {
	all := parameters()
	i := slices.IndexFunc(all, func(p Parameter) bool { return p.Name == name })
	if i < 0 {
		var known []string
		for _, p := range all {
			known = append(known, p.Name)
		}
		return UnknownParameter(name, known)
	}
	return all[i].set(o, strings.ToLower(strings.TrimSpace(value)))
}

// Given holds each parameter that is not left to its default, as Set takes it.
func (o *Options) Given() map[string]string {
	given := map[string]string{}
	for _, p := range parameters() {
		if field := p.in(o); !field.IsZero() {
			given[p.Name] = fmt.Sprint(field)
		}
	}
	return given
}

// UnknownParameter refuses a name that is none of the known ones.
func UnknownParameter(name string, known []string) *InputError {
	return malformed(fmt.Sprintf("%.60s", name), "unknown parameter; the nearest known one is %q", Nearest(name, known))
}

// Nearest picks the known word that a mistyped one most likely meant.
func Nearest(word string, known []string) string {
	word = strings.ToLower(fmt.Sprintf("%.60s", word))
	distance := func(candidate string) float64 {
		return float64(levenshtein.ComputeDistance(word, candidate)) / float64(max(len(word), len(candidate)))
	}
	return slices.MinFunc(known, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
}

func (p Parameter) in(o *Options) reflect.Value {
	return reflect.ValueOf(o).Elem().FieldByName(p.Field)
}

func (p Parameter) set(o *Options, text string) error {
	field := p.in(o)
	switch {
	case p.Auto && text == Auto:
		field.SetZero()
	case p.Kind == String:
		if !slices.Contains(p.Enum, text) {
			return malformed(p.Name, "%.60q is not one of %s", text, strings.Join(p.Enum, ", "))
		}
		field.SetString(text)
	case p.Kind == Boolean:
		value, err := strconv.ParseBool(text)
		if err != nil {
			return malformed(p.Name, "%.60q is neither true nor false", text)
		}
		field.SetBool(value)
	default:
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || (p.Kind == Integer && value != math.Floor(value)) {
			return malformed(p.Name, "%.60q is not %s", text, p.span())
		}
		if !(value >= p.Min && value <= p.Max) {
			return refuse(p.Name, "%.60s is out of range; use %s", text, p.span())
		}
		field.Set(reflect.ValueOf(value).Convert(field.Type()))
	}
	return nil
}

func (p Parameter) span() string {
	text := fmt.Sprintf("a number from %g to %g", p.Min, p.Max)
	if p.Kind == Integer {
		text = fmt.Sprintf("a whole number from %.0f to %.0f", p.Min, p.Max)
	}
	if p.Auto {
		text += ", or auto"
	}
	return text
}

// fill checks every value that is given, and puts the default in each that is not.
func (o *Options) fill() error {
	given := o.Given()
	for _, p := range parameters() {
		if err := p.set(o, cmp.Or(given[p.Name], p.Default)); err != nil {
			return err
		}
	}
	return nil
}

// dropUnused clears the settings of the methods and affinities that were not chosen.
func (o *Options) dropUnused() {
	for _, p := range parameters() {
		if len(p.Of) > 0 && !slices.Contains(p.Of, o.Method) && !slices.Contains(p.Of, o.Affinity) {
			p.in(o).SetZero()
		}
	}
}

// choices lists the values of a parameter that is a String.
func choices(parameter string) []string {
	return map[string][]string{
		"method":   names(methods),
		"graph":    names(graphs),
		"affinity": names(affinities),
		"rounding": names(roundings),
		"init":     {"le", "gmm"},
	}[parameter]
}
