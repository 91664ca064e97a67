package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/nats-io/nats.go/jetstream"
)

// patience covers the election of a new stream leader, which takes 4 to 9 s.
const patience = 20 * time.Second

// Error codes of nats-server that the client has no names for.
const (
	codeAccountFull jetstream.ErrorCode = 10002
	codeServerFull  jetstream.ErrorCode = 10023
	codeStoreFailed jetstream.ErrorCode = 10077
)

// attemptTimeout is short on a cluster, where a request to a dead leader is never answered.
func (s *Store) attemptTimeout() time.Duration {
	if s.Embedded() {
		return patience
	}
	return 2 * time.Second
}

// retry repeats a request that must be safe to repeat, and gives its failure one of our names.
func retry[T any](ctx context.Context, s *Store, request func(context.Context) (T, error)) (T, error) {
	result, err := backoff.Retry(ctx, func() (T, error) {
		attempt, cancel := context.WithTimeout(ctx, s.attemptTimeout())
		defer cancel()
		result, err := request(attempt)
		return result, s.classify(err)
	}, backoff.WithMaxElapsedTime(patience), backoff.WithBackOff(&backoff.ExponentialBackOff{
		InitialInterval: 2 * time.Millisecond, Multiplier: 2, RandomizationFactor: 0.5, MaxInterval: 500 * time.Millisecond,
	}))
	if err == nil || errors.Is(err, ErrNotFound) || errors.Is(err, ErrConflict) || errors.Is(err, ErrFull) {
		return result, err
	}
	return result, fmt.Errorf("%w: %w", ErrUnavailable, err)
}

// retryAction is retry for a request with no result.
func (s *Store) retryAction(ctx context.Context, request func(context.Context) error) error {
	_, err := retry(ctx, s, func(ctx context.Context) (struct{}, error) { return struct{}{}, request(ctx) })
	return err
}

func (s *Store) classify(err error) error {
	if errors.Is(err, ErrFull) {
		return backoff.Permanent(err)
	}
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	if !ok {
		return err
	}
	switch refusal.ErrorCode {
	case jetstream.JSErrCodeMessageNotFound:
		return backoff.Permanent(ErrNotFound)
	case jetstream.JSErrCodeStreamWrongLastSequence:
		return backoff.Permanent(ErrConflict)
	case codeAccountFull, codeServerFull, codeStoreFailed:
		s.noteFailedWrite()
		return backoff.Permanent(fmt.Errorf("%w: %s", ErrFull, refusal.Description))
	default:
		return err
	}
}
