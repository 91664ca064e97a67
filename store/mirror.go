package store

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// The stream announces each record that it stores, with its number. Announcements can be lost, so
// a gap in the numbers, or a quiet second, makes the mirror read from the stream's leader.
//
// A consumer would do the same, but it lives on one node, and NATS goes on placing new consumers
// on a dead node for minutes.
const (
	changeSubject = "segmentd.changed"
	mirrorPoll    = time.Second
)

// startMirror feeds the index with every record, and from then on with every change.
func (s *Store) startMirror(ctx context.Context) error {
	s.preload(ctx)
	changes := make(chan *nats.Msg, 4096)
	if _, err := s.conn.ChanSubscribe(changeSubject+".*", changes); err != nil {
		return err
	}
	if err := s.catchUp(ctx); err != nil {
		return err
	}
	ctx, s.stopMirror = context.WithCancel(context.WithoutCancel(ctx))
	go s.follow(ctx, changes)
	return nil
}

// follow leaves every failure to the next poll.
func (s *Store) follow(ctx context.Context, changes <-chan *nats.Msg) {
	for polls := time.Tick(mirrorPoll); ; {
		select {
		case <-ctx.Done():
			return
		case <-polls:
			if len(changes) == 0 {
				_ = s.catchUp(ctx)
			}
		case change := <-changes:
			revision, _ := strconv.ParseUint(change.Header.Get(jetstream.SequenceHeader), 10, 64)
			s.applyIfNext(revision, change.Data)
			_ = s.readUpTo(ctx, revision)
		}
	}
}

// catchUp returns when the index has every change made before the call, by any process.
func (s *Store) catchUp(ctx context.Context) error {
	state, err := s.state(ctx, s.jobs)
	if err != nil {
		return err
	}
	return s.readUpTo(ctx, state.LastSeq)
}

func (s *Store) readUpTo(ctx context.Context, revision uint64) error {
	for seen := s.index.seen(); seen < revision; seen = s.index.seen() {
		message, err := s.next(ctx, s.jobs, ">", seen+1)
		if errors.Is(err, ErrNotFound) {
			return nil // the rest has been removed
		}
		if err != nil {
			return err
		}
		s.apply(message.Sequence, message.Data)
	}
	return nil
}

func (s *Store) applyIfNext(revision uint64, record []byte) {
	if revision == s.index.seen()+1 {
		s.apply(revision, record)
	}
}

// apply takes a record of which all earlier ones have been applied, or have a later revision.
func (s *Store) apply(revision uint64, record []byte) {
	entry := Entry{Revision: revision}
	if err := json.Unmarshal(record, &entry); err != nil || entry.Version != formatVersion {
		s.log.Warn("leaving alone a record that this version cannot read", "revision", revision)
		entry = Entry{ID: entry.ID, Revision: revision}
	}
	if s.index.put(entry) {
		s.watchers.notify(entry.ID)
		s.watchers.notify(AnyJob)
	}
}

// Peek looks a job up in the index, which may be a moment behind Get.
func (s *Store) Peek(id string) (Entry, bool) { return s.index.lookup(id) }

// Superseded tells whether the index has seen that a running job has changed since that revision.
func (s *Store) Superseded(id string, revision uint64) bool {
	if s.index.seen() < revision {
		return false
	}
	entry, _ := s.index.lookup(id)
	return entry.Revision != revision
}

// IndexesAll tells whether List, Sweep and Peek know of finished jobs; see Config.ActiveOnly.
func (s *Store) IndexesAll() bool { return !s.index.activeOnly }
