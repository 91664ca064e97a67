package main

import (
	"context"
	"errors"
	"fmt"

	"segmentd/eval"
	"segmentd/eval/table"
	"segmentd/eval/thesis"
	"segmentd/solver"
)

type evalCommand struct {
	Folder string `arg:"" type:"existingdir" help:"A data set: images/ID.jpg and truth/ID_N.png, or with scribbles/NAME.png, truth/NAME.png."`

	Protocol []string `short:"p" xor:"what" help:"How to ask and score, with commas between: request (k as given), dynamic (the best of k = 5, 10, 15, 20, 25), fixed (each truth's k), scribbles, box, clicks. By default, those that suit the data set."`
	Thesis   []string `xor:"what" enum:"dynamic,fixed,long,time" placeholder:"PART" help:"Repeat the CCNCut thesis's experiments: dynamic, fixed (Tables 4 to 7, Figure 10), long (200 outer iterations), time (Figure 9)."`
	Limit    uint     `short:"n" placeholder:"N" help:"Take only so many tasks, spread evenly over the data set."`
	Journal  string   `type:"path" placeholder:"FILE" help:"Keep each result here as it comes. A rerun takes from the file what is done."`
	Each     bool     `help:"Print a row for each task."`
	Jobs     uint     `short:"j" placeholder:"N" help:"Pictures at a time (default: one for each core)."`

	Options solver.Options `embed:""`
}

func (evalCommand) Help() string {
	return `Examples:

    segment eval bsds500/val                              the default request
    segment eval bsds500/val -p dynamic --method ncut     any other
    segment eval grabcut -p scribbles,box,clicks
    segment eval bsds500/val --thesis dynamic,fixed --journal thesis.jsonl`
}

func (c *evalCommand) Run(ctx context.Context, streams console) (err error) {
	if len(c.Thesis) > 0 && len(c.Options.Given()) > 0 {
		return usage("--thesis sets the parameters itself; use --protocol to try others")
	}
	tasks, err := eval.Tasks(c.Folder)
	if err != nil {
		return err
	}
	protocols, err := eval.Protocols(c.Protocol, tasks[0], c.Options)
	if err != nil {
		return usageError{err}
	}
	runner := eval.Runner{Tasks: eval.Spread(tasks, int(c.Limit)), Jobs: int(c.Jobs), Progress: func(steps int) func() {
		bar := newBar(streams, steps, true)
		_ = bar.RenderBlank() // A bar that cannot be drawn costs no result.
		return func() { _ = bar.Add(1) }
	}}
	if c.Journal != "" {
		if runner.Journal, err = eval.OpenJournal(c.Journal, build()); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, runner.Journal.Close()) }()
	}
	show := func(tables []*table.Table, err error) error {
		for i := 0; i < len(tables) && err == nil; i++ {
			_, err = fmt.Fprintln(streams.out, tables[i])
		}
		return err
	}
	if len(c.Thesis) == 0 {
		return show(eval.Report(ctx, runner, protocols, c.Options, c.Each))
	}
	for _, part := range c.Thesis {
		if err := show(thesis.Run(ctx, runner, part)); err != nil {
			return err
		}
	}
	return nil
}
