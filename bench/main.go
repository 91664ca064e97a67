// Command bench measures segmentd beside its peers, in one run, and prints each target beside its figure.
// Run it from the repository's root, on an idle Linux machine.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

type flags struct {
	Suites  []string      `arg:"" optional:"" help:"Suites to run, by default all: ${suites}. wide stands for ${wide}."`
	Data    string        `required:"" type:"existingdir" env:"SEGMENTD_BENCH_DATA" help:"Folder that holds bsds500, fastge, graz and grabcut."`
	Out     string        `default:"out/bench" help:"Folder that gets SUITE.md as each suite ends."`
	Python  string        `env:"SEGMENTD_BENCH_PYTHON" help:"A Python that has the peers. Without it, micromamba installs them."`
	Photos  int           `default:"3" help:"Photos or tasks in each timed comparison."`
	Tasks   int           `help:"Tasks from each data set in the quality suite, by default all."`
	Repeats int           `default:"5" help:"Most runs of one measurement, of which the median counts."`
	Enough  time.Duration `default:"1s" help:"A measurement is not repeated once it has taken this long."`
	Limit   time.Duration `default:"2m" help:"A request of ours is given up after this long."`
	Largest bool          `help:"Also run CCNCut on 15 million nodes, which takes minutes."`
}

type suite struct {
	name string
	run  func(*session, context.Context, *report) error
}

var (
	headline = []suite{
		{"ncut", (*session).ncut}, {"ccncut", (*session).ccncut}, {"fastge", (*session).fastge},
		{"default", (*session).defaultPath}, {"overhead", (*session).overhead}, {"kernels", (*session).kernels},
		{"quality", (*session).quality}, {"figure9", (*session).timeAgainstK},
	}
	wide = []suite{
		{"grid", (*session).grid}, {"scaling", (*session).scaling}, {"hardest", (*session).hardest},
		{"counts", (*session).counts}, {"cores", (*session).cores}, {"formats", (*session).formats},
		{"interfaces", (*session).interfaces}, {"store", (*session).store},
	}
	suites = slices.Concat(headline, wide)
)

func names(suites []suite) string {
	var all []string
	for _, s := range suites {
		all = append(all, s.name)
	}
	return strings.Join(all, ", ")
}

func choose(wanted []string) ([]suite, error) {
	if len(wanted) == 0 {
		return suites, nil
	}
	var chosen []suite
	for _, name := range wanted {
		switch at := slices.IndexFunc(suites, func(s suite) bool { return s.name == name }); {
		case name == "wide":
			chosen = append(chosen, wide...)
		case at >= 0:
			chosen = append(chosen, suites[at])
		default:
			return nil, fmt.Errorf("unknown suite %q: choose among %s, wide", name, names(suites))
		}
	}
	return chosen, nil
}

func main() {
	var f flags
	cli := kong.Parse(&f, kong.Name("bench"), kong.Vars{"suites": names(suites), "wide": names(wide)},
		kong.Description("Measure segmentd beside its peers, and print each target beside its figure."))
	cli.FatalIfErrorf(run(f))
}

func run(f flags) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	chosen, err := choose(f.Suites)
	if err != nil {
		return err
	}
	s, err := newSession(ctx, f)
	if err != nil {
		return err
	}
	defer s.close()
	var failures []error
	for _, each := range chosen {
		if err := s.runSuite(ctx, each); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", each.name, err))
		}
		if ctx.Err() != nil {
			break
		}
	}
	return errors.Join(failures...)
}
