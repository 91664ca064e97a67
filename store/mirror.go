package store

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const mirrorPoll = 50 * time.Millisecond

// startMirror feeds the index with every record, and from then on with every change.
func (s *Store) startMirror(ctx context.Context) error {
	consumer, err := retry(ctx, s, func(ctx context.Context) (jetstream.Consumer, error) {
		return s.jobs.OrderedConsumer(ctx, jetstream.OrderedConsumerConfig{InactiveThreshold: time.Minute})
	})
	if err != nil {
		return err
	}
	// The consumer lives on one node. Two missed heartbeats move it to another.
	s.mirror, err = consumer.Consume(s.mirrorRecord, jetstream.PullHeartbeat(time.Second))
	if err != nil {
		return err
	}
	return s.catchUp(ctx)
}

func (s *Store) mirrorRecord(message jetstream.Msg) {
	metadata, err := message.Metadata()
	if err != nil {
		return
	}
	entry := Entry{Revision: metadata.Sequence.Stream}
	if err := json.Unmarshal(message.Data(), &entry); err != nil || entry.Version != formatVersion {
		s.log.Warn("leaving alone a record that this version cannot read", "subject", message.Subject())
	} else {
		s.index.put(entry)
	}
	s.index.advance(entry.Revision)
	s.watchers.notify(entry.ID)
	s.watchers.notify(AnyJob)
}

// catchUp returns when the index has every change made before the call, by any process.
func (s *Store) catchUp(ctx context.Context) error {
	state, err := s.state(ctx, s.jobs)
	if err != nil {
		return err
	}
	// A tombstone that was last in the stream, and has been removed, will never arrive.
	for stalls := 0; stalls < int(patience/mirrorPoll); {
		seen := s.index.seen()
		if err = s.index.await(ctx, state.LastSeq, mirrorPoll); err == nil || ctx.Err() != nil {
			return err
		}
		if s.index.seen() > seen {
			continue
		}
		stalls++
		if _, missing := s.next(ctx, s.jobs, seen+1); errors.Is(missing, ErrNotFound) {
			s.index.advance(state.LastSeq)
		}
	}
	return err
}

// next reads the first message of a stream that has at least that sequence number.
func (s *Store) next(ctx context.Context, stream jetstream.Stream, sequence uint64) (*jetstream.RawStreamMsg, error) {
	return retry(ctx, s, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return stream.GetMsg(ctx, sequence, jetstream.WithGetMsgSubject(">"))
	})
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
