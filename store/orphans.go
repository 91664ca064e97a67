package store

import (
	"context"
	"errors"
	"slices"
	"time"
)

// stretch is a run of chunks that belong to no job, with no living chunk between them.
type stretch struct {
	chunks      []uint64
	sizes       []int
	first, last bool // in the stream
}

// inner is the range of chunks whose blocks hold nothing that lives.
func (r stretch) inner() (from, to int) {
	to = len(r.chunks)
	for margin := 0; !r.first && from < to && margin < blockSize; from++ {
		margin += r.sizes[from]
	}
	for margin := 0; !r.last && from < to && margin < blockSize; margin += r.sizes[to] {
		to--
	}
	if r.last && from < to {
		to-- // a purge may empty the last block and leave it on disk, where an overwrite replaces it
	}
	return from, to
}

// sweepFiles avoids most overwriting. Files expire in about the order of their writing, so whole
// blocks can be dropped. Only chunks that may share a block with a living one are overwritten.
func (s *Store) sweepFiles(ctx context.Context, cutoff time.Time, effort time.Duration) error {
	stretches, err := s.findOrphans(ctx, 1, cutoff)
	if err != nil {
		return err
	}
	var margins []uint64
	for _, r := range stretches {
		from, to := r.inner()
		if r.first && to > 0 {
			err = s.purge(ctx, s.files, r.chunks[to-1]+1)
		} else {
			err = s.remove(ctx, s.files, s.files.DeleteMsg, r.chunks[from:to])
		}
		if err != nil {
			return err
		}
		margins = slices.Concat(margins, r.chunks[:from], r.chunks[to:])
	}
	start := time.Now()
	for _, sequence := range margins {
		if err := s.erase(ctx, s.files, sequence); err != nil || time.Since(start) > effort {
			return err
		}
	}
	return nil
}

// sweepLastWrites erases the files that an embedded store's crash left without a record.
func (s *Store) sweepLastWrites(ctx context.Context) error {
	const lastWrites = 256
	state, err := s.state(ctx, s.files)
	if err != nil {
		return err
	}
	stretches, err := s.findOrphans(ctx, max(state.LastSeq, lastWrites)-lastWrites+1, time.Now())
	for _, r := range stretches {
		err = errors.Join(err, s.erase(ctx, s.files, r.chunks...))
	}
	return err
}

// findOrphans reads from a sequence number up to the first chunk that was written after cutoff.
func (s *Store) findOrphans(ctx context.Context, sequence uint64, cutoff time.Time) (found []stretch, err error) {
	for current := (stretch{first: sequence == 1}); ; {
		message, err := s.next(ctx, s.files, ">", sequence)
		if current.last = errors.Is(err, ErrNotFound); current.last || err == nil && !message.Time.Before(cutoff) {
			return append(found, current), nil
		}
		if err != nil {
			return nil, err
		}
		orphan, err := s.isOrphan(ctx, message.Subject)
		if err != nil {
			return nil, err
		}
		if orphan {
			current.chunks = append(current.chunks, message.Sequence)
			current.sizes = append(current.sizes, len(message.Subject)+len(message.Data))
		} else {
			found, current = append(found, current), stretch{}
		}
		sequence = message.Sequence + 1
	}
}

// isOrphan asks the record itself, since a mistake here would lose a job.
func (s *Store) isOrphan(ctx context.Context, subject string) (bool, error) {
	id, bundle := parseChunkSubject(subject)
	if s.isWriting(bundle) {
		return false, nil
	}
	job, err := s.Get(ctx, id)
	if errors.Is(err, ErrNotFound) {
		return true, nil
	}
	return err == nil && !job.Status.Active() && !job.has(bundle), err
}
