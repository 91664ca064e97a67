package main

import (
	"errors"
	"net/url"
	"reflect"
	"strings"

	"github.com/alecthomas/kong"

	"segmentd/solver"
)

// query holds the parameters that were given, as the API takes them.
func query(o solver.Options) url.Values {
	values := url.Values{}
	for name, value := range o.Given() {
		values.Set(name, value)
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
					flag.Hidden = command.Name == "graph" && p.PicturesOnly
				}
			}
		}
	}
	return nil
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
		if err := ctx.Scan.PopValueInto(string(p.Kind), &text); err != nil {
			return err
		}
		var o solver.Options
		err := o.Set(p.Name, text)
		if fault, ok := errors.AsType[*solver.InputError](err); ok {
			return errors.New(fault.Detail) // kong names the flag.
		}
		target.Set(reflect.ValueOf(o).FieldByName(p.Field))
		return err
	})
}
