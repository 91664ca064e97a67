package store

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// grace is how long other processes get to hear of a tombstone, or to attach files to a record.
// It exceeds createTimeout by enough for clocks that differ a little.
func (s *Store) grace() time.Duration {
	if s.Embedded() {
		return 0
	}
	return 2 * createTimeout
}

// Sweep removes the jobs that finished before cutoff, and the files written before it that belong
// to no job. It overwrites for no longer than effort, and leaves the rest to the next sweep.
// Several processes may sweep at once, but each only once at a time.
func (s *Store) Sweep(ctx context.Context, cutoff time.Time, effort time.Duration) error {
	if err := s.catchUp(ctx); err != nil {
		return err
	}
	for _, entry := range s.index.finishedBefore(cutoff) {
		err := s.bury(ctx, entry, nil)
		if errors.Is(err, ErrConflict) {
			_, err = s.current(ctx, entry)
		}
		if err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
	}
	if err := s.sweepTombstones(ctx); err != nil {
		return err
	}
	if settled := time.Now().Add(-s.grace()); settled.Before(cutoff) {
		cutoff = settled
	}
	return s.sweepFiles(ctx, cutoff, effort)
}

func (s *Store) sweepTombstones(ctx context.Context) error {
	if err := s.catchUp(ctx); err != nil {
		return err
	}
	for {
		entry, ok := s.index.oldestTombstone()
		if !ok || time.Since(entry.Finished) < s.grace() {
			return nil
		}
		if err := s.removeTombstone(ctx, entry); err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
		s.index.dropOldestTombstone()
	}
}

func (s *Store) removeTombstone(ctx context.Context, entry Entry) error {
	tombstone, err := s.latest(ctx, entry.ID)
	if err != nil {
		return err
	}
	if err := s.erase(ctx, tombstone.Remains); err != nil {
		return err
	}
	return s.retryAction(ctx, func(ctx context.Context) error {
		return s.jobs.Purge(ctx, jetstream.WithPurgeSubject(jobSubject+entry.ID), jetstream.WithPurgeSequence(entry.Revision+1))
	})
}

// sweepFiles avoids most overwriting. Files expire in about the order of their writing, so whole
// blocks can be dropped from the head of the stream. Only chunks that may share a block with a
// living one are overwritten.
func (s *Store) sweepFiles(ctx context.Context, cutoff time.Time, effort time.Duration) error {
	found, err := s.findOrphans(ctx, cutoff)
	if err != nil {
		return err
	}
	if found.droppable > 0 {
		end := found.chunks[found.droppable-1] + 1
		err := s.retryAction(ctx, func(ctx context.Context) error { return s.files.Purge(ctx, jetstream.WithPurgeSequence(end)) })
		if err != nil {
			return err
		}
	}
	start := time.Now()
	for _, sequence := range found.chunks[found.droppable:] {
		if err := s.erase(ctx, []uint64{sequence}); err != nil || time.Since(start) > effort {
			return err
		}
	}
	return nil
}

type orphans struct {
	chunks    []uint64 // ascending
	droppable int      // how many of them lead the stream, in blocks that hold nothing else
}

func (s *Store) findOrphans(ctx context.Context, cutoff time.Time) (found orphans, err error) {
	var leading []int // sizes of the orphans before the first living chunk
	living := false
	for sequence := uint64(1); ; {
		message, err := s.next(ctx, s.files, sequence)
		if errors.Is(err, ErrNotFound) {
			break
		}
		if err != nil {
			return orphans{}, err
		}
		if !message.Time.Before(cutoff) {
			living = true
			break
		}
		orphan, err := s.isOrphan(ctx, message.Subject)
		if err != nil {
			return orphans{}, err
		}
		if living = living || !orphan; !living {
			leading = append(leading, len(message.Data)+len(message.Subject))
		}
		if orphan {
			found.chunks = append(found.chunks, message.Sequence)
		}
		sequence = message.Sequence + 1
	}
	found.droppable = len(leading)
	for margin := 0; living && found.droppable > 0 && margin < blockSize; margin += leading[found.droppable] {
		found.droppable--
	}
	return found, nil
}

// isOrphan asks the record itself, since a mistake here would lose a job.
func (s *Store) isOrphan(ctx context.Context, subject string) (bool, error) {
	id, rest, _ := strings.Cut(strings.TrimPrefix(subject, fileSubject), ".")
	bundle, _, _ := strings.Cut(rest, ".")
	if _, uploading := s.uploads.Load(bundle); uploading {
		return false, nil
	}
	job, err := s.Get(ctx, id)
	if errors.Is(err, ErrNotFound) {
		return true, nil
	}
	return err == nil && !job.Status.Active() && bundle != job.Input.Name && bundle != job.Output.Name, err
}
