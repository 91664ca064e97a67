package store

import (
	"encoding/json"
	"maps"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

const pulseSubject = "segmentd.pulse"

// Progress is how far a running job has come.
type Progress struct {
	Stage    string  `json:"stage"`
	Fraction float64 `json:"fraction"`
}

// Pulse is a worker's sign of life. It is not stored.
type Pulse struct {
	// A job that the worker holds, with the revision of its claim.
	Job      string   `json:"job,omitempty"`
	Revision uint64   `json:"revision,omitempty"`
	Progress Progress `json:"progress,omitzero"`
	// Or the memory of the largest job that it can run.
	Capacity int64 `json:"capacity,omitempty"`
}

// pulses is what this process has heard.
type pulses struct {
	mu       sync.Mutex
	leases   map[uint64]lease // by the revision of the claim
	capacity int64
	heard    time.Time // when a worker last announced that capacity
}

type lease struct {
	progress Progress
	silence  int // calls of Abandoned since the last pulse
}

// Send tells every process of a pulse. One that is lost is made up for by the next.
func (s *Store) Send(pulse Pulse) {
	if data, err := json.Marshal(pulse); err == nil {
		_ = s.conn.Publish(pulseSubject, data)
	}
}

func (s *Store) hearPulse(message *nats.Msg) {
	var pulse Pulse
	if json.Unmarshal(message.Data, &pulse) != nil {
		return
	}
	p := &s.pulses
	p.mu.Lock()
	defer p.mu.Unlock()
	if pulse.Job == "" {
		if pulse.Capacity >= p.capacity || time.Since(p.heard) > time.Minute {
			p.capacity, p.heard = pulse.Capacity, time.Now()
		}
		return
	}
	if p.leases[pulse.Revision].progress != pulse.Progress {
		defer s.watchers.notify(pulse.Job)
	}
	p.leases[pulse.Revision] = lease{progress: pulse.Progress}
}

// Progress is the last that was heard of a running job.
func (s *Store) Progress(entry Entry) Progress {
	s.pulses.mu.Lock()
	defer s.pulses.mu.Unlock()
	return s.pulses.leases[entry.Revision].progress
}

// Capacity is that of the largest worker heard lately, or 0 if none has been.
func (s *Store) Capacity() int64 {
	s.pulses.mu.Lock()
	defer s.pulses.mu.Unlock()
	return s.pulses.capacity
}

// Abandoned is to be called at a steady rate. It returns the running jobs that have had no pulse
// for more than that many calls. Counting calls compares no clocks, and a process that was
// paused or cut off does not count the time in which it could not hear.
func (s *Store) Abandoned(calls int) (abandoned []Entry) {
	if s.conn.FlushTimeout(time.Second) != nil {
		return nil
	}
	running := map[uint64]Entry{}
	for _, entry := range s.Running() {
		running[entry.Revision] = entry
	}
	p := &s.pulses
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.leases, func(revision uint64, _ lease) bool { return running[revision].ID == "" })
	for revision, entry := range running {
		held := p.leases[revision]
		held.silence++
		p.leases[revision] = held
		if held.silence > calls {
			abandoned = append(abandoned, entry)
		}
	}
	return abandoned
}
