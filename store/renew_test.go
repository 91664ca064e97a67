package store

import (
	"bytes"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

func withoutLimits(config *jetstream.StreamConfig) {
	config.MaxMsgs, config.MaxMsgSize, config.MaxMsgsPerSubject = -1, -1, perSubjectLimit
}

// rolledUp ends a job as the first version did. Its earlier revision stays in the block.
func rolledUp(t *testing.T, s *Store) Job {
	job := newJob("")
	job.Worker = "rolled up"
	job = must(s.Create(t.Context(), job, Files{"image": noise(99)}))
	job.Version, job.Status, job.Finished, job.Worker, job.Lineage = formatVersion, Succeeded, time.Now(), "", strings.Repeat("x", 5000)
	message := must(encodeJob(job))
	message.Header.Set(jetstream.MsgRollup, jetstream.MsgRollupSubject)
	must(s.js.PublishMsg(t.Context(), message))
	return job
}

func TestFirstVersionsRecordsAreRenewed(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	check(t, s.reconfigure(t.Context(), withoutLimits))
	check(t, s.embedded.restart(s.conn))
	var jobs []Job
	for range 20 {
		jobs = append(jobs, rolledUp(t, s))
	}
	waiting := must(s.Create(t.Context(), newJob(""), nil))
	s.Close()

	s = open(t, dir)
	check(t, s.Sweep(t.Context(), time.Time{}, time.Hour))
	waiting = must(s.Load(t.Context(), waiting.Entry))
	if !onDisk(t, dir, []byte("rolled up")) {
		t.Fatal("the search finds no old revision")
	}
	if blocks := must(filepath.Glob(filepath.Join(s.embedded.blockFolder(jobStream), "*.blk"))); len(blocks) < 4 {
		t.Errorf("100 kB were renewed into %d blocks", len(blocks)-1)
	}
	s.Close()

	s = open(t, dir)
	check(t, s.Sweep(t.Context(), time.Time{}, time.Hour))
	waiting.Status = Running
	must(s.Update(t.Context(), waiting))
	check(t, s.Sweep(t.Context(), time.Time{}, time.Hour))
	if onDisk(t, dir, []byte("rolled up")) {
		t.Error("an old revision is on disk")
	}
	s.Close()

	if s = open(t, dir); s.renewal.pending || s.index.size() != len(jobs)+1 {
		t.Errorf("pending: %v, with %d jobs", s.renewal.pending, s.index.size())
	}
	for _, job := range jobs {
		if got := must(s.Get(t.Context(), job.ID)); !bytes.Equal(must(encodeJob(got)).Data, must(encodeJob(job)).Data) {
			t.Errorf("job %s has changed", job.ID)
		}
	}
}

func TestClusterRenewsWithoutARestart(t *testing.T) {
	old, dir := openOutside(t, 1<<30)
	check(t, old.js.DeleteStream(t.Context(), jobStream))
	config := old.jobs.CachedInfo().Config
	withoutLimits(&config)
	must(old.js.CreateStream(t.Context(), config))
	job := rolledUp(t, old)
	s := must(Open(t.Context(), Config{Cluster: Cluster{URL: old.conn.ConnectedUrl()}, Log: slog.New(slog.DiscardHandler)}))
	defer s.Close()
	if !onDisk(t, dir, []byte("rolled up")) {
		t.Fatal("the search finds no old revision")
	}
	check(t, s.Sweep(t.Context(), time.Time{}, time.Hour))
	if onDisk(t, dir, []byte("rolled up")) || must(s.Get(t.Context(), job.ID)).Status != Succeeded {
		t.Error("an old revision is on disk, or the job has changed")
	}
}
