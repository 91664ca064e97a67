package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"log/slog"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(t.Context(), Config{Dir: dir, Log: slog.New(slog.DiscardHandler)})
	check(t, err)
	t.Cleanup(s.Close)
	return s
}

// openOutside uses a NATS server as a cluster's process would.
func openOutside(t *testing.T, maxBytes int64) (_ *Store, dir string) {
	dir = t.TempDir()
	node := must(server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, JetStream: true, StoreDir: dir, JetStreamMaxStore: maxBytes,
	}))
	node.Start()
	t.Cleanup(node.Shutdown)
	s := must(Open(t.Context(), Config{Cluster: Cluster{URL: node.ClientURL()}, Log: slog.New(slog.DiscardHandler)}))
	t.Cleanup(s.Close)
	return s, dir
}

func newJob(owner string) Job {
	return Job{Entry: Entry{ID: uuid.NewString(), Owner: owner, Status: Queued, Created: time.Now()}}
}

func noise(size int) []byte {
	data := make([]byte, size)
	must(rand.Read(data))
	return data
}

func finished(t *testing.T, s *Store, at time.Time, input, output []byte) Job {
	job := newJob("")
	job.Lineage = rand.Text()
	job = must(s.Create(t.Context(), job, Files{"image": input}))
	job.Status = Running
	job = must(s.Update(t.Context(), job))
	job.Status, job.Finished, job.Summary = Succeeded, at, []byte(`"é`+rand.Text()+`"`)
	return must(s.Complete(t.Context(), job, Files{"labels": output}))
}

func TestFilesOfEverySizeSurviveARestart(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	files := Files{"empty": {}, "a": noise(10), "b": noise(packSize - 10), "c": noise(packSize), "d": noise(chunkSize), "e": noise(3*chunkSize + 1)}
	id := must(s.Create(t.Context(), newJob("ann"), files)).ID
	s.Close()

	s = open(t, dir)
	if active := s.Heads(func(Entry) bool { return true }); len(active) != 1 || active[0].ID != id {
		t.Fatalf("queue after restart: %v", active)
	}
	read := must(s.Read(t.Context(), id, must(s.Get(t.Context(), id)).Input, "e", "d", "c", "b", "a", "empty", "absent"))
	if len(read) != len(files) {
		t.Fatalf("read %d files", len(read))
	}
	for name, data := range files {
		if !bytes.Equal(read[name], data) {
			t.Errorf("%s differs", name)
		}
	}
}

func TestOneOfManyWritersWins(t *testing.T) {
	s, job := open(t, t.TempDir()), newJob("")
	var created, claimed atomic.Int32
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			stored, err := s.Create(t.Context(), job, Files{"image": noise(100)})
			if err == nil {
				created.Add(1)
			}
			if stored.Status == Queued {
				stored.Status = Running
				if _, err := s.Update(t.Context(), stored); err == nil {
					claimed.Add(1)
				}
			}
		})
	}
	writers.Wait()
	if chunks := must(s.chunksOf(t.Context(), job.ID)); created.Load() != 1 || claimed.Load() != 1 || len(chunks) != 1 {
		t.Fatalf("%d created, %d claimed, %d uploads kept", created.Load(), claimed.Load(), len(chunks))
	}
}

func TestListPagesByOwnerAndStatus(t *testing.T) {
	s := open(t, t.TempDir())
	want := map[Status][]string{}
	for i := range 21 {
		job := newJob([]string{"ann", "bob"}[i%2])
		job.Status = Statuses[i%3]
		must(s.Create(t.Context(), job, nil))
		if job.Owner == "ann" {
			want[""], want[job.Status] = slices.Insert(want[""], 0, job.ID), slices.Insert(want[job.Status], 0, job.ID)
		}
	}
	for status, ids := range want {
		var got []string
		for query := (Query{Owner: "ann", Status: status, Limit: 2}); got == nil || query.After.ID != ""; {
			jobs, next, err := s.List(t.Context(), query)
			check(t, err)
			for _, job := range jobs {
				got = append(got, job.ID)
			}
			query.After = next
		}
		if !slices.Equal(got, ids) {
			t.Errorf("status %q: got %v, want %v", status, got, ids)
		}
	}
}

func TestMirrorFillsGaps(t *testing.T) {
	s := open(t, t.TempDir())
	// As if this process had been cut off while another made the first three.
	s.stopMirror()
	for range 3 {
		job := newJob("")
		job.Version = formatVersion
		must(s.js.PublishMsg(t.Context(), must(encodeJob(job))))
	}
	changes := make(chan *nats.Msg, 1)
	must(s.conn.ChanSubscribe(changeSubject+".*", changes))
	last := must(s.Update(t.Context(), newJob("")))
	changed, stop := s.Watch(last.ID)
	defer stop()
	changes <- <-changes // the stream does announce
	go s.follow(t.Context(), changes)
	if s.index.seen() < last.Revision {
		<-changed
	}
	if waiting := s.Waiting(nil)[Lane{}]; waiting != 4 {
		t.Errorf("%d jobs", waiting)
	}
}

func TestPulsesHoldAJob(t *testing.T) {
	s, job := open(t, t.TempDir()), newJob("")
	job.Status = Running
	job = must(s.Create(t.Context(), job, nil))
	changed, stop := s.Watch(job.ID)
	defer stop()
	s.Abandoned(2)
	s.Abandoned(2)
	s.Send(Pulse{Job: job.ID, Revision: job.Revision, Progress: Progress{Stage: "graph"}})
	for s.Progress(job.Entry).Stage != "graph" {
		<-changed
	}
	if len(s.Abandoned(2))+len(s.Abandoned(2)) != 0 || len(s.Abandoned(2)) != 1 {
		t.Error("the job should be abandoned at the third call after its pulse")
	}
}

func TestFolderIsPrivateAndHasOneUser(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	finished(t, open(t, dir), time.Now(), noise(10), noise(10))
	if _, err := Open(t.Context(), Config{Dir: dir}); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("second Open: %v", err)
	}
	check(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return nil
	}))
}

func TestIDsAreNotSubjects(t *testing.T) {
	s := open(t, t.TempDir())
	id := must(s.Create(t.Context(), newJob(""), nil)).ID
	for _, id := range []string{"*", ">", "", "a.b", "{" + id + "}", " " + id + " ", "." + id + "."} {
		if _, err := s.Get(t.Context(), id); !errors.Is(err, ErrNotFound) {
			t.Errorf("Get(%q): %v", id, err)
		}
	}
}

func TestNewerRecordIsRefusedAndKept(t *testing.T) {
	s, id := open(t, t.TempDir()), uuid.NewString()
	must(s.js.Publish(t.Context(), fileSubject+id+".bundle.0", noise(10)))
	must(s.js.Publish(t.Context(), jobSubject+id, []byte(`{"version":2,"id":"`+id+`","status":"succeeded"}`)))
	if _, err := s.Get(t.Context(), id); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("Get: %v", err)
	}
	_ = s.Sweep(t.Context(), time.Now(), time.Minute)
	if len(must(s.chunksOf(t.Context(), id))) != 1 {
		t.Error("its file was swept")
	}
}

func TestRecordsAreInSmallBlocks(t *testing.T) {
	s := open(t, t.TempDir())
	for range 20 {
		job := newJob("")
		job.Lineage = strings.Repeat("x", 5000)
		must(s.Create(t.Context(), job, nil))
	}
	if blocks := must(filepath.Glob(filepath.Join(s.embedded.blockFolder(jobStream), "*.blk"))); len(blocks) < 3 {
		t.Errorf("100 kB are in %d blocks", len(blocks))
	}
}

func TestLostFileIsToldFromADeletedJobAndAnOutage(t *testing.T) {
	s, _ := openOutside(t, 1<<30)
	job := finished(t, s, time.Now(), noise(99), noise(99))
	read := func(ctx context.Context, want error) {
		t.Helper()
		if _, err := s.Read(ctx, job.ID, job.Input, "image"); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	check(t, s.files.Purge(t.Context()))
	read(t.Context(), ErrLost)
	check(t, s.Delete(t.Context(), job.Entry))
	read(t.Context(), ErrNotFound)
	s.conn.Close()
	brief, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	read(brief, ErrUnavailable)
}
