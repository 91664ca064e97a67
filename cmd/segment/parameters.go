package main

import (
	"errors"
	"fmt"
	"iter"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"segmentd/solver"
)

// parameterFields yields the fields of o by their names in the API.
func parameterFields(o *solver.Options) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		for field, value := range reflect.ValueOf(o).Elem().Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "-" && !yield(name, value) {
				return
			}
		}
	}
}

// query holds the parameters that were given, as the API takes them.
func query(o solver.Options) url.Values {
	values := url.Values{}
	for name, value := range parameterFields(&o) {
		if !value.IsZero() {
			values.Set(name, fmt.Sprint(value))
		}
	}
	return values
}

// describeParameters gives the flags of each embedded solver.Options the API's names, checks and defaults.
func describeParameters(k *kong.Kong) error {
	for _, command := range k.Model.Leaves(false) {
		for _, flag := range command.Flags {
			name, _, _ := strings.Cut(flag.Tag.Get("json"), ",")
			for _, p := range solver.Parameters() {
				if p.Name == name {
					describeParameter(flag, p)
					flag.Hidden = command.Name == "graph" && !appliesToGraphs(p)
				}
			}
		}
	}
	return nil
}

func appliesToGraphs(p solver.Parameter) bool {
	return !slices.Contains([]string{"graph", "affinity", "downsample", "embedding", "init", "sigma", "radius", "rho"}, p.Name)
}

var (
	commonParameters = &kong.Group{Key: "common", Title: "Parameters, as in the API:"}
	ownParameters    = &kong.Group{Key: "own", Title: "Parameters of one method or affinity:"}
)

func describeParameter(flag *kong.Flag, p solver.Parameter) {
	flag.Name, flag.Group = p.Name, commonParameters
	if len(p.Of) > 0 {
		flag.Group = ownParameters
	}
	if dashed := strings.ReplaceAll(p.Name, "_", "-"); dashed != p.Name {
		flag.Aliases = append(flag.Aliases, dashed)
	}
	if len(p.Name) == 1 {
		flag.Short = rune(p.Name[0])
	}
	if p.Kind == solver.Boolean {
		return
	}
	flag.PlaceHolder = p.Default
	if len(p.Enum) > 0 {
		flag.Help += " One of " + strings.Join(p.Enum, ", ") + "."
	}
	flag.Mapper = kong.MapperFunc(func(ctx *kong.DecodeContext, target reflect.Value) error {
		var text string
		if err := ctx.Scan.PopValueInto("value", &text); err != nil {
			return err
		}
		var o solver.Options
		err := o.Set(p.Name, text)
		if fault, ok := errors.AsType[*solver.InputError](err); ok {
			return errors.New(fault.Detail) // kong names the flag.
		}
		for name, value := range parameterFields(&o) {
			if name == p.Name {
				target.Set(value)
			}
		}
		return err
	})
}
