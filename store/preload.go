package store

import (
	"context"

	"github.com/nats-io/nats.go/jetstream"
)

// preload is a fast start for catchUp, which does whatever it leaves. It reads every revision,
// because NATS then frees each block at once, but parses only a job's last one in each batch.
func (s *Store) preload(ctx context.Context) {
	batches := make(chan []revision, 1)
	go func() {
		defer close(batches)
		s.fetchAll(ctx, batches)
	}()
	for batch := range batches {
		last := map[string]uint64{}
		for _, r := range batch {
			last[r.Subject()] = r.number
		}
		for _, r := range batch {
			if last[r.Subject()] == r.number {
				s.apply(r.number, r.Data())
			}
		}
	}
}

type revision struct {
	jetstream.Msg
	number uint64
}

// fetchAll stops at the first failure or gap.
func (s *Store) fetchAll(ctx context.Context, batches chan<- []revision) {
	const batchSize = 2000
	creating, cancel := context.WithTimeout(ctx, s.attemptTimeout())
	defer cancel()
	consumer, err := s.jobs.CreateConsumer(creating, jetstream.ConsumerConfig{AckPolicy: jetstream.AckNonePolicy, Replicas: 1, MemoryStorage: true})
	if err != nil {
		return
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.attemptTimeout())
		defer cancel()
		_ = s.jobs.DeleteConsumer(ctx, consumer.CachedInfo().Name) // or else it expires
	}()
	for delivered := uint64(0); delivered < consumer.CachedInfo().NumPending && ctx.Err() == nil; {
		fetched, err := consumer.FetchNoWait(batchSize)
		if err != nil {
			return
		}
		var batch []revision
		for message := range fetched.Messages() {
			metadata, err := message.Metadata()
			if delivered++; err != nil || metadata.Sequence.Consumer != delivered {
				return
			}
			batch = append(batch, revision{message, metadata.Sequence.Stream})
		}
		if batch == nil {
			return
		}
		batches <- batch
	}
}
