package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	jobStream   = "SEGMENTD_JOBS"
	jobSubject  = "segmentd.job."
	fileStream  = "SEGMENTD_FILES"
	fileSubject = "segmentd.file."
)

// NATS keeps messages in files, called blocks, and reads or overwrites a message only with its whole
// block. Their size is no setting: autoTuneFileStorageBlockSize derives it from the stream's limits.
// So these limits, which are never reached, choose it. Only speed depends on them.
const (
	// Any limit per subject gives blocks of 4 MiB, not 8. That suits chunks.
	perSubjectLimit = 1 << 20
	blockSize       = 4 << 20
	// Records want the least, 32 kB, which NATS takes if count × (size + 290) is small in its 64-bit
	// arithmetic. This product is 2⁶⁴. TestRecordsAreInSmallBlocks notices if that stops working.
	recordCountLimit = 1 << 44
	recordSizeLimit  = 1<<20 - 290
)

// duplicateWindow is the least that NATS allows. We send no message ids, and at its start it reads
// all messages of that last period.
const duplicateWindow = 100 * time.Millisecond

func (s *Store) openStreams(ctx context.Context, replicas int) (err error) {
	if !s.conn.IsConnected() {
		return nats.ErrDisconnected
	}
	if replicas == 0 && s.conn.ConnectedClusterName() != "" {
		replicas = 3
	}
	// Format 1 allows roll-ups, but we make none: they drop a record's earlier revisions without overwriting.
	// DiscardNew makes any limit that an operator adds refuse new jobs, not drop old ones.
	s.jobs, err = s.openStream(ctx, jetstream.StreamConfig{
		Name: jobStream, Subjects: []string{jobSubject + "*"}, AllowRollup: true,
		RePublish: &jetstream.RePublish{Source: jobSubject + "*", Destination: changeSubject + ".{{wildcard(1)}}"},
		Replicas:  replicas, MaxMsgs: recordCountLimit, MaxMsgSize: recordSizeLimit, Discard: jetstream.DiscardNew, Duplicates: duplicateWindow,
	})
	if err != nil {
		return err
	}
	// Chunks never change, so any replica may serve them. Records come from the leader.
	s.files, err = s.openStream(ctx, jetstream.StreamConfig{
		Name: fileStream, Subjects: []string{fileSubject + ">"}, AllowDirect: true,
		Replicas: replicas, MaxMsgsPerSubject: perSubjectLimit, Discard: jetstream.DiscardNew, Duplicates: duplicateWindow,
	})
	if err != nil {
		return err
	}
	return s.beginRenewal(ctx)
}

// openStream leaves an existing stream with whatever limits an operator gave it.
func (s *Store) openStream(ctx context.Context, config jetstream.StreamConfig) (jetstream.Stream, error) {
	ctx, cancel := context.WithTimeout(ctx, s.attemptTimeout())
	defer cancel()
	stream, err := s.js.Stream(ctx, config.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = s.js.CreateStream(ctx, config)
	}
	if err != nil {
		return nil, fmt.Errorf("opening the stream %s: %w", config.Name, err)
	}
	return stream, nil
}

func (s *Store) state(ctx context.Context, stream jetstream.Stream, options ...jetstream.StreamInfoOpt) (jetstream.StreamState, error) {
	return retry(ctx, s, func(ctx context.Context) (jetstream.StreamState, error) {
		info, err := stream.Info(ctx, options...)
		if err != nil {
			return jetstream.StreamState{}, err
		}
		return info.State, nil
	})
}

func (s *Store) last(ctx context.Context, stream jetstream.Stream, subject string) (*jetstream.RawStreamMsg, error) {
	return retry(ctx, s, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return stream.GetLastMsgForSubject(ctx, subject)
	})
}

// next reads the first message on the subjects that has at least that sequence number.
func (s *Store) next(ctx context.Context, stream jetstream.Stream, subjects string, sequence uint64) (*jetstream.RawStreamMsg, error) {
	return retry(ctx, s, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return stream.GetMsg(ctx, sequence, jetstream.WithGetMsgSubject(subjects))
	})
}

// askLeader reads a message so that ErrNotFound is final. The client would ask any replica of the
// files, which may be behind; only a leader answers this request.
func (s *Store) askLeader(ctx context.Context, stream jetstream.Stream, which server.JSApiMsgGetRequest) (*server.StoredMsg, error) {
	request, err := json.Marshal(which)
	if err != nil {
		return nil, err
	}
	return retry(ctx, s, func(ctx context.Context) (*server.StoredMsg, error) {
		reply, err := s.conn.RequestWithContext(ctx, fmt.Sprintf(server.JSApiMsgGetT, stream.CachedInfo().Config.Name), request)
		if err != nil {
			return nil, err
		}
		var answer struct {
			Message *server.StoredMsg
			Error   *jetstream.APIError
		}
		if err := json.Unmarshal(reply.Data, &answer); err != nil || answer.Error == nil {
			return answer.Message, err
		}
		return nil, answer.Error
	})
}
