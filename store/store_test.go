package store

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"
	"log/slog"
	"os"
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

func newJob(owner string) Job {
	return Job{Entry: Entry{ID: uuid.NewString(), Owner: owner, Status: Queued, Created: time.Now()}}
}

func noise(size int) []byte {
	data := make([]byte, size)
	must(rand.Read(data))
	return data
}

func finished(t *testing.T, s *Store, at time.Time, input, output []byte) Job {
	job := must(s.Create(t.Context(), newJob(""), Files{"image": input}))
	job.Status, job.Finished = Succeeded, at
	return must(s.Complete(t.Context(), job, Files{"labels": output}))
}

// onDisk tells whether any file in the folder holds the start of any chunk of data.
func onDisk(t *testing.T, dir string, data []byte) (found bool) {
	check(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		for chunk := range slices.Chunk(data, chunkSize) {
			found = found || bytes.Contains(content, chunk[:32])
		}
		return nil
	}))
	return found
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

func TestDeleteOverwritesAndFreesTheID(t *testing.T) {
	dir := t.TempDir()
	s, input, output, kept := open(t, dir), noise(chunkSize+500), noise(500), noise(500)
	job := finished(t, s, time.Now(), input, output)
	neighbour := finished(t, s, time.Now(), kept, kept)
	if !onDisk(t, dir, input) {
		t.Fatal("the search cannot find a stored file")
	}
	check(t, s.Delete(t.Context(), job.Entry))
	if onDisk(t, dir, input) || onDisk(t, dir, output) {
		t.Error("deleted bytes are on disk")
	}
	if _, err := s.Get(t.Context(), job.ID); !errors.Is(err, ErrNotFound) {
		t.Errorf("Get: %v", err)
	}
	again := newJob("")
	again.ID = job.ID
	again = must(s.Create(t.Context(), again, Files{"image": kept}))
	check(t, s.Sweep(t.Context(), time.Now().Add(-time.Hour), time.Minute))
	for _, job := range []Job{neighbour, again} {
		if !bytes.Equal(must(s.Read(t.Context(), job.ID, must(s.Get(t.Context(), job.ID)).Input, "image"))["image"], kept) {
			t.Error("a living job lost its file")
		}
	}
}

func TestSweepTakesExpiredJobsAndOrphansOnly(t *testing.T) {
	dir := t.TempDir()
	s, past := open(t, dir), time.Now().Add(-time.Hour)
	gone := [][]byte{noise(2 * blockSize), noise(300), noise(3 * blockSize), noise(300), noise(300)}
	finished(t, s, past, gone[0], gone[1])
	waiting := must(s.Create(t.Context(), newJob(""), Files{"image": noise(300)}))
	finished(t, s, past, gone[2], gone[3])
	orphan, chunks := pack(Files{"image": gone[4]})
	must(s.writeChunks(t.Context(), uuid.NewString(), orphan, chunks, forUpload))
	recent := finished(t, s, time.Now().Add(time.Hour), noise(300), noise(300))

	check(t, s.Sweep(t.Context(), time.Now(), time.Minute))
	for i, data := range gone {
		if onDisk(t, dir, data) {
			t.Errorf("file %d is on disk", i)
		}
	}
	must(s.Read(t.Context(), waiting.ID, waiting.Input, "image"))
	must(s.Read(t.Context(), recent.ID, recent.Output, "labels"))

	check(t, s.Delete(t.Context(), waiting.Entry))
	check(t, s.Sweep(t.Context(), time.Now().Add(2*time.Hour), time.Minute))
	s.Close()
	if usage := must(open(t, dir).Usage(t.Context())); usage.Jobs != 0 || usage.JobBytes+usage.FileBytes != 0 {
		t.Errorf("left: %+v", usage)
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
		must(s.Update(t.Context(), newJob("")))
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
	if waiting := s.Waiting(nil)[""]; waiting != 4 {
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

func TestFullDiskRefusesUploadsFirst(t *testing.T) {
	s := open(t, t.TempDir())
	job := must(s.Create(t.Context(), newJob(""), Files{"image": noise(10)}))
	s.embedded.reserve = 2 * must(s.embedded.free())
	if _, err := s.Create(t.Context(), newJob(""), Files{"image": noise(10)}); !errors.Is(err, ErrFull) {
		t.Fatalf("Create: %v", err)
	}
	job.Status = Succeeded
	job = must(s.Complete(t.Context(), job, Files{"labels": noise(10)}))
	check(t, s.Delete(t.Context(), job.Entry))
}

func TestFullClusterCanBeEmptied(t *testing.T) {
	node := must(server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, JetStream: true, StoreDir: t.TempDir(), JetStreamMaxStore: 20_000,
	}))
	node.Start()
	defer node.Shutdown()
	s := must(Open(t.Context(), Config{Cluster: Cluster{URL: node.ClientURL()}, Log: slog.New(slog.DiscardHandler)}))
	defer s.Close()
	job := finished(t, s, time.Now(), noise(10_000), noise(10))
	var err error
	for err == nil {
		_, err = s.Create(t.Context(), newJob(""), nil)
	}
	if !errors.Is(err, ErrFull) {
		t.Fatal(err)
	}
	must(s.Read(t.Context(), job.ID, job.Output, "labels"))
	check(t, s.Delete(t.Context(), job.Entry))
	must(s.Create(t.Context(), newJob(""), Files{"image": noise(1000)}))
}

func TestStoreRestartsAfterAFailedWrite(t *testing.T) {
	s := open(t, t.TempDir())
	must(s.Create(t.Context(), newJob(""), Files{"image": noise(10)}))
	s.embedded.broken.Store(true)
	before := s.embedded.server.Load()
	must(s.Create(t.Context(), newJob(""), Files{"image": noise(10)}))
	jobs, _, err := s.List(t.Context(), Query{Limit: 5})
	if err != nil || len(jobs) != 2 || s.embedded.server.Load() == before {
		t.Fatalf("%d jobs, %v", len(jobs), err)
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
