package store

import (
	"context"
	"errors"
	"time"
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
	return s.purgeRecord(ctx, entry)
}
