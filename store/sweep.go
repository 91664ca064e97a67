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
// to no job. Overwriting records takes at most half of the period between sweeps, renewing them
// a third, and overwriting files, which holds up uploads, a twentieth; the next sweep does the rest.
// Several processes may sweep at once, but each only once at a time.
func (s *Store) Sweep(ctx context.Context, cutoff time.Time, period time.Duration) error {
	var leftovers error
	if s.Embedded() {
		defer s.embedded.disk.holdSpare()
		s.firstSweep.Do(func() { leftovers = s.sweepLastWrites(ctx) })
	}
	if err := s.catchUp(ctx); err != nil {
		return err
	}
	for _, entry := range s.index.finished(func(entry Entry) bool { return entry.Finished.Before(cutoff) }) {
		_, err := s.bury(ctx, entry, nil)
		if errors.Is(err, ErrConflict) {
			_, err = s.current(ctx, entry)
		}
		if err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
	}
	if settled := time.Now().Add(-s.grace()); settled.Before(cutoff) {
		cutoff = settled
	}
	// None waits for another to succeed: on a full disk, dropping whole blocks makes the room to overwrite.
	return errors.Join(leftovers, s.sweepFiles(ctx, cutoff, period/20), s.sweepTombstones(ctx, period/2), s.renew(ctx, period/3))
}

func (s *Store) sweepTombstones(ctx context.Context, effort time.Duration) error {
	if err := s.catchUp(ctx); err != nil {
		return err
	}
	for start := time.Now(); ; {
		entry, ok := s.index.oldestTombstone()
		if !ok || time.Since(entry.Finished) < s.grace() {
			return nil
		}
		if time.Since(start) > effort {
			return s.dropOldRecords(ctx)
		}
		if err := s.removeTombstone(ctx, entry); err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
		s.index.dropTombstones(entry.Revision + 1)
	}
}

// dropOldRecords keeps up where overwriting cannot, by dropping the blocks before all that is needed.
// A margin is left to be overwritten, so that the block in which the purge ends is emptied too.
func (s *Store) dropOldRecords(ctx context.Context) error {
	const margin = 512 // more records than a block holds
	needed := s.index.oldestNeeded(time.Now().Add(-s.grace()))
	if needed <= margin {
		return nil
	}
	err := s.purge(ctx, s.jobs, needed-margin)
	if err == nil {
		s.index.dropTombstones(needed - margin)
	}
	return err
}

func (s *Store) removeTombstone(ctx context.Context, entry Entry) error {
	tombstone, err := s.latest(ctx, entry.ID)
	if err != nil {
		return err
	}
	if tombstone.Revision != entry.Revision {
		tombstone = Job{Entry: entry} // a new job has taken the id, and has erased the old one
	}
	return s.eraseBuried(ctx, tombstone, false)
}
