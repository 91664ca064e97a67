package store

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// formatVersion is that of the records and, through them, of their files. Every later version
// of the program must read it: a test in cmd/server opens a data folder of this version.
const formatVersion = 1

// Status is a job's place in its life cycle.
type Status string

// A job goes from Queued to Running, back if it is interrupted, and on to one of the other three.
const (
	Queued    Status = "queued"
	Running   Status = "running"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
	deleted   Status = "deleted" // a tombstone, which tells other processes to forget the job
)

// Statuses lists every status that callers see.
var Statuses = []Status{Queued, Running, Succeeded, Failed, Cancelled}

// Active tells whether work on the job remains.
func (s Status) Active() bool { return s == Queued || s == Running }

// Entry is the part of a record that the index keeps in memory.
type Entry struct {
	Version       int       `json:"version"`
	ID            string    `json:"id"`
	Owner         string    `json:"owner,omitempty"`
	Status        Status    `json:"status"`
	Created       time.Time `json:"created,omitzero"`
	Finished      time.Time `json:"finished,omitzero"`
	Memory        int64     `json:"memory,omitempty"`   // bytes needed to run it
	Heavy         bool      `json:"heavy,omitempty"`    // too slow for a person to wait for
	Attended      bool      `json:"attended,omitempty"` // its sender waits for it
	Interruptions int       `json:"interruptions,omitempty"`
	Revision      uint64    `json:"-"`
}

// Job is a record. The pictures, marks and labels are in its files.
type Job struct {
	Entry
	Started     time.Time         `json:"started,omitzero"`
	Pixels      int64             `json:"pixels,omitempty"`
	Worker      string            `json:"worker,omitempty"`
	Parent      string            `json:"parent,omitempty"`
	Lineage     string            `json:"lineage,omitempty"`     // shared by a job and its refinements
	Fingerprint string            `json:"fingerprint,omitempty"` // of a request with an idempotency key
	Sent        map[string]string `json:"sent,omitempty"`        // parameters as they were given
	Params      json.RawMessage   `json:"params,omitempty"`      // and as they were resolved
	Failure     Failure           `json:"failure,omitzero"`
	Input       Bundle            `json:"input,omitzero"`
	Output      Bundle            `json:"output,omitzero"`
	Remains     []uint64          `json:"remains,omitempty"`  // of a tombstone: the chunks to erase
	Replaces    uint64            `json:"replaces,omitempty"` // and the job's last revision
	// Summary is JSON that a poll gets without reading a file. It is kept in a header of the
	// message, which spares the index the parsing, and only up to maxSummary bytes.
	Summary json.RawMessage `json:"-"`
}

const (
	summaryHeader = "Summary"
	maxSummary    = 8 << 10
)

func (j Job) has(bundle string) bool { return bundle == j.Input.Name || bundle == j.Output.Name }

// Failure says why a job failed.
type Failure struct {
	Reason string `json:"reason"`
	Detail string `json:"detail"`
}

func encodeJob(job Job) (*nats.Msg, error) {
	data, err := json.Marshal(job)
	message := &nats.Msg{Subject: jobSubject + job.ID, Data: data, Header: nats.Header{}}
	if len(job.Summary) > 0 && len(job.Summary) <= maxSummary {
		message.Header.Set(summaryHeader, string(job.Summary))
	}
	return message, err
}

func decodeJob(message *jetstream.RawStreamMsg) (Job, error) {
	var job Job
	err := json.Unmarshal(message.Data, &job)
	if job.Version > formatVersion {
		err = fmt.Errorf("it has format %d, and this server reads up to %d: upgrade the server", job.Version, formatVersion)
	}
	if err != nil {
		return Job{}, fmt.Errorf("%w: record %d: %w", ErrUnavailable, message.Sequence, err)
	}
	job.Revision = message.Sequence
	if summary := message.Header.Get(summaryHeader); summary != "" {
		job.Summary = json.RawMessage(summary)
	}
	return job, nil
}
