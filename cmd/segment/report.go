package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"segmentd/service/codec"
	"segmentd/solver"
)

type status string

const (
	succeeded status = "succeeded"
	skipped   status = "skipped"
	failed    status = "failed"
)

// outcome is what became of one picture.
type outcome struct {
	Input  string   `json:"input"`
	Status status   `json:"status"`
	Files  []string `json:"files,omitempty"`
	account
	Error string `json:"error,omitempty"`
}

// report tells the user of each outcome as it comes. Standard output gets nothing but the JSON.
type report struct {
	streams     console
	total       int
	json, quiet bool
	bar         *progressbar.ProgressBar

	mutex  sync.Mutex
	counts map[status]int
}

func newReport(streams console, total int, asJSON, quiet bool) *report {
	return &report{streams: streams, total: total, json: asJSON, quiet: quiet, counts: map[status]int{}, bar: newBar(streams, total, !quiet)}
}

// newBar counts pictures on standard error, if that is a terminal. Otherwise it draws nothing.
func newBar(streams console, total int, visible bool) *progressbar.ProgressBar {
	if !visible || total < 2 || !isTerminal(streams.err) {
		streams.err = io.Discard
	}
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(streams.err), progressbar.OptionShowCount(), progressbar.OptionShowIts(),
		progressbar.OptionSetItsString("pictures"), progressbar.OptionThrottle(50*time.Millisecond),
		progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(true))
}

func (r *report) say(input, text string) {
	r.clearBar()
	fmt.Fprintln(r.streams.err, printable(input+": "+text))
}

func (r *report) clearBar() {
	_ = r.bar.Clear() // A bar that cannot be drawn costs no result.
}

func (r *report) add(o outcome) (err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.counts[o.Status]++
	switch {
	case o.Status == failed:
		r.say(o.Input, o.Error)
	case r.quiet || r.json:
	case o.Status == skipped && r.total == 1:
		r.say(o.Input, "already done in "+strings.Join(o.Files, ", ")+"; --force does it again")
	case o.Status == succeeded:
		for _, remark := range o.remarks(r.total == 1) {
			r.say(o.Input, remark)
		}
	}
	if r.json {
		r.clearBar()
		err = json.NewEncoder(r.streams.out).Encode(o)
	}
	_ = r.bar.Add(1)
	return err
}

// remarks are what a user must not miss about a result and, for a lone picture, the usual facts too.
func (o outcome) remarks(alone bool) []string {
	var result summary
	if err := json.Unmarshal(o.Result, &result); err != nil {
		return []string{"the result's summary cannot be read: " + err.Error()}
	}
	remarks := append(result.Notes, shortfalls(result.Solve, len(result.Violations))...)
	if !alone {
		return remarks
	}
	if result.Scribbles != nil && result.Scribbles.Reading == codec.ByColor {
		for _, brush := range result.Scribbles.Labels {
			remarks = append(remarks, fmt.Sprintf("the brush %s is label %d", brush.Color, brush.Label))
		}
	}
	if s := result.Scores; s != nil {
		remarks = append(remarks, fmt.Sprintf("covering %.3f, PRI %.3f, VI %.3f", s.Covering, s.PRI, s.VI))
	}
	if o.Files[0] != stdio {
		remarks = append(remarks, fmt.Sprintf("%d segments in %s", result.K, strings.Join(o.Files, ", ")))
	}
	return remarks
}

func shortfalls(solve solver.Solve, violations int) (remarks []string) {
	if !solve.Converged && solve.J1 == nil { // CCNCut often ends at its cap on iterations; --json tells of that.
		remarks = append(remarks, fmt.Sprintf("the solve stopped before it converged (residual %.2g)", solve.Residual))
	}
	if violations > 0 {
		remarks = append(remarks, fmt.Sprintf("%d cannot-links are not met; --json lists them", violations))
	}
	return remarks
}

// close sums up, and returns an error unless every picture has its results.
func (r *report) close(ctx context.Context, err error) error {
	r.clearBar()
	if r.total > 1 && !r.quiet {
		fmt.Fprintf(r.streams.err, "%d segmented, %d skipped as already done, %d failed\n", r.counts[succeeded], r.counts[skipped], r.counts[failed])
	}
	if err == nil && r.counts[failed] > 0 {
		err = fmt.Errorf("%d of %d failed", r.counts[failed], r.total)
	}
	return cmp.Or(err, ctx.Err())
}
