package main

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"segmentd/cmd/server/servertest"
	"segmentd/service/codec"
	"segmentd/solver/picture"
)

const (
	faultFolder = "faults"
	retention   = 10 * time.Second
	giveUpAfter = 30 * time.Minute
)

var faultKeys = []string{"first", "second", "third"}

// mix has every method, graph, affinity and rounding. Small requests are the most common.
func mix() (tasks []task) {
	const papers = "graph=pixels&affinity=intensity&rounding=kmeans&"
	for seed := range uint64(10) {
		tasks = append(tasks, newTask(160, 120, seed, "k="+strconv.Itoa(2+int(seed))))
	}
	return append(tasks, slices.Concat(photos(3), []task{
		newTask(1200, 900, 1, "method=ncut"),
		newTask(240, 160, 2, "method=fastge&rounding=kmeans&k=4"),
		newTask(96, 64, 3, "affinity=gpb&k=4"),
		newTask(481, 321, 4, papers+"method=ncut&k=5"),
		newTask(481, 321, 5, papers+"method=ccncut-soc&k=4&downsample=4"),
		newTask(96, 64, 6, papers+"method=ccncut-irrq&k=3"),
	})...)
}

// storm offers jobs at twice the rate that the solver can do them, and kills the server meanwhile.
type storm struct {
	*run
	tasks    []task
	want     []*picture.Labels
	capacity float64 // jobs a second
	server   atomic.Pointer[servertest.Process]
	peak     float64

	arrived, ended, refusals, interrupted atomic.Int64
	lost, wrong                           atomic.Int64
}

func (r *run) faults() error {
	s := &storm{run: r, tasks: mix()}
	if err := s.prepare(); err != nil {
		return err
	}
	if err := s.restart(); err != nil {
		return err
	}
	defer func() { s.server.Load().Kill() }()
	before, err := s.rest()
	if err != nil {
		return err
	}
	start := time.Now()
	if err := s.rage(); err != nil {
		return err
	}
	took := time.Since(start)
	after, err := s.rest()
	if err != nil {
		return err
	}
	if err := s.notePeak(); err != nil {
		return err
	}
	table(fmt.Sprintf("Load and faults (%d mixed jobs from %d keys, offered at %.0f a second, twice capacity; %d kills)", r.Jobs, len(faultKeys), 2*s.capacity, r.Kills), "Measure", "Value", "Target")
	row("Jobs lost", fmt.Sprint(s.lost.Load()), "0")
	row("Jobs with other labels than the library's", fmt.Sprint(s.wrong.Load()), "0")
	row("Jobs interrupted; submissions answered with 429", fmt.Sprintf("%d; %d", s.interrupted.Load(), s.refusals.Load()), "")
	row("Duration", took.Round(time.Second).String(), "")
	row("Peak memory", fmt.Sprintf("%.0f MiB", s.peak), fmt.Sprintf("%d MiB", r.Memory))
	row("Goroutines before, and after retention", fmt.Sprintf("%.0f, %.0f", before.goroutines, after.goroutines), "no growth")
	row("Data folder before, and after retention", fmt.Sprintf("%d kB, %d kB", before.disk/1000, after.disk/1000), "no growth")
	if s.lost.Load()+s.wrong.Load() > 0 || s.peak > float64(r.Memory) {
		return errors.New("the server did not hold")
	}
	return nil
}

func (s *storm) prepare() error {
	s.want = make([]*picture.Labels, len(s.tasks))
	took, err := timeAll(len(s.tasks), 1, func(i int) (err error) {
		s.want[i], err = s.tasks[i].solve()
		return err
	})
	s.capacity = float64(len(s.tasks)) / took.Seconds()
	return errors.Join(err, os.WriteFile(filepath.Join(s.dir, "keys"), []byte(strings.Join(faultKeys, "\n")), 0o600))
}

func (s *storm) restart() error {
	server, err := s.start(faultFolder, "--api-keys-file", filepath.Join(s.dir, "keys"), "--memory-limit", fmt.Sprint(s.Memory, "MiB"),
		"--queue-limit", "50", "--retention", retention.String())
	if err == nil {
		s.server.Store(server)
	}
	return err
}

func (s *storm) notePeak() error {
	peak, err := peakMiB(s.server.Load())
	s.peak = max(s.peak, peak)
	return err
}

func (s *storm) rage() error {
	var clients sync.WaitGroup
	clients.Go(func() {
		arrivals := time.Tick(time.Duration(float64(time.Second) / (2 * s.capacity)))
		for i := range s.Jobs {
			<-arrivals
			s.arrived.Add(1)
			clients.Go(func() { s.client(i) })
		}
	})
	// The last quarter goes undisturbed, so that a leak has time to show.
	random := rand.New(rand.NewPCG(1, 2))
	for kill := range s.Kills {
		for s.ended.Load() < int64((kill+1)*s.Jobs*3/4/s.Kills) {
			time.Sleep(10 * time.Millisecond)
		}
		time.Sleep(time.Duration(random.Int64N(int64(100 * time.Millisecond))))
		if err := s.notePeak(); err != nil {
			return fmt.Errorf("the server died by itself: %w\n%s", err, s.server.Load().Log())
		}
		s.server.Load().Kill()
		if err := s.restart(); err != nil {
			return err
		}
	}
	clients.Wait()
	return nil
}

func (s *storm) client(i int) {
	defer s.ended.Add(1)
	labels, err := s.fetch(i)
	if err != nil {
		s.lost.Add(1)
		fmt.Fprintf(os.Stderr, "job %d: %v\n", i, err)
	} else if !slices.Equal(labels.Pix, s.want[i%len(s.tasks)].Pix) {
		s.wrong.Add(1)
	}
}

func (s *storm) fetch(i int) (*picture.Labels, error) {
	t, headers := s.tasks[i%len(s.tasks)], []string{"Authorization", "Bearer " + faultKeys[i%len(faultKeys)], "Idempotency-Key", strconv.Itoa(i)}
	answer, err := s.insist("POST /v1/segment?"+t.query, t.image, headers)
	path := "GET /v1/jobs/" + answer.Job().ID
	for err == nil && slices.Contains([]string{"queued", "running"}, answer.Job().Status) {
		answer, err = s.insist(path+"?wait=60", nil, headers)
	}
	if err != nil {
		return nil, err
	}
	if answer.Job().Interruptions > 0 {
		s.interrupted.Add(1)
	}
	if answer, err = s.insist(path+"/labels.png", nil, headers); err != nil {
		return nil, err
	}
	return codec.DecodeLabels(answer.Body)
}

// insist repeats a request while the server is down or full. Any other refusal is a failure.
func (s *storm) insist(line string, body []byte, headers []string) (servertest.Answer, error) {
	for start := time.Now(); time.Since(start) < giveUpAfter; {
		answer, err := s.server.Load().Call(line, body, headers...)
		switch {
		case err != nil:
			time.Sleep(200 * time.Millisecond)
		case answer.Status == http.StatusTooManyRequests:
			s.refusals.Add(1)
			// Spread so that all who wait come back at about twice capacity.
			backlog := float64(s.arrived.Load()-s.ended.Load()) / s.capacity
			time.Sleep(time.Second + time.Duration(rand.Float64()*backlog*float64(time.Second)))
		case answer.Status >= http.StatusBadRequest:
			return answer, fmt.Errorf("%s: %s", line, answer.Body)
		default:
			return answer, nil
		}
	}
	return servertest.Answer{}, fmt.Errorf("%s: no answer in %s", line, giveUpAfter)
}

type atRest struct {
	goroutines float64
	disk       int64
}

// rest waits for retention to empty the store, and measures what remains.
func (s *storm) rest() (atRest, error) {
	server := s.server.Load()
	for deadline := time.Now().Add(6 * retention); time.Now().Before(deadline); time.Sleep(time.Second) {
		stored, err := readMetrics(server, `segmentd_storage_bytes{stream="files"}`, `segmentd_storage_bytes{stream="jobs"}`)
		if err != nil {
			return atRest{}, err
		}
		if slices.Max(stored) == 0 {
			break
		}
	}
	servertest.Client.CloseIdleConnections()
	time.Sleep(time.Second)
	goroutines, err := server.Metric("go_goroutines")
	return atRest{goroutines: goroutines, disk: folderSize(filepath.Join(s.dir, faultFolder))}, err
}

// folderSize passes over files that vanish while it looks.
func folderSize(dir string) (size int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return nil
	})
	return size
}
