package store

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"
)

// Delete removes a job, and overwrites its files and records on disk. It fails with ErrConflict if
// the record has changed. Sweep finishes it if it is cut short, and removes a cluster's tombstone.
func (s *Store) Delete(ctx context.Context, job Entry) error {
	if err := s.ensureRoom(blockSize, forDeletion); err != nil {
		return err
	}
	chunks, err := s.chunksOf(ctx, job.ID)
	if err != nil {
		return err
	}
	tombstone, err := s.bury(ctx, job, chunks)
	if err != nil {
		return err
	}
	return s.eraseBuried(ctx, tombstone, s.grace() > 0)
}

// bury ends a job for every reader, by a tombstone that lists the chunks to erase.
func (s *Store) bury(ctx context.Context, job Entry, chunks []uint64) (Job, error) {
	tombstone := Job{
		Entry:    Entry{ID: job.ID, Status: deleted, Finished: time.Now().UTC(), Revision: job.Revision},
		Replaces: job.Revision, Remains: chunks,
	}
	stored, err := s.write(ctx, tombstone, forDeletion)
	if errors.Is(err, ErrFull) && s.Embedded() {
		// If NATS met the full disk, this attempt restarts it.
		return s.write(ctx, tombstone, forDeletion)
	}
	if !errors.Is(err, ErrFull) {
		return stored, err
	}
	// A full cluster takes no tombstone, and would stay full. Other processes find out when they
	// next read the job.
	if err := s.eraseRecords(ctx, job.ID, job.Revision); err != nil {
		return Job{}, err
	}
	if _, err := s.last(ctx, s.jobs, jobSubject+job.ID); !errors.Is(err, ErrNotFound) {
		return Job{}, cmp.Or(err, ErrConflict)
	}
	s.index.forget(job)
	return tombstone, nil
}

// eraseBuried overwrites what a tombstone covers, and then the tombstone, unless that is kept.
func (s *Store) eraseBuried(ctx context.Context, tombstone Job, keep bool) error {
	if err := s.erase(ctx, s.files, tombstone.Remains...); err != nil {
		return err
	}
	if err := s.eraseRecords(ctx, tombstone.ID, tombstone.Replaces); err != nil || keep {
		return err
	}
	if err := s.readUpTo(ctx, tombstone.Revision); err != nil {
		return err
	}
	return s.erase(ctx, s.jobs, tombstone.Revision)
}

// eraseRecords goes from a job's first revision up to that one, so that a crash revives no earlier state.
func (s *Store) eraseRecords(ctx context.Context, id string, last uint64) error {
	if last == 0 {
		return nil
	}
	// Were it gone, the search below would read every block from there to the tombstone.
	if _, err := s.askLeader(ctx, s.jobs, server.JSApiMsgGetRequest{Seq: last}); err != nil {
		return unlessGone(err)
	}
	for erased := uint64(0); erased < last; {
		record, err := s.next(ctx, s.jobs, jobSubject+id, erased+1)
		if err != nil || record.Sequence > last {
			return unlessGone(err)
		}
		if err := s.erase(ctx, s.jobs, record.Sequence); err != nil {
			return err
		}
		erased = record.Sequence
	}
	return nil
}

func unlessGone(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// chunksOf includes what interrupted attempts left behind, but not what is still being written.
func (s *Store) chunksOf(ctx context.Context, id string) ([]uint64, error) {
	state, err := s.state(ctx, s.files, jetstream.WithSubjectFilter(fileSubject+id+".>"))
	if err != nil {
		return nil, err
	}
	var chunks []uint64
	for subject := range state.Subjects {
		_, bundle := parseChunkSubject(subject)
		if s.isWriting(bundle) {
			continue
		}
		chunk, err := s.askLeader(ctx, s.files, server.JSApiMsgGetRequest{LastFor: subject})
		if err == nil {
			chunks = append(chunks, chunk.Sequence)
		} else if !errors.Is(err, ErrNotFound) {
			return nil, err
		}
	}
	return chunks, nil
}

// erase overwrites messages, for each of which NATS writes a copy of its block.
func (s *Store) erase(ctx context.Context, stream jetstream.Stream, sequences ...uint64) error {
	if s.Embedded() && len(sequences) > 0 {
		defer s.embedded.dropSubjectList(stream.CachedInfo().Config.Name)
	}
	return s.remove(ctx, stream, stream.SecureDeleteMsg, sequences)
}

// purge drops all messages before a sequence number, without overwriting them.
func (s *Store) purge(ctx context.Context, stream jetstream.Stream, before uint64) error {
	return s.retryAction(ctx, func(ctx context.Context) error { return stream.Purge(ctx, jetstream.WithPurgeSequence(before)) })
}

func (s *Store) remove(ctx context.Context, stream jetstream.Stream, how func(context.Context, uint64) error, sequences []uint64) error {
	for _, sequence := range sequences {
		err := s.retryAction(ctx, func(ctx context.Context) error {
			if err := s.ensureRoom(blockSize, forDeletion); err != nil {
				return err
			}
			err := how(ctx, sequence)
			if !errors.Is(err, jetstream.ErrMsgDeleteUnsuccessful) {
				return err
			}
			// The client does not tell "already gone" from a failed write.
			_, lookup := s.askLeader(ctx, stream, server.JSApiMsgGetRequest{Seq: sequence})
			if errors.Is(lookup, ErrNotFound) {
				return nil
			}
			if lookup == nil {
				s.noteFailedWrite()
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
