// Command segment runs segmentd's solver on files, folders and graphs, with no server.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

type commandLine struct {
	Pictures picturesCommand `cmd:"" default:"withargs" help:"Segment pictures and folders. The word 'pictures' may be left out."`
	Graph    graphCommand    `cmd:"" help:"Cluster a weighted graph, from an edge list or a Matrix Market file."`
	Eval     evalCommand     `cmd:"" help:"Score a request on a data set, or repeat the experiments of the CCNCut thesis."`
	Sample   sampleCommand   `cmd:"" help:"Write a picture to try."`

	Version kong.VersionFlag `help:"Print the version."`
}

// console is a command's standard streams. A Run method gets it, and the context, by naming them as arguments.
type console struct {
	in       io.Reader
	out, err io.Writer
}

// usageError is a command line that cannot work, whatever the files hold.
type usageError struct{ error }

func usage(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// The exit statuses.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends the program at once.
	os.Exit(run(ctx, os.Args[1:], console{os.Stdin, os.Stdout, os.Stderr}))
}

func run(ctx context.Context, args []string, streams console) int {
	answered := false // By --help or --version.
	parser := kong.Must(&commandLine{},
		kong.Name("segment"), kong.Description("Segment pictures, or cluster a graph, by spectral cuts."),
		kong.Vars{"version": "segment " + version, "forms": formNames()},
		kong.Writers(streams.out, streams.err), kong.Exit(func(int) { answered = true }),
		kong.PostBuild(describeParameters), kong.Help(printHelp),
		kong.BindFor(ctx), kong.Bind(streams),
	)
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	switch {
	case answered:
		return 0
	case err != nil:
		err = usageError{err}
	default:
		err = command.Run()
	}
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		fmt.Fprintln(streams.err, "segment: interrupted")
		return exitInterrupted
	case errors.As(err, new(usageError)):
		fmt.Fprintf(streams.err, "segment: %s\nTry 'segment --help'.\n", printable(err.Error()))
		return exitUsage
	}
	fmt.Fprintln(streams.err, "segment:", printable(err.Error()))
	return exitFailed
}
