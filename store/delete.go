package store

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// blockSize is that of the files in which NATS keeps our messages. A deleted message stays in its
// block until the block's last message goes, unless it is overwritten, which rewrites the block.
const blockSize = 4 << 20

// Delete removes a job, and overwrites its files on disk. It fails with ErrConflict if the
// record has changed. If it is cut short after the record is gone, Sweep finishes it.
func (s *Store) Delete(ctx context.Context, job Entry) error {
	chunks, err := s.chunksOf(ctx, job.ID)
	if err != nil {
		return err
	}
	if err := s.bury(ctx, job, chunks); err != nil {
		return err
	}
	return s.erase(ctx, chunks)
}

func (s *Store) bury(ctx context.Context, job Entry, chunks []uint64) error {
	tombstone := Entry{ID: job.ID, Status: deleted, Finished: time.Now().UTC(), Revision: job.Revision}
	_, err := s.Update(ctx, Job{Entry: tombstone, Remains: chunks})
	if errors.Is(err, ErrFull) && !s.Embedded() && !job.Status.Active() {
		// A full cluster takes no tombstone, and would stay full. Other processes find out when
		// they next read the job.
		if err = s.purgeRecord(ctx, job); err == nil {
			s.index.forget(job)
		}
	}
	return err
}

// purgeRecord removes that revision of a record, and any before it.
func (s *Store) purgeRecord(ctx context.Context, job Entry) error {
	return s.retryAction(ctx, func(ctx context.Context) error {
		return s.jobs.Purge(ctx, jetstream.WithPurgeSubject(jobSubject+job.ID), jetstream.WithPurgeSequence(job.Revision+1))
	})
}

// chunksOf includes what interrupted attempts left behind.
func (s *Store) chunksOf(ctx context.Context, id string) ([]uint64, error) {
	state, err := s.state(ctx, s.files, jetstream.WithSubjectFilter(fileSubject+id+".>"))
	if err != nil {
		return nil, err
	}
	var chunks []uint64
	for subject := range state.Subjects {
		message, err := retry(ctx, s, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
			return s.files.GetLastMsgForSubject(ctx, subject)
		})
		if err == nil {
			chunks = append(chunks, message.Sequence)
		} else if !errors.Is(err, ErrNotFound) {
			return nil, err
		}
	}
	return chunks, nil
}

// erase overwrites chunks. That copies their block first, so on a full disk it only deletes them.
func (s *Store) erase(ctx context.Context, chunks []uint64) error {
	if s.ensureRoom(blockSize, forRecord) != nil {
		return s.removeChunks(ctx, chunks, s.files.DeleteMsg)
	}
	return s.removeChunks(ctx, chunks, s.files.SecureDeleteMsg)
}

func (s *Store) removeChunks(ctx context.Context, chunks []uint64, remove func(context.Context, uint64) error) error {
	for _, sequence := range chunks {
		err := s.retryAction(ctx, func(ctx context.Context) error {
			err := remove(ctx, sequence)
			if errors.Is(err, jetstream.ErrMsgDeleteUnsuccessful) {
				// The client does not tell "already gone" from other failures.
				if _, missing := s.files.GetMsg(ctx, sequence); errors.Is(missing, jetstream.ErrMsgNotFound) {
					return nil
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
