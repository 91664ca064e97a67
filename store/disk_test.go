package store

import (
	"errors"
	"testing"
	"time"
)

func TestFullDiskRefusesUploadsFirst(t *testing.T) {
	s := open(t, t.TempDir())
	job := must(s.Create(t.Context(), newJob(""), Files{"image": noise(10)}))
	s.embedded.disk.reserve = 2 * must(s.embedded.disk.measure())
	if _, err := s.Create(t.Context(), newJob(""), Files{"image": noise(10)}); !errors.Is(err, ErrFull) {
		t.Fatalf("Create: %v", err)
	}
	job.Status = Succeeded
	job = must(s.Complete(t.Context(), job, Files{"labels": noise(10)}))
	check(t, s.Delete(t.Context(), job.Entry))
}

func TestFullClusterCanBeEmptied(t *testing.T) {
	s, _ := openOutside(t, 20_000)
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

func TestDeleteOverwritesWithNoByteFree(t *testing.T) {
	dir := t.TempDir()
	s, input := open(t, dir), noise(99)
	job, other := finished(t, s, time.Now(), input, noise(99)), finished(t, s, time.Now(), noise(99), noise(99))
	d := s.embedded.disk
	measure := d.measure
	d.measure = func() (int64, error) { return spareSize - must(d.spare.Stat()).Size(), nil }
	s.embedded.broken.Store(true)
	if _, err := s.Update(t.Context(), other); !errors.Is(err, ErrFull) {
		t.Fatalf("Update: %v", err)
	}
	check(t, s.Delete(t.Context(), job.Entry))
	if onDisk(t, dir, input) {
		t.Error("it was not overwritten")
	}

	d.measure = func() (int64, error) { return 0, nil }
	if err := s.Delete(t.Context(), other.Entry); !errors.Is(err, ErrFull) {
		t.Errorf("Delete when the spare has been taken too: %v", err)
	}
	must(s.Read(t.Context(), other.ID, must(s.Get(t.Context(), other.ID)).Input, "image"))

	d.measure = measure
	check(t, s.Sweep(t.Context(), time.Time{}, time.Minute))
	if must(d.spare.Stat()).Size() != spareSize {
		t.Error("the spare was not taken back")
	}
}
