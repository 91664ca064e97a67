package main

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/uuid"

	"segmentd/cmd/server/servertest"
	"segmentd/store"
)

const fewJobs = 100

// stocked is a server that was restarted on a store of finished jobs.
type stocked struct {
	*servertest.Process
	ids     []string // oldest first
	restart time.Duration
}

// stored compares a full store with a nearly empty one, request by request in turn.
func (r *run) stored() error {
	const samples = 300
	small := newTask(64, 48, 1, "k=3")
	var servers []stocked
	for _, count := range []int{fewJobs, r.Stored} {
		server, err := r.stock(fmt.Sprint("stored", len(servers)), count, small)
		if err != nil {
			return err
		}
		defer server.Kill()
		servers = append(servers, server)
	}
	get := func(s stocked, path string) error {
		_, err := expect(s.Process, http.StatusOK, "GET /v1/jobs"+path, nil)
		return err
	}
	table("A full store (medians)", "Measure", fmt.Sprint(fewJobs, " jobs"), fmt.Sprint(r.Stored, " jobs"), "Ratio (target: 2, but for downloads)")
	for _, measure := range []struct {
		name string
		do   func(stocked) error
	}{
		{"Poll one of the newest 100", func(s stocked) error { return get(s, "/"+s.ids[len(s.ids)-1-rand.N(min(len(s.ids), fewJobs))]) }},
		{"Poll any job, at random", func(s stocked) error { return get(s, "/"+s.ids[rand.N(len(s.ids))]) }},
		{"Download any job's labels, at random", func(s stocked) error { return get(s, "/"+s.ids[rand.N(len(s.ids))]+"/labels.png") }},
		{"List a page of 50", func(s stocked) error { return get(s, "") }},
		{"List by a status that none has", func(s stocked) error { return get(s, "?status=failed") }},
		{"Submit, wait and download", func(s stocked) error { _, err := small.serve(s.Process); return err }},
	} {
		var times [2][]time.Duration
		for i := range 2 * samples {
			start := time.Now()
			if err := measure.do(servers[i%2]); err != nil {
				return err
			}
			times[i%2] = append(times[i%2], time.Since(start))
		}
		few, many := median(times[0]), median(times[1])
		row(measure.name, milliseconds(few), milliseconds(many), fmt.Sprintf("%.2f", many.Seconds()/few.Seconds()))
	}
	row("Start, until listening", milliseconds(servers[0].restart), milliseconds(servers[1].restart), "")
	cells := []string{"Peak memory"}
	for _, server := range servers {
		peak, err := peakMiB(server.Process)
		if err != nil {
			return err
		}
		cells = append(cells, fmt.Sprintf("%.0f MiB", peak))
	}
	row(append(cells, "")...)
	return nil
}

// stock runs one job, and writes copies of it straight to the store.
func (r *run) stock(folder string, count int, t task) (stocked, error) {
	server, err := r.start(folder)
	if err != nil {
		return stocked{}, err
	}
	job, err := t.serve(server)
	server.Kill()
	if err != nil {
		return stocked{}, err
	}
	ids, err := copyJob(filepath.Join(r.dir, folder), job.ID, count-1)
	if err != nil {
		return stocked{}, err
	}
	start := time.Now()
	server, err = r.start(folder)
	return stocked{Process: server, ids: append([]string{job.ID}, ids...), restart: time.Since(start)}, err
}

// copyJob puts a copy's input in the same bundle as its output, which saves a synced write.
func copyJob(dir, id string, copies int) ([]string, error) {
	ctx := context.Background()
	jobs, err := store.Open(ctx, store.Config{Dir: dir, Log: slog.Default()})
	if err != nil {
		return nil, err
	}
	defer jobs.Close()
	original, err := jobs.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	files := store.Files{}
	for _, bundle := range []store.Bundle{original.Input, original.Output} {
		read, err := jobs.Read(ctx, id, bundle, slices.Collect(maps.Keys(bundle.Files))...)
		if err != nil {
			return nil, err
		}
		maps.Copy(files, read)
	}
	ids := make([]string, copies)
	_, err = timeAll(copies, 2, func(i int) error {
		job := original
		ids[i] = uuid.Must(uuid.NewV7()).String()
		job.ID, job.Revision, job.Created = ids[i], 0, time.Now()
		running := job
		running.Status, running.Output, running.Summary = store.Running, store.Bundle{}, nil
		running, err := jobs.Update(ctx, running)
		if job.Revision = running.Revision; err == nil {
			_, err = jobs.Complete(ctx, job, files)
		}
		return err
	})
	return ids, err
}
