package service

import (
	"bytes"
	"context"
	"image/png"
	"log/slog"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"segmentd/sample"
	"segmentd/service/codec"
	"segmentd/solver"
	"segmentd/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func scene(width, height int) []byte {
	picture, _ := sample.Scene(width, height, 1)
	var data bytes.Buffer
	must(0, png.Encode(&data, picture))
	return data.Bytes()
}

var tiny = scene(24, 16)

// The rig's solver does what a job's seed tells it.
const (
	solves = iota
	blocks
	panics
)

type rig struct {
	*Service
	t       *testing.T
	started chan struct{} // a blocking job has reached the solver
	stopped chan error    // and why it left
	stop    func()
}

func newRig(t *testing.T, adjust func(*Config)) *rig {
	log := slog.New(slog.DiscardHandler)
	jobs := must(store.Open(t.Context(), store.Config{Dir: t.TempDir(), Log: log}))
	t.Cleanup(jobs.Close)
	config := Config{
		Workers: 1, QueueLimit: 100, MemoryLimit: 1 << 30, CacheSize: 1 << 26, Retention: time.Hour, JobTimeout: time.Minute,
		Lease: time.Minute, Limits: Limits{Pixels: 1e8, Points: 10, Pairs: 10}, Log: log,
	}
	if adjust != nil {
		adjust(&config)
	}
	r := &rig{Service: New(jobs, config, prometheus.NewRegistry()), t: t, started: make(chan struct{}, 100), stopped: make(chan error, 100)}
	r.segment = func(picture *solver.Prepared, ctx context.Context, options solver.Options) (*solver.Result, error) {
		switch options.Seed {
		case blocks:
			r.started <- struct{}{}
			<-ctx.Done()
			r.stopped <- context.Cause(ctx)
			return nil, ctx.Err()
		case panics:
			panic("secret")
		}
		return picture.Segment(ctx, options)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go r.Work(ctx)
	r.stop = func() {
		cancel()
		<-r.Stopped()
	}
	t.Cleanup(r.stop)
	return r
}

func request(owner string, behaviour int) Request {
	return Request{Owner: owner, Params: map[string]string{"k": "3", "seed": strconv.Itoa(behaviour)}, Upload: Upload{Parts: codec.Parts{Image: tiny}}}
}

func (r *rig) add(owner string, behaviour int) Job {
	return must(r.Submit(r.t.Context(), request(owner, behaviour)))
}

func (r *rig) end(job Job) Job { return must(r.Wait(r.t.Context(), job, "", time.Minute)) }

func TestPanicFailsOneJob(t *testing.T) {
	r := newRig(t, nil)
	bad, good := r.add("", panics), r.add("", solves)
	if job := r.end(bad); job.Failure == nil || job.Failure.Reason != Internal || strings.Contains(job.Failure.Detail, "secret") {
		t.Errorf("after a panic: %+v", job)
	}
	if job := r.end(good); job.Status != store.Succeeded {
		t.Errorf("the next job: %+v", job)
	}
}

func TestDeadline(t *testing.T) {
	r := newRig(t, func(c *Config) { c.JobTimeout = 20 * time.Millisecond })
	if job := r.end(r.add("", blocks)); job.Failure == nil || job.Failure.Reason != Deadline {
		t.Errorf("%+v", job)
	}
}

func TestCancelAndDeleteStopTheSolver(t *testing.T) {
	r := newRig(t, nil)
	job := r.add("", blocks)
	<-r.started
	if job = must(r.Cancel(t.Context(), "", job.ID)); job.Status != store.Cancelled || <-r.stopped != errSuperseded { //nolint:errorlint // never wrapped
		t.Errorf("%+v", job)
	}
	refined := must(r.Refine(t.Context(), job.ID, Request{}))
	<-r.started
	must(0, r.Delete(t.Context(), "", refined.ID))
	<-r.stopped
	r.end(r.add("", solves))
	r.stop()
	if reserved := r.memory.reserved(); reserved != 0 {
		t.Errorf("%d bytes stay reserved", reserved)
	}
}

func TestShutdownHandsJobsBack(t *testing.T) {
	r := newRig(t, nil)
	job := r.add("", blocks)
	<-r.started
	r.stop()
	if job = must(r.Get(t.Context(), "", job.ID)); job.Status != store.Queued || job.Interruptions != 0 || r.Ready(t.Context()) == nil {
		t.Errorf("%+v", job)
	}
}

func TestSilentWorkerLosesItsJobAndALivingOneDoesNot(t *testing.T) {
	r := newRig(t, func(c *Config) { c.Workers, c.Lease = 2, 500*time.Millisecond })
	held := r.add("", blocks)
	<-r.started
	record := must(r.store.Get(t.Context(), held.ID))
	record.ID, record.Revision, record.Sent = "00000000-0000-7000-8000-000000000000", 0, nil
	must(r.store.Create(t.Context(), record, store.Files{imageFile: tiny}))
	if job := r.end(Job{ID: record.ID, Status: store.Running}); job.Status != store.Succeeded || job.Interruptions != 1 {
		t.Errorf("abandoned: %+v", job)
	}
	if job := must(r.Get(t.Context(), "", held.ID)); job.Status != store.Running || job.Interruptions != 0 {
		t.Errorf("held: %+v", job)
	}
}

func TestJobTooLargeForARestartedServerFails(t *testing.T) {
	r := newRig(t, nil)
	record := store.Job{Entry: store.Entry{ID: "00000000-0000-7000-8000-000000000000", Status: store.Queued, Memory: 1 << 40}}
	must(r.store.Create(t.Context(), record, nil))
	if job := r.end(Job{ID: record.ID, Status: store.Queued}); job.Failure == nil || job.Failure.Reason != OverMemory {
		t.Errorf("%+v", job)
	}
}

func TestFullQueueRefusesExactlyAndKeepsRoomForOthers(t *testing.T) {
	r := newRig(t, func(c *Config) { c.Workers, c.QueueLimit = 0, 5 })
	var senders sync.WaitGroup
	for range 20 {
		senders.Go(func() {
			if _, err := r.Submit(t.Context(), request("ann", solves)); err != nil && Explain(err).Reason != QueueFull {
				t.Error(err)
			}
		})
	}
	senders.Wait()
	if queued := r.store.Waiting(nil)["ann"]; queued != 5 {
		t.Errorf("%d queued", queued)
	}
	r.add("bob", solves)
	if _, err := r.Submit(t.Context(), request("bob", solves)); err == nil {
		t.Error("bob got more than his share")
	}
}

func TestHeavyBacklogDoesNotHoldUpAnotherCaller(t *testing.T) {
	r := newRig(t, nil)
	heavy := request("ann", blocks)
	heavy.Image, heavy.Params["graph"] = scene(300, 200), "pixels"
	for range 3 {
		must(r.Submit(t.Context(), heavy))
	}
	<-r.started
	if job := r.end(r.add("", solves)); job.Status != store.Succeeded || len(r.started) != 0 {
		t.Errorf("%+v", job)
	}
}

func TestMemoryRefusalNamesAParameterThatFits(t *testing.T) {
	r := newRig(t, func(c *Config) { c.Workers, c.MemoryLimit = 0, 128<<20 })
	large := request("", solves)
	large.Image = scene(500, 400)
	for _, affinity := range []string{"intensity", "contour", "gpb"} {
		large.Params = map[string]string{"graph": "pixels", "k": "30", "affinity": affinity}
		_, err := r.Submit(t.Context(), large)
		if err == nil || Explain(err).Reason != OverMemory {
			t.Fatal(err)
		}
		_, remedy, _ := strings.Cut(err.Error(), "it would fit with ")
		for name, values := range must(url.ParseQuery(remedy)) {
			large.Params[name] = values[0]
		}
		must(r.Submit(t.Context(), large))
	}
}

func TestRefinementUsesTheCacheUntilItsJobIsDeleted(t *testing.T) {
	r := newRig(t, nil)
	record := func(job Job) store.Job { return must(r.store.Get(t.Context(), r.end(job).ID)) }
	first := record(r.add("", solves))
	picture, _ := r.cache.get(first)
	second := record(must(r.Refine(t.Context(), first.ID, Request{})))
	reused, _ := r.cache.get(second)
	fresh, _ := r.cache.get(record(r.add("", solves)))
	if picture.Prepared == nil || reused.Prepared != picture.Prepared || fresh.Prepared == picture.Prepared {
		t.Error("only the refinement should share the picture")
	}
	must(0, r.Delete(t.Context(), "", second.ID))
	if _, kept := r.cache.get(second); kept {
		t.Error("the picture outlived its job")
	}
}

func TestBatchDoesNotEvictARefinedPicture(t *testing.T) {
	picture, refined := must(decode(tiny)), store.Job{Lineage: "refined", Parent: "first"}
	pictures := newCache(2 * unrefinedShare * leastBytes)
	pictures.put(refined, picture)
	for i := range 100 {
		pictures.put(store.Job{Lineage: strconv.Itoa(i)}, picture)
	}
	var kept []string
	for _, entry := range pictures.pictures {
		kept = append(kept, entry.lineage)
	}
	if !slices.Equal(kept, []string{"99", "98", "refined"}) {
		t.Errorf("kept %v", kept)
	}
}

func TestCacheYieldsAndRequestsWaitForMemory(t *testing.T) {
	pictures := newCache(1 << 20)
	memory := newLedger(1<<30, pictures)
	pictures.put(store.Job{}, must(decode(tiny)))
	if !memory.admit(memory.capacity, 0) || memory.admit(1, 0) || pictures.size() == 0 {
		t.Fatal("jobs should fill the capacity exactly, beside the cache")
	}
	must(0, memory.reserve(t.Context(), 0, memory.total-memory.capacity))
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	if pictures.size() != 0 || memory.reserve(gone, 0, 1) == nil {
		t.Fatal("all memory should be taken")
	}
	go memory.release(memory.capacity, 0)
	must(0, memory.reserve(t.Context(), 0, 1))
}

func TestUploadsDoNotWaitForEachOther(t *testing.T) {
	memory := newLedger(1<<30, newCache(0))
	claims := make([]Claim, 4)
	for i := range claims {
		claims[i].ledger = memory
		must(0, claims[i].Grow(t.Context(), memory.total/4))
	}
	start, outcomes := time.Now(), make(chan error, len(claims))
	for i := range claims {
		go func() {
			defer claims[i].Release()
			outcomes <- claims[i].Grow(t.Context(), memory.total/8)
		}()
	}
	refused := 0
	for range claims {
		if <-outcomes != nil {
			refused++
		}
	}
	if refused != 1 || time.Since(start) >= claimPatience {
		t.Errorf("%d refused, after %v", refused, time.Since(start))
	}
}

func TestSchedule(t *testing.T) {
	capacity := newLedger(1<<30, newCache(0)).capacity
	// A job is written as its owner, in capitals if it is heavy, then a number. "!" must run alone, "+" is large.
	parse := func(text string) (jobs []store.Entry) {
		for i, id := range strings.Fields(text) {
			job := store.Entry{ID: id, Owner: strings.ToLower(id[:1]), Heavy: id[0] < 'a', Created: time.Unix(int64(i), 0), Memory: capacity / 10}
			job.Interruptions = aloneAfter * strings.Count(id, "!")
			job.Memory += capacity * 6 / 10 * int64(strings.Count(id, "+"))
			jobs = append(jobs, job)
		}
		return jobs
	}
	heads := func(queued []store.Entry) (first []store.Entry) {
		for _, job := range queued {
			if !slices.ContainsFunc(first, func(other store.Entry) bool { return other.Lane() == job.Lane() }) {
				first = append(first, job)
			}
		}
		return first
	}
	for _, c := range []struct {
		name                    string
		workers                 int
		running, queued, starts string
	}{
		{"in order", 2, "", "a1 a2 a3", "a1 a2"},
		{"owners take turns", 4, "", "a1 a2 a3 a4 b1 b2", "a1 b1 a2 b2"},
		{"a click passes its owner's batch", 2, "", "A1 A2 A3 a4", "A1 a4"},
		{"one light job beside another's heavy ones", 2, "A1 A2", "A3 a4 b1 b2 c1", "b1"},
		{"no heavy one", 2, "A1 A2", "B1", ""},
		{"memory", 4, "", "a1+ a2+", "a1+"},
		{"small jobs do not pass a large one", 4, "a1+", "b1+ c1", ""},
		{"heavy jobs leave room", 4, "", "A1+ A2 A3 b1", "A1+ b1"},
		{"a suspect waits for an empty worker", 4, "a1", "b1! c1", ""},
		{"and has it to itself", 4, "", "B1! c1", "B1!"},
	} {
		s := schedule{workers: c.workers, memory: newLedger(1<<30, newCache(0)), served: map[store.Lane]int{}}
		running, queued := parse(c.running), parse(c.queued)
		for _, job := range running {
			s.memory.admit(job.Memory, 0)
		}
		var starts []string
		for job, ok := s.next(heads(queued), running); ok; job, ok = s.next(heads(queued), running) {
			starts, running = append(starts, job.ID), append(running, job)
			queued = slices.DeleteFunc(queued, func(other store.Entry) bool { return other.ID == job.ID })
		}
		if got := strings.Join(starts, " "); got != c.starts {
			t.Errorf("%s: started %q, want %q", c.name, got, c.starts)
		}
	}
}
