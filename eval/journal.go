package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

// Journal remembers each outcome as a line of JSON, so that a run can resume. The zero value has no file.
type Journal struct {
	mu       sync.Mutex
	file     *os.File
	program  string
	outcomes map[key]Outcome
}

// key tells apart all that decides an outcome.
type key struct {
	Task    string `json:"task"`
	Program string `json:"program"`
	// Files is a digest of the task's files.
	Files   string `json:"files"`
	Measure string `json:"measure"`
	Request string `json:"request"`
}

type entry struct {
	key
	Outcome
}

// OpenJournal reads the file, if it exists, and appends to it. It reuses only the outcomes of the named program.
func OpenJournal(path, program string) (*Journal, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	j := &Journal{file: file, program: program, outcomes: map[key]Outcome{}}
	if err := j.read(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s is not a journal of an evaluation: %w", path, err), file.Close())
	}
	return j, nil
}

func (j *Journal) read() error {
	data, err := io.ReadAll(j.file)
	if err != nil {
		return err
	}
	whole := bytes.LastIndexByte(data, '\n') + 1
	for line := range bytes.Lines(data[:whole]) {
		var e entry
		if err := json.Unmarshal(line, &e); err != nil {
			return err
		}
		if e.Files == "" {
			return errors.New("a line names no task")
		}
		j.outcomes[e.key] = e.Outcome
	}
	// A run that was killed may have left half a line.
	const opening = `{"task":`
	if torn := data[whole:]; !bytes.HasPrefix([]byte(opening), torn[:min(len(torn), len(opening))]) {
		return errors.New("it ends in other text")
	}
	if err := j.file.Truncate(int64(whole)); err != nil {
		return err
	}
	_, err = j.file.Seek(0, io.SeekEnd)
	return err
}

// Close releases the file, if there is one.
func (j *Journal) Close() error {
	if j.file == nil {
		return nil
	}
	return j.file.Close()
}

// once returns the remembered outcome, or else computes and remembers it.
func (j *Journal) once(k key, compute func() (Outcome, error)) (Outcome, error) {
	k.Program = j.program
	j.mu.Lock()
	outcome, known := j.outcomes[k]
	j.mu.Unlock()
	if known {
		return outcome, nil
	}
	outcome, err := compute()
	if err != nil || j.file == nil {
		return outcome, err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.outcomes[k] = outcome
	return outcome, json.NewEncoder(j.file).Encode(entry{k, outcome})
}
