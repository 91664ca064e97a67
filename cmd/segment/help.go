package main

import (
	"fmt"

	"github.com/alecthomas/kong"
)

// printHelp shows the default command's flags at the top level, since that is how it is called.
func printHelp(options kong.HelpOptions, ctx *kong.Context) error {
	if selected := ctx.Selected(); selected != nil && selected != ctx.Model.DefaultCmd {
		return kong.DefaultHelpPrinter(options, ctx)
	}
	pictures, err := kong.Trace(ctx.Kong, []string{ctx.Model.DefaultCmd.Name})
	if err != nil {
		return err
	}
	if err := kong.DefaultHelpPrinter(options, pictures); err != nil {
		return err
	}
	fmt.Fprintln(ctx.Stdout, "\nOther commands (each has its own --help):")
	for _, command := range ctx.Model.Children {
		if command != ctx.Model.DefaultCmd {
			fmt.Fprintf(ctx.Stdout, "  segment %-7s %s\n", command.Name, command.Help)
		}
	}
	return nil
}
