package store

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/nats-io/nats.go/jetstream"
)

// createTimeout bounds the time from a job's first chunk to its record; see grace.
const createTimeout = 45 * time.Second

// Get reads a job's current record.
func (s *Store) Get(ctx context.Context, id string) (Job, error) {
	job, err := s.latest(ctx, id)
	if err == nil && job.Status == deleted {
		return Job{}, ErrNotFound
	}
	return job, err
}

func (s *Store) latest(ctx context.Context, id string) (Job, error) {
	// An id becomes part of a subject, where dots and wildcards have a meaning.
	if parsed, err := uuid.Parse(id); err != nil || parsed.String() != id {
		return Job{}, ErrNotFound
	}
	message, err := s.last(ctx, s.jobs, jobSubject+id)
	if err != nil {
		return Job{}, err
	}
	return decodeJob(message)
}

// Create stores the input, then the record, and returns when both are safe. If a job with that id
// exists, it returns that job with ErrConflict.
func (s *Store) Create(ctx context.Context, job Job, input Files) (Job, error) {
	ctx, cancel := context.WithTimeout(ctx, createTimeout)
	defer cancel()
	for {
		created, err := s.attach(ctx, &job, &job.Input, input, forUpload)
		if err == nil {
			// So that Waiting counts the job. It is safe even if the index lags.
			prompt, cancel := context.WithTimeout(ctx, time.Second)
			_ = s.readUpTo(prompt, created.Revision)
			cancel()
		}
		if !errors.Is(err, ErrConflict) {
			return created, err
		}
		existing, err := s.latest(ctx, job.ID)
		switch {
		case errors.Is(err, ErrNotFound):
		case err != nil:
			return Job{}, err
		case existing.Status != deleted:
			return existing, ErrConflict
		default:
			if err := s.eraseBuried(ctx, existing, true); err != nil {
				return Job{}, err
			}
		}
		job.Revision = existing.Revision
	}
}

// Complete stores a job's output, and then updates its record as Update does.
func (s *Store) Complete(ctx context.Context, job Job, output Files) (Job, error) {
	return s.attach(ctx, &job, &job.Output, output, forResult)
}

// attach writes files to one of the job's two bundles, and then the job.
func (s *Store) attach(ctx context.Context, job *Job, bundle *Bundle, files Files, share int64) (Job, error) {
	var chunks [][]byte
	*bundle, chunks = pack(files)
	s.writing.Store(bundle.Name, nil)
	defer s.writing.Delete(bundle.Name)
	written, err := s.writeChunks(ctx, job.ID, *bundle, chunks, share)
	if err == nil {
		var updated Job
		// After any other failure the record may yet appear, so its files must stay.
		if updated, err = s.Update(ctx, *job); !errors.Is(err, ErrConflict) {
			return updated, err
		}
	}
	_ = s.erase(context.WithoutCancel(ctx), s.files, written...) // or else Sweep does
	return Job{}, err
}

// Update replaces the record from which job was read. It fails with ErrConflict if another
// update came first.
func (s *Store) Update(ctx context.Context, job Job) (Job, error) {
	return s.write(ctx, job, forRecord)
}

func (s *Store) write(ctx context.Context, job Job, share int64) (Job, error) {
	job.Version = formatVersion
	message, err := encodeJob(job)
	if err != nil {
		return Job{}, err
	}
	if err := s.ensureRoom(message.Size(), share); err != nil {
		return Job{}, err
	}
	attempts := 0
	ack, err := retry(ctx, s, func(ctx context.Context) (*jetstream.PubAck, error) {
		attempts++
		return s.js.PublishMsg(ctx, message, jetstream.WithExpectLastSequencePerSubject(job.Revision))
	})
	if errors.Is(err, ErrConflict) && attempts > 1 {
		return s.resolveConflict(ctx, job, message.Data)
	}
	if err != nil {
		return Job{}, err
	}
	job.Revision = ack.Sequence
	s.applyIfNext(job.Revision, message.Data)
	return job, nil
}

// resolveConflict finds out whether a repeated write met its own first attempt, whose
// acknowledgement was lost.
func (s *Store) resolveConflict(ctx context.Context, job Job, data []byte) (Job, error) {
	message, err := s.last(ctx, s.jobs, jobSubject+job.ID)
	if errors.Is(err, ErrNotFound) {
		return Job{}, ErrConflict
	}
	if err != nil {
		return Job{}, err
	}
	current, err := decodeJob(message)
	if err != nil {
		return Job{}, err
	}
	// A new job may have been claimed since.
	isNew := job.Revision == 0 || job.Status == Queued && job.Interruptions == 0
	if bytes.Equal(message.Data, data) || isNew && current.Input.Name == job.Input.Name {
		return current, nil
	}
	return Job{}, ErrConflict
}

// Load reads the record of an entry of the index. It fails with ErrConflict if that has changed.
func (s *Store) Load(ctx context.Context, entry Entry) (Job, error) {
	job, err := s.current(ctx, entry)
	if errors.Is(err, ErrNotFound) || err == nil && job.Revision != entry.Revision {
		return Job{}, ErrConflict
	}
	return job, err
}

// current also corrects an index that was cut off for so long that it missed a tombstone.
func (s *Store) current(ctx context.Context, entry Entry) (Job, error) {
	job, err := s.Get(ctx, entry.ID)
	if errors.Is(err, ErrNotFound) {
		s.index.forget(entry)
	}
	return job, err
}
