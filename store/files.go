package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	chunkSize = 512 << 10 // half of what NATS allows in a message by default
	packSize  = 128 << 10 // small files share a chunk of up to this size, and so one synced write
)

// Files are contents by name.
type Files map[string][]byte

// Bundle locates files that were written together. Its name is new for every write, so two
// workers that both think they hold a job cannot mix their results.
type Bundle struct {
	Name  string            `json:"name"`
	Files map[string]Extent `json:"files"`
}

// Extent is a file that starts at an offset in a chunk, and goes on in the chunks after it.
type Extent struct {
	Chunk  int `json:"chunk,omitempty"`
	Offset int `json:"offset,omitempty"`
	Size   int `json:"size"`
}

// Size is the number of bytes in all its files.
func (b Bundle) Size() (size int64) {
	for _, extent := range b.Files {
		size += int64(extent.Size)
	}
	return size
}

func (b Bundle) subject(id string, chunk int) string {
	return fileSubject + id + "." + b.Name + "." + strconv.Itoa(chunk)
}

func parseChunkSubject(subject string) (id, bundle string) {
	id, rest, _ := strings.Cut(strings.TrimPrefix(subject, fileSubject), ".")
	bundle, _, _ = strings.Cut(rest, ".")
	return id, bundle
}

// isWriting tells whether this process has yet to attach the bundle to a record.
func (s *Store) isWriting(bundle string) bool {
	_, writing := s.writing.Load(bundle)
	return writing
}

// pack copies only the small files.
func pack(files Files) (Bundle, [][]byte) {
	bundle := Bundle{Name: rand.Text()[:16], Files: map[string]Extent{}}
	var shared []byte
	var chunks [][]byte
	bySize := func(a, b string) int { return cmp.Compare(len(files[a]), len(files[b])) }
	for _, name := range slices.SortedFunc(maps.Keys(files), bySize) {
		data := files[name]
		if len(shared)+len(data) <= packSize {
			bundle.Files[name] = Extent{Offset: len(shared), Size: len(data)}
			shared = append(shared, data...)
			chunks = [][]byte{shared}
		} else {
			bundle.Files[name] = Extent{Chunk: len(chunks), Size: len(data)}
			chunks = slices.AppendSeq(chunks, slices.Chunk(data, chunkSize))
		}
	}
	return bundle, chunks
}

// writeChunks returns the sequence numbers of what it wrote, also when it fails.
func (s *Store) writeChunks(ctx context.Context, id string, bundle Bundle, chunks [][]byte, share int64) ([]uint64, error) {
	var written []uint64
	remaining := int(bundle.Size())
	for i, chunk := range chunks {
		if err := s.ensureRoom(remaining, share); err != nil {
			return written, err
		}
		ack, err := retry(ctx, s, func(ctx context.Context) (*jetstream.PubAck, error) {
			return s.js.Publish(ctx, bundle.subject(id, i), chunk)
		})
		if err != nil {
			return written, err
		}
		written = append(written, ack.Sequence)
		remaining -= len(chunk)
	}
	return written, nil
}

// Read returns the named files of one of a job's bundles, leaving out those that it lacks.
func (s *Store) Read(ctx context.Context, id string, bundle Bundle, names ...string) (Files, error) {
	files := Files{}
	var shared []byte
	for _, name := range names {
		extent, ok := bundle.Files[name]
		if !ok {
			continue
		}
		data := make([]byte, 0, extent.Size)
		for i, offset := extent.Chunk, extent.Offset; len(data) < extent.Size; i, offset = i+1, 0 {
			chunk := shared
			if i > 0 || shared == nil {
				var err error
				if chunk, err = s.readChunk(ctx, id, bundle, i); err != nil {
					return nil, err
				}
			}
			if i == 0 {
				shared = chunk
			}
			data = append(data, chunk[offset:min(len(chunk), offset+extent.Size-len(data))]...)
		}
		files[name] = data
	}
	return files, nil
}

// readChunk fails with ErrNotFound if the job has gone, and with ErrLost if only the chunk has.
func (s *Store) readChunk(ctx context.Context, id string, bundle Bundle, chunk int) ([]byte, error) {
	subject := bundle.subject(id, chunk)
	message, err := s.last(ctx, s.files, subject)
	if err == nil {
		return message.Data, nil
	}
	if !errors.Is(err, ErrNotFound) {
		return nil, err
	}
	stored, err := s.askLeader(ctx, s.files, server.JSApiMsgGetRequest{LastFor: subject})
	if err == nil {
		return stored.Data, nil
	}
	if !errors.Is(err, ErrNotFound) {
		return nil, err
	}
	job, err := s.Get(ctx, id)
	if err == nil && job.has(bundle.Name) {
		return nil, fmt.Errorf("%w: %s", ErrLost, subject)
	}
	return nil, cmp.Or(err, ErrNotFound)
}
