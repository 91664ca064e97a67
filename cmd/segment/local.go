package main

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"time"

	"golang.org/x/sync/semaphore"

	"segmentd/service/codec"
	"segmentd/service/codec/form"
	served "segmentd/service/summary"
	"segmentd/solver"
)

// memoryBudget is shared by the pictures that run at once. One that needs more runs alone.
const memoryBudget = 2 << 30

// local solves in this process.
type local struct {
	limits codec.Limits
	memory *semaphore.Weighted
}

func newLocal(limits codec.Limits) local { return local{limits, semaphore.NewWeighted(memoryBudget)} }

func (l local) solve(ctx context.Context, t task) (account, [][]byte, error) {
	info, err := codec.Probe(t.parts.Image, l.limits)
	if err != nil {
		return account{}, nil, err
	}
	brushes, err := t.parts.Apply(info.Width, info.Height, &t.options)
	if err != nil {
		return account{}, nil, err
	}
	need := min(memoryBudget, max(info.DecodeBytes, solver.EstimateMemory(info.Width, info.Height, t.options)))
	if err := l.memory.Acquire(ctx, need); err != nil {
		return account{}, nil, err
	}
	defer l.memory.Release(need)

	start := time.Now()
	decoded, err := codec.Decode(t.parts.Image, l.limits)
	if err != nil {
		return account{}, nil, err
	}
	decodeTime := time.Since(start)
	result, err := solver.Segment(ctx, decoded.Image, t.options)
	if err != nil {
		return account{}, nil, err
	}
	result.Summary.Seconds.Decode = decodeTime.Seconds()
	var a account
	if a.Params, err = json.Marshal(result.Params); err != nil {
		return account{}, nil, err
	}
	if a.Result, err = json.Marshal(summary{Summary: result.Summary, Notes: decoded.Notes, Scribbles: brushes}); err != nil {
		return account{}, nil, err
	}
	contents, err := t.encode(result, decoded.Image)
	return a, contents, err
}

// summary is a job's result, as the server gives it.
type summary = served.Result

func (t task) encode(result *solver.Result, photo *image.NRGBA) (contents [][]byte, err error) {
	source := form.Source{
		Labels: result.Labels, Embedding: result.Embedding, FileName: t.fileName,
		Picture: func() (*image.NRGBA, error) { return photo, nil },
	}
	for _, f := range t.forms {
		var content bytes.Buffer
		if err := f.Encode(&content, source, t.formOptions); err != nil {
			return nil, err
		}
		contents = append(contents, content.Bytes())
	}
	return contents, nil
}
