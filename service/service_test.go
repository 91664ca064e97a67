package service

import (
	"bytes"
	"context"
	"errors"
	"image/png"
	"log/slog"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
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
	return newRigOn(t, store.Config{Dir: t.TempDir()}, adjust)
}

func newRigOn(t *testing.T, place store.Config, adjust func(*Config)) *rig {
	log := slog.New(slog.DiscardHandler)
	place.Log = log
	jobs := must(store.Open(t.Context(), place))
	t.Cleanup(jobs.Close)
	config := Config{
		Workers: 1, QueueLimit: 100, MemoryLimit: 1 << 30, CacheSize: 1 << 26, Retention: time.Hour, JobTimeout: time.Minute,
		Lease: time.Minute, Limits: Limits{Pixels: 1e8, Points: 10, Pairs: 10}, Log: log,
	}
	if adjust != nil {
		adjust(&config)
	}
	r := &rig{t: t, started: make(chan struct{}, 100), stopped: make(chan error, 100)}
	config.Segment = func(picture *solver.Prepared, ctx context.Context, options solver.Options) (*solver.Result, error) {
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
	r.Service = New(jobs, config, prometheus.NewRegistry())
	ctx, cancel := context.WithCancel(context.Background())
	go r.Work(ctx)
	r.stop = func() {
		cancel()
		<-r.Stopped()
	}
	t.Cleanup(r.stop)
	return r
}

func startNATS(t *testing.T) (address string) {
	node := must(server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, JetStream: true, StoreDir: t.TempDir()}))
	node.Start()
	t.Cleanup(node.Shutdown)
	return node.ClientURL()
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

func TestJobTooLargeForEveryWorkerOfAClusterFails(t *testing.T) {
	r := newRigOn(t, store.Config{Cluster: store.Cluster{URL: startNATS(t)}}, func(c *Config) { c.JobTimeout, c.Lease = time.Millisecond, time.Second })
	for r.store.Capacity() < 1<<35 {
		r.store.Send(store.Pulse{Capacity: 1 << 35})
	}
	queue := func(memory int64) Job {
		record := store.Job{Entry: store.Entry{ID: uuid.NewString(), Status: store.Queued, Memory: memory}}
		return Job{ID: must(r.store.Create(t.Context(), record, nil)).ID, Status: store.Queued}
	}
	forAnother, forNone := queue(1<<35), queue(1<<40)
	if job := r.end(forNone); job.Failure == nil || job.Failure.Reason != OverMemory {
		t.Errorf("%+v", job)
	}
	if job := must(r.Get(t.Context(), "", forAnother.ID)); job.Status != store.Queued {
		t.Errorf("with a larger worker: %+v", job)
	}
}

func TestIndexCannotOutgrowTheMemory(t *testing.T) {
	r := newRig(t, func(c *Config) { c.Workers = 0 })
	r.stop() // which would measure the index again
	r.memory.setIndex(r.memory.total / 2)
	r.add("", solves)
	if largest := r.memory.largestJob(); largest != r.memory.total/2 {
		t.Errorf("a new job may take %d of %d bytes", largest, r.memory.total)
	}
	r.memory.setIndex(r.memory.total/2 + 1)
	if _, err := r.Submit(t.Context(), request("", solves)); err == nil || Explain(err).Reason != StorageFull {
		t.Error(err)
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
	if queued := sum(r.store.Waiting(nil)); queued != 5 {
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

func TestClickPassesItsOwnersFullQueueOfSlowJobs(t *testing.T) {
	r := newRig(t, func(c *Config) { c.QueueLimit, c.Lease = 10, 5*time.Second })
	r.add("", blocks) // expected to be light
	<-r.started
	for range 10 {
		r.add("", blocks)
	}
	click := request("", solves)
	if _, err := r.Submit(t.Context(), click); err == nil {
		t.Error("the batch went past the limit")
	}
	click.Attended = true
	if job := r.end(must(r.Submit(t.Context(), click))); job.Status != store.Succeeded || len(r.started) != 0 {
		t.Errorf("%+v", job)
	}
}

func TestFreeWorkerStartsBeforeTheJobIsStored(t *testing.T) {
	r := newRig(t, nil)
	r.end(r.add("", solves)) // the pool is running
	r.pool.attempts.Wait()
	if job := r.add("", blocks); job.Status != store.Running || must(r.store.Get(t.Context(), job.ID)).Status != store.Running {
		t.Errorf("%+v", job)
	}
	if job := r.add("", solves); job.Status != store.Queued {
		t.Errorf("with no worker free: %+v", job)
	}
}

func TestWorkerGoesOnWhileAResultIsStored(t *testing.T) {
	r := newRig(t, nil)
	jobs := []Job{r.add("", blocks), r.add("", blocks), r.add("", blocks), r.add("", blocks)}
	for _, job := range jobs[:3] {
		<-r.started
		r.pool.yield(job.ID)
	}
	r.pool.mu.Lock()
	defer r.pool.mu.Unlock()
	if held := len(r.pool.running); held != 3 {
		t.Errorf("one worker holds %d jobs", held)
	}
	if reserved := r.memory.reserved(); reserved != 3*jobs[0].Memory {
		t.Errorf("%d bytes are reserved for three jobs of %d", reserved, jobs[0].Memory)
	}
}

func TestSuspectWaitsForAResultToBeStored(t *testing.T) {
	r := newRig(t, nil)
	solved := r.add("", blocks)
	<-r.started
	suspect := store.Job{Entry: store.Entry{ID: uuid.NewString(), Status: store.Queued, Interruptions: aloneAfter}}
	must(r.store.Create(t.Context(), suspect, store.Files{imageFile: tiny}))
	r.pool.yield(solved.ID)
	r.pool.mu.Lock()
	if r.pool.schedule.turn != 1 {
		t.Error("the suspect started beside another job")
	}
	r.pool.mu.Unlock()
	must(r.Cancel(t.Context(), "", solved.ID))
	if job := r.end(Job{ID: suspect.ID, Status: store.Queued}); job.Status != store.Succeeded {
		t.Errorf("%+v", job)
	}
}

func TestJobThatCannotBeStoredIsStopped(t *testing.T) {
	r := newRigOn(t, store.Config{Dir: t.TempDir(), DiskReserve: 1 << 60}, nil)
	for len(r.started) == 0 { // until the pool is running
		if _, err := r.Submit(t.Context(), request("", blocks)); Explain(err).Reason != StorageFull {
			t.Fatal(err)
		}
	}
	if cause := <-r.stopped; !errors.Is(cause, errSuperseded) {
		t.Error(cause)
	}
}

func TestJobWhoseUploadIsLostFails(t *testing.T) {
	address := startNATS(t)
	r := newRigOn(t, store.Config{Cluster: store.Cluster{URL: address}}, nil)
	blocker := r.add("", blocks)
	<-r.started
	job := r.add("", solves)
	conn := must(nats.Connect(address))
	defer conn.Close()
	must(0, must(must(jetstream.New(conn)).Stream(t.Context(), "SEGMENTD_FILES")).Purge(t.Context()))
	must(r.Cancel(t.Context(), "", blocker.ID))
	if job = r.end(job); job.Failure == nil || job.Failure.Reason != DataLost {
		t.Errorf("%+v", job)
	}
}

func TestOutageHandsAJobBack(t *testing.T) {
	r := newRig(t, func(c *Config) { c.Workers = 0 })
	record := must(r.store.Update(t.Context(), claimed(must(r.store.Get(t.Context(), r.add("", solves).ID)))))
	must(0, r.settle(t.Context(), record, outcome{}, store.ErrUnavailable))
	if job := must(r.Get(t.Context(), "", record.ID)); job.Status != store.Queued || job.Interruptions != 0 {
		t.Errorf("%+v", job)
	}
}

func TestSummaryTooLongForItsRecordIsReadFromItsFile(t *testing.T) {
	r := newRig(t, func(c *Config) { c.Workers = 0 })
	summary := []byte(strconv.Quote(strings.Repeat("x", 2<<20)))
	record := must(r.store.Get(t.Context(), r.add("", solves).ID))
	must(0, r.settle(t.Context(), record, outcome{files: store.Files{summaryFile: summary}}, nil))
	if job := must(r.Get(t.Context(), "", record.ID)); !bytes.Equal(job.Result, summary) {
		t.Errorf("%d bytes", len(job.Result))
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
