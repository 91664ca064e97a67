package service

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"segmentd/store"
)

// Request asks for a job.
type Request struct {
	Owner          string // empty where the server has no keys
	IdempotencyKey string
	Attended       bool // somebody waits for the answer
	Params         map[string]string
	Upload
}

// Submit checks a request and stores it. When it returns a job, that job will not be lost.
func (s *Service) Submit(ctx context.Context, request Request) (Job, error) {
	return s.submit(ctx, request, "")
}

// Refine submits the picture of an earlier job again. The request's parameters override that
// job's, and its marks, if it has any, replace all of that job's. The new job has a copy of the
// picture, so either can be deleted without the other.
func (s *Service) Refine(ctx context.Context, parent string, request Request) (Job, error) {
	return s.submit(ctx, request, parent)
}

func (s *Service) submit(ctx context.Context, request Request, parent string) (Job, error) {
	job := store.Job{
		Entry:  store.Entry{ID: uuid.Must(uuid.NewV7()).String(), Owner: request.Owner, Status: store.Queued, Attended: request.Attended},
		Parent: parent, Lineage: rand.Text(), Sent: request.Params,
	}
	if request.IdempotencyKey != "" {
		job.ID, job.Fingerprint = request.idempotentID(), request.fingerprint(parent)
		// A retry gets its job even if the queue is full, or the parent gone.
		if earlier, err := s.store.Get(ctx, job.ID); err == nil {
			return s.replay(ctx, earlier, job)
		} else if !errors.Is(err, store.ErrNotFound) {
			return Job{}, err
		}
	}
	if s.memory.indexIsFull() {
		return Job{}, Refuse(StorageFull, "the server stores as many jobs as its memory allows; delete some, or lower its --retention, or raise its --memory-limit")
	}
	claim := s.Claim()
	defer claim.Release()
	if parent != "" {
		if err := s.inherit(ctx, claim, &job, &request.Upload); err != nil {
			return Job{}, err
		}
	}
	if err := s.assess(ctx, claim, &job, request.Parts); err != nil {
		return Job{}, err
	}
	stored, err := s.enqueue(ctx, job, request.Upload)
	if errors.Is(err, store.ErrConflict) {
		return s.replay(ctx, stored, job)
	}
	if err != nil {
		return Job{}, err
	}
	s.metrics.submitted.Inc()
	return s.describe(ctx, stored)
}

// enqueue stores a job. If a worker is free, that solves it meanwhile, and the first record is its claim.
func (s *Service) enqueue(ctx context.Context, job store.Job, upload Upload) (store.Job, error) {
	leave, err := s.queue.enter(job.Entry, s.store, s.config.QueueLimit)
	if err != nil {
		return store.Job{}, err
	}
	defer leave()
	job.Created = time.Now().UTC()
	// A client that hangs up now leaves a whole job, which its retry finds.
	ctx = context.WithoutCancel(ctx)
	running := claimed(job)
	create := sync.OnceValues(func() (store.Job, error) { return s.store.Create(ctx, running, upload.files()) })
	if s.pool.offer(job.Entry, func(ctx context.Context) { s.attempt(ctx, running, &upload, create) }) {
		return create()
	}
	return s.store.Create(ctx, job, upload.files())
}

func (s *Service) inherit(ctx context.Context, claim *Claim, job *store.Job, upload *Upload) error {
	parent, err := s.owned(ctx, job.Owner, job.Parent)
	if err != nil {
		return err
	}
	if err := claim.Grow(ctx, parent.Input.Size()); err != nil {
		return err
	}
	earlier, err := s.readUpload(ctx, parent)
	if err != nil {
		return err
	}
	upload.Image, upload.FileName = earlier.Image, earlier.FileName
	if upload.Constraints == nil && upload.Scribbles == nil {
		upload.Constraints, upload.Scribbles = earlier.Constraints, earlier.Scribbles
	}
	if upload.Truths == nil {
		upload.Truths = earlier.Truths
	}
	sent := map[string]string{}
	maps.Copy(sent, parent.Sent)
	maps.Copy(sent, job.Sent)
	job.Sent, job.Lineage = sent, parent.Lineage
	return nil
}

func (s *Service) replay(ctx context.Context, earlier, retry store.Job) (Job, error) {
	if earlier.Fingerprint != retry.Fingerprint {
		return Job{}, Refuse(Unprocessable, "Idempotency-Key: it was used for job %s, with other files or parameters; use a new key for a new request", earlier.ID)
	}
	return s.describe(ctx, earlier)
}

// idempotentID lets the creation of the record decide between concurrent retries.
func (r Request) idempotentID() string {
	const customVersion = 8
	return uuid.NewHash(sha256.New(), uuid.Nil, []byte(r.Owner+"\n"+r.IdempotencyKey), customVersion).String()
}

// fingerprint ignores what clients vary between retries: boundaries, order and file names.
func (r Request) fingerprint(parent string) string {
	hash, files := sha256.New(), r.files()
	delete(files, nameFile)
	_, _ = fmt.Fprintf(hash, "%q %q", parent, r.Params)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_, _ = fmt.Fprintf(hash, " %s %x", name, sha256.Sum256(files[name]))
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
