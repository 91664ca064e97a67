package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/nats-io/nats.go/jetstream"
)

// A records' stream without our limits is from the first version. Its blocks are large, and hold
// revisions that were dropped without overwriting, which no request can reach. So each job's record
// is written again, and then those blocks go. Every step can be repeated, by any process.

// renewalMark is in the stream's metadata until that is done.
const renewalMark = "segmentd.renewing"

// renewal is this process's part in it.
type renewal struct {
	pending bool
	fence   uint64 // a revision beyond the old blocks, once one is written
}

func (s *Store) beginRenewal(ctx context.Context) error {
	found := s.jobs.CachedInfo().Config
	if found.MaxMsgs > 0 || found.MaxMsgSize > 0 {
		s.renewal.pending = found.Metadata[renewalMark] != ""
		return nil
	}
	err := s.reconfigure(ctx, func(config *jetstream.StreamConfig) {
		config.MaxMsgs, config.MaxMsgSize, config.Duplicates = recordCountLimit, recordSizeLimit, duplicateWindow
		config.Metadata[renewalMark] = "true"
	})
	if err != nil {
		s.log.Warn("cannot update a stream's limits", "stream", jobStream, "error", err)
		return nil
	}
	s.renewal.pending = true
	if !s.Embedded() {
		return nil
	}
	// NATS chooses the size of blocks when it starts.
	return s.embedded.restart(s.conn)
}

// renew goes on for that long at most.
func (s *Store) renew(ctx context.Context, effort time.Duration) (err error) {
	if !s.renewal.pending {
		return nil
	}
	if s.renewal.fence == 0 {
		if s.renewal.fence, err = s.fillBlock(ctx); err != nil {
			return err
		}
	}
	// An unfinished job gets its next revision from its worker. In this order each block is read once.
	old := s.index.finished(func(entry Entry) bool { return entry.Revision < s.renewal.fence })
	slices.SortFunc(old, func(a, b Entry) int { return cmp.Compare(a.Revision, b.Revision) })
	start := time.Now()
	for _, entry := range old {
		if time.Since(start) > effort {
			return nil
		}
		job, err := s.Load(ctx, entry)
		if err == nil {
			_, err = s.write(ctx, job, forResult)
		}
		if err != nil && !errors.Is(err, ErrConflict) {
			return err
		}
	}
	return s.endRenewal(ctx)
}

// fillBlock writes tombstones of no job, so that the next record shares no block with an old one.
func (s *Store) fillBlock(ctx context.Context) (last uint64, err error) {
	filler := Job{Entry: Entry{Status: deleted}, Lineage: strings.Repeat(" ", chunkSize)}
	for range blockSize / chunkSize {
		filler.ID = uuid.NewString()
		written, err := s.write(ctx, filler, forResult)
		if err != nil {
			return 0, err
		}
		last = written.Revision
	}
	return last, s.readUpTo(ctx, last)
}

// endRenewal does nothing while an old block is needed.
func (s *Store) endRenewal(ctx context.Context) error {
	if s.index.oldestNeeded(time.Now().Add(-s.grace())) < s.renewal.fence {
		return nil
	}
	if err := s.purge(ctx, s.jobs, s.renewal.fence); err != nil {
		return err
	}
	err := s.reconfigure(ctx, func(config *jetstream.StreamConfig) { delete(config.Metadata, renewalMark) })
	s.renewal.pending = err != nil
	return err
}

func (s *Store) reconfigure(ctx context.Context, change func(*jetstream.StreamConfig)) error {
	ctx, cancel := context.WithTimeout(ctx, s.attemptTimeout())
	defer cancel()
	stream, err := s.js.Stream(ctx, jobStream)
	if err != nil {
		return err
	}
	config := stream.CachedInfo().Config
	if config.Metadata == nil {
		config.Metadata = map[string]string{}
	}
	change(&config)
	_, err = s.js.UpdateStream(ctx, config)
	return err
}
