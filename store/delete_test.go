package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"
)

// onDisk tells whether any file in the folder holds the start of any chunk of data.
func onDisk(t *testing.T, dir string, data []byte) (found bool) {
	check(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		for chunk := range slices.Chunk(data, chunkSize) {
			found = found || bytes.Contains(content, chunk[:min(32, len(chunk))])
		}
		return nil
	}))
	return found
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
	check(t, s.Sweep(t.Context(), past, time.Minute)) // the first also looks for what a crash left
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

// traces names the parts of a job's record that are on disk.
func traces(t *testing.T, dir string, job Job) (found []string) {
	for name, text := range map[string]string{"id": job.ID, "record": job.Lineage, "summary": string(job.Summary), "bundle": job.Input.Name} {
		if onDisk(t, dir, []byte(text)) {
			found = append(found, name)
		}
	}
	return found
}

func TestNoTraceOfARecordRemains(t *testing.T) {
	past := time.Now().Add(-time.Hour)
	for name, remove := range map[string]func(*testing.T, *Store, Job){
		"delete":    func(t *testing.T, s *Store, job Job) { check(t, s.Delete(t.Context(), job.Entry)) },
		"retention": func(t *testing.T, s *Store, _ Job) { check(t, s.Sweep(t.Context(), time.Now(), time.Hour)) },
		"crash": func(t *testing.T, s *Store, job Job) {
			must(s.bury(t.Context(), job.Entry, must(s.chunksOf(t.Context(), job.ID))))
			check(t, s.erase(t.Context(), s.jobs, must(s.next(t.Context(), s.jobs, jobSubject+job.ID, 1)).Sequence))
			s.Close()
			block := filepath.Join(s.embedded.blockFolder(fileStream), "1.blk")
			check(t, os.WriteFile(filepath.Join(filepath.Dir(block), "9.blk.tmp"), must(os.ReadFile(block)), 0o600))
			s = open(t, s.embedded.dir)
			if _, err := s.Get(t.Context(), job.ID); !errors.Is(err, ErrNotFound) {
				t.Errorf("the job is back: %v", err)
			}
			check(t, s.Sweep(t.Context(), past.Add(-time.Hour), time.Hour))
			s.Close()
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			s, later := open(t, dir), time.Now().Add(time.Hour)
			before, job, after := finished(t, s, later, noise(99), noise(99)), finished(t, s, past, noise(99), noise(99)), finished(t, s, later, noise(99), noise(99))
			s.Close() // which lists the subjects in a file
			if found := traces(t, dir, job); len(found) != 4 {
				t.Fatalf("the search finds only %v", found)
			}
			s = open(t, dir)
			remove(t, s, job)
			if found := traces(t, dir, job); found != nil {
				t.Errorf("on disk: %v", found)
			}
			s.Close()
			s = open(t, dir)
			jobs, _, err := s.List(t.Context(), Query{Limit: 5})
			if err != nil || len(jobs) != 2 || !bytes.Equal(jobs[0].Summary, after.Summary) || jobs[1].Revision != before.Revision || jobs[1].Status != Succeeded {
				t.Errorf("the neighbours: %+v, %v", jobs, err)
			}
		})
	}
}

func TestClusterKeepsOnlyATombstoneForAWhile(t *testing.T) {
	s, dir := openOutside(t, 1<<30)
	job := finished(t, s, time.Now(), noise(99), noise(99))
	finished(t, s, time.Now(), noise(99), noise(99))
	check(t, s.Delete(t.Context(), job.Entry))
	if found := traces(t, dir, job); !slices.Equal(found, []string{"id"}) {
		t.Errorf("on disk: %v", found)
	}
	check(t, s.removeTombstone(t.Context(), must(s.latest(t.Context(), job.ID)).Entry))
	if found := traces(t, dir, job); found != nil {
		t.Errorf("on disk after the grace: %v", found)
	}
}

func TestDeleteSparesAnUploadThatWillTakeTheID(t *testing.T) {
	s := open(t, t.TempDir())
	job := finished(t, s, time.Now(), noise(99), noise(99))
	bundle, chunks := pack(Files{"image": noise(99)})
	s.writing.Store(bundle.Name, nil)
	must(s.writeChunks(t.Context(), job.ID, bundle, chunks, forUpload))
	check(t, s.Delete(t.Context(), job.Entry))
	must(s.Read(t.Context(), job.ID, bundle, "image"))
}

func TestRetentionEmptiesABlockWhoseLastChunkWasDeleted(t *testing.T) {
	dir := t.TempDir()
	s, input := open(t, dir), noise(99)
	finished(t, s, time.Now(), input, noise(99))
	check(t, s.Delete(t.Context(), finished(t, s, time.Now(), noise(99), noise(99)).Entry))
	check(t, s.Sweep(t.Context(), time.Now(), time.Minute))
	if onDisk(t, dir, input) {
		t.Error("the upload is on disk")
	}
}

func TestUploadThatACrashCutShortGoesAtTheRestart(t *testing.T) {
	dir := t.TempDir()
	s, input := open(t, dir), noise(99)
	kept := finished(t, s, time.Now(), noise(99), noise(99))
	orphan, chunks := pack(Files{"image": input})
	must(s.writeChunks(t.Context(), uuid.NewString(), orphan, chunks, forUpload))
	s.Close()
	s = open(t, dir)
	check(t, s.Sweep(t.Context(), time.Time{}, time.Minute))
	if onDisk(t, dir, input) {
		t.Error("the upload is on disk")
	}
	must(s.Read(t.Context(), kept.ID, kept.Output, "labels"))
}

func TestSweepThatFallsBehindDropsOnlyDeadRecords(t *testing.T) {
	for _, newerFormat := range []bool{false, true} {
		s, _ := openOutside(t, 1<<30) // which does not sync
		old := Entry{Status: deleted, Finished: time.Now().Add(-time.Hour)}
		addTombstones := func() {
			for range 600 {
				old.ID = uuid.NewString()
				must(s.Update(t.Context(), Job{Entry: old}))
			}
		}
		if newerFormat {
			must(s.js.Publish(t.Context(), jobSubject+uuid.NewString(), []byte(`{"version":2}`)))
		}
		addTombstones()
		living := must(s.Create(t.Context(), newJob(""), nil))
		addTombstones()
		check(t, s.Sweep(t.Context(), time.Time{}, -time.Second))
		if first := must(s.state(t.Context(), s.jobs)).FirstSeq; (first == 1) != newerFormat || first >= living.Revision {
			t.Errorf("with a newer format %v: the first record is %d", newerFormat, first)
		}
	}
}
