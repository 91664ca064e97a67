package service

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"segmentd/service/codec/form"
	"segmentd/store"
)

// Job is a job as its owner sees it.
type Job struct {
	ID            string          `json:"id"`
	Status        store.Status    `json:"status"`
	Parent        string          `json:"parent,omitempty"`
	Created       time.Time       `json:"created_at"`
	Started       time.Time       `json:"started_at,omitzero"`
	Finished      time.Time       `json:"finished_at,omitzero"`
	Interruptions int             `json:"interruptions"`
	Memory        int64           `json:"memory_estimate"`
	Params        json.RawMessage `json:"params"`
	Progress      store.Progress  `json:"progress"`
	Result        json.RawMessage `json:"result"` // a summary.Result
	Failure       *Error          `json:"-"`
	Forms         []form.Form     `json:"-"` // that can be downloaded
}

// owned hides other owners' jobs as if they did not exist.
func (s *Service) owned(ctx context.Context, owner, id string) (store.Job, error) {
	job, err := s.store.Get(ctx, id)
	if err == nil && job.Owner != owner {
		return store.Job{}, store.ErrNotFound
	}
	return job, err
}

func (s *Service) describe(ctx context.Context, record store.Job) (job Job, err error) {
	job = Job{
		ID: record.ID, Status: record.Status, Parent: record.Parent, Params: record.Params,
		Created: record.Created, Started: record.Started, Finished: record.Finished,
		Interruptions: record.Interruptions, Memory: record.Memory, Progress: store.Progress{Stage: string(record.Status)},
	}
	switch record.Status {
	case store.Running:
		if job.Progress = s.store.Progress(record.Entry); job.Progress.Stage == "" {
			job.Progress.Stage = firstStage
		}
	case store.Failed:
		job.Failure = &Error{Reason: Reason(record.Failure.Reason), Detail: record.Failure.Detail}
	case store.Succeeded:
		job.Progress = store.Progress{Stage: "done", Fraction: 1}
		job.Forms = formsOf(record)
		if job.Result = record.Summary; job.Result == nil {
			job.Result, err = s.readFile(ctx, record.ID, record.Output, summaryFile)
		}
	}
	return job, err
}

// Get returns one of the owner's jobs.
func (s *Service) Get(ctx context.Context, owner, id string) (Job, error) {
	record, err := s.owned(ctx, owner, id)
	if err != nil {
		return Job{}, err
	}
	return s.describe(ctx, record)
}

// List returns a page of jobs, and where the next starts; see store.Store.List.
func (s *Service) List(ctx context.Context, query store.Query) ([]Job, store.Entry, error) {
	records, next, err := s.store.List(ctx, query)
	jobs := make([]Job, 0, len(records))
	for _, record := range records {
		job, err := s.describe(ctx, record)
		if err == nil || errors.Is(err, store.ErrLost) { // one damaged job must not hide the others
			jobs = append(jobs, job)
		} else if !errors.Is(err, store.ErrNotFound) {
			return nil, store.Entry{}, err
		}
	}
	return jobs, next, err
}

// Cancel stops a job, wherever it runs. A job that has ended stays as it is.
func (s *Service) Cancel(ctx context.Context, owner, id string) (Job, error) {
	for {
		record, err := s.owned(ctx, owner, id)
		if err == nil && record.Status.Active() {
			record.Status = store.Cancelled
			record, err = s.finish(ctx, record, nil)
		}
		if err == nil {
			return s.describe(ctx, record)
		}
		if !errors.Is(err, store.ErrConflict) {
			return Job{}, err
		}
	}
}

// Delete stops a job and erases its data.
func (s *Service) Delete(ctx context.Context, owner, id string) error {
	for {
		record, err := s.owned(ctx, owner, id)
		if err != nil {
			return err
		}
		if err := s.store.Delete(context.WithoutCancel(ctx), record.Entry); !errors.Is(err, store.ErrConflict) {
			s.cache.forget(id)
			return err
		}
	}
}

// finish stores a job whose status has been set to a final one, with its output if it has any.
func (s *Service) finish(ctx context.Context, job store.Job, output store.Files) (store.Job, error) {
	job.Finished = time.Now().UTC()
	job, err := s.store.Complete(ctx, job, output)
	if err != nil {
		return job, err
	}
	s.metrics.finished.WithLabelValues(string(job.Status), methodOf(job)).Inc()
	s.log.Info("job ended", "job_id", job.ID, "status", job.Status, "reason", job.Failure.Reason, "seconds", job.Finished.Sub(job.Created).Seconds())
	return job, nil
}

func (s *Service) fail(ctx context.Context, job store.Job, cause *Error) (store.Job, error) {
	job.Status, job.Failure = store.Failed, store.Failure{Reason: string(cause.Reason), Detail: cause.Detail}
	return s.finish(ctx, job, nil)
}
