package main

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"segmentd/cmd/segment/batch"
	"segmentd/service/codec"
	"segmentd/service/codec/form"
	"segmentd/solver"
)

// task is one picture's work, for either engine.
type task struct {
	fileName    string
	parts       codec.Parts
	options     solver.Options
	forms       []form.Form
	formOptions form.Options
}

// account is the part of a job that --json prints, and that a rerun prints again.
type account struct {
	JobID  string          `json:"job_id,omitempty"`
	Params json.RawMessage `json:"params,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
}

// engine solves a task, and returns the content of each of its forms.
type engine interface {
	solve(context.Context, task) (account, [][]byte, error)
}

// worker takes a picture from its file to its results.
type worker struct {
	streams     console
	engine      engine
	companions  companions
	options     solver.Options
	forms       []form.Form
	formOptions form.Options
	force       bool
	// lookalikes are the run's pictures that have the name of a result.
	lookalikes []string
	// The results go into folder or, if that is nil, into file.
	folder *batch.Folder
	file   string
}

func (w *worker) do(ctx context.Context, input *batch.Input) outcome {
	o := outcome{Input: input.Path, Status: succeeded}
	if err := w.fill(ctx, input, &o); err != nil {
		return outcome{Input: input.Path, Status: failed, Error: err.Error()}
	}
	return o
}

func (w *worker) fill(ctx context.Context, input *batch.Input, o *outcome) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // One picture must not end the batch.
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	if input.Err != nil {
		return input.Err
	}
	t := task{fileName: filepath.Base(input.Path), options: w.options, forms: w.forms, formOptions: w.formOptions}
	if t.parts, err = w.companions.gather(w.streams, input); err != nil {
		return err
	}
	if w.folder != nil {
		return w.intoFolder(ctx, input, t, o)
	}
	var contents [][]byte
	if o.account, contents, err = w.engine.solve(ctx, t); err != nil {
		return err
	}
	o.Files = []string{w.file}
	return w.streams.write(w.file, contents[0])
}

func (w *worker) intoFolder(ctx context.Context, input *batch.Input, t task, o *outcome) (err error) {
	work := batch.Work{Picture: batch.Digest(t.parts.Image), Settings: t.settings()}
	for _, f := range w.forms {
		work.Files = append(work.Files, f.FileName(input.Name, w.formOptions))
	}
	o.Files = w.folder.Paths(work)
	for _, path := range o.Files {
		if err := refuseOverwrite(path, append(w.companions.sources(input), w.lookalikes...)); err != nil {
			return err
		}
	}
	if saved, done := w.folder.Done(input, work); done && !w.force {
		o.Status = skipped
		return json.Unmarshal(saved, &o.account)
	}
	var contents [][]byte
	if o.account, contents, err = w.engine.solve(ctx, t); err != nil {
		return err
	}
	saved, err := json.Marshal(o.account)
	if err != nil {
		return err
	}
	return w.folder.Save(input, work, contents, saved)
}

// settings digests all but the picture that the results depend on.
func (t task) settings() string {
	choices := fmt.Sprintln(build(), query(t.options).Encode(), t.formOptions.Depth)
	return batch.Digest(append([][]byte{[]byte(choices), t.parts.Constraints, t.parts.Scribbles}, t.parts.Truths...)...)
}
