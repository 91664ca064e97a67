package eval

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Runner says how to go through a data set.
type Runner struct {
	Tasks []Task
	// Journal, if set, makes the run resumable.
	Journal *Journal
	// Jobs is the number of tasks at once: by default, one a core.
	Jobs int
	// Progress, if set, starts a bar of so many steps, and returns what advances it.
	Progress func(steps int) (step func())
}

// Each calls measure on a trial of every task, and returns the results in the tasks' order.
func Each[T any](ctx context.Context, r Runner, measure func(context.Context, *Trial) (T, error)) ([]T, error) {
	step := func() {}
	if r.Progress != nil {
		step = r.Progress(len(r.Tasks))
	}
	journal := cmp.Or(r.Journal, &Journal{})
	results := make([]T, len(r.Tasks))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(r.Jobs, runtime.GOMAXPROCS(0)))
	for i, task := range r.Tasks {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			trial, err := newTrial(task, journal)
			if err == nil {
				results[i], err = measure(ctx, trial)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", task.Name, err)
			}
			step()
			return nil
		})
	}
	return results, group.Wait()
}
