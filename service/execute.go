package service

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"runtime/debug"
	"time"

	"segmentd/service/codec"
	"segmentd/service/codec/form"
	"segmentd/service/summary"
	"segmentd/solver"
	"segmentd/store"
)

const firstStage = "decode"

// acceptedEarlier spares a stored job the limits that were lowered since.
var acceptedEarlier = codec.Limits{MaxPixels: math.MaxInt32}

// outcome is what a successful attempt leaves to be stored.
type outcome struct {
	summary solver.Summary
	params  json.RawMessage
	files   store.Files
}

// execute takes a job from its input to its output. A panic fails that job alone.
func (s *Service) execute(ctx context.Context, job store.Job, atHand *Upload, progress func(stage string, fraction float64)) (_ outcome, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	options, err := parseOptions(job.Sent)
	if err != nil {
		return outcome{}, err
	}
	options.Progress = progress
	picture, upload, err := s.load(ctx, job, atHand)
	if err != nil {
		return outcome{}, err
	}
	start := time.Now()
	if picture.Prepared == nil {
		if picture, err = decode(upload.Image); err != nil {
			return outcome{}, err
		}
	}
	fileName := upload.FileName // so that the upload can be collected during the solve
	size := picture.Image().Rect.Size()
	brushes, err := upload.Apply(size.X, size.Y, &options)
	if err != nil {
		return outcome{}, err
	}
	decoding := time.Since(start)
	result, err := s.config.Segment(picture.Prepared, ctx, options)
	// Also if it was cancelled: the click that superseded it needs the same picture.
	s.cache.put(job, picture)
	if err != nil {
		return outcome{}, err
	}
	result.Summary.Seconds.Decode = decoding.Seconds()
	return encode(result, summary.Result{Summary: result.Summary, Notes: picture.notes, Scribbles: brushes}, fileName)
}

// load returns a job's upload. It does not read the image if the cache has its picture.
func (s *Service) load(ctx context.Context, job store.Job, atHand *Upload) (picture prepared, upload Upload, err error) {
	picture, hit := s.cache.get(job)
	if job.Parent != "" {
		s.metrics.countLookup(hit)
	}
	switch {
	case atHand != nil:
		upload = *atHand
	case hit:
		upload, err = s.readUpload(ctx, job, imageFile)
	default:
		upload, err = s.readUpload(ctx, job)
	}
	return picture, upload, err
}

func decode(data []byte) (prepared, error) {
	decoded, err := codec.Decode(data, acceptedEarlier)
	if err != nil {
		return prepared{}, err
	}
	return prepared{Prepared: solver.Prepare(decoded.Image), notes: decoded.Notes}, nil
}

func encode(result *solver.Result, account summary.Result, fileName string) (out outcome, err error) {
	out = outcome{summary: result.Summary, files: store.Files{nameFile: []byte(fileName)}}
	if out.params, err = json.Marshal(result.Params); err != nil {
		return outcome{}, err
	}
	if out.files[summaryFile], err = json.Marshal(account); err != nil {
		return outcome{}, err
	}
	var labels bytes.Buffer
	source := form.Source{Labels: result.Labels, Embedding: result.Embedding}
	if err := storedLabels.Encode(&labels, source, form.Options{}); err != nil {
		return outcome{}, err
	}
	out.files[labelsFile] = labels.Bytes()
	if result.Hierarchy != nil {
		if out.files[hierarchyFile], err = result.Hierarchy.MarshalBinary(); err != nil {
			return outcome{}, err
		}
	}
	for _, f := range form.All {
		if !f.AskedFor(result.Params.Options) {
			continue
		}
		var content bytes.Buffer
		if err := f.Encode(&content, source, form.Options{}); err != nil {
			return outcome{}, err
		}
		out.files[f.Parameter] = content.Bytes()
	}
	return out, nil
}
