// Package servertest runs the server as a real process, for tests and benchmarks.
package servertest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Process is a started server.
type Process struct {
	URL     string
	Command *exec.Cmd
	exited  chan struct{}
	exit    error
	mu      sync.Mutex
	log     bytes.Buffer
}

// Start runs a command, and returns once it has logged where it listens. If it exits
// first, the error holds its log.
func Start(command *exec.Cmd) (*Process, error) {
	stderr, err := command.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	p := &Process{Command: command, exited: make(chan struct{})}
	listening := make(chan string, 1)
	go p.follow(stderr, listening)
	select {
	case p.URL = <-listening:
		return p, nil
	case <-p.exited:
	case <-time.After(2 * time.Minute):
		p.Kill()
	}
	return nil, fmt.Errorf("the server did not start: %w\n%s", p.exit, p.Log())
}

func (p *Process) follow(stderr io.Reader, listening chan<- string) {
	started := false
	for lines := bufio.NewReader(stderr); ; {
		line, err := lines.ReadBytes('\n')
		p.mu.Lock()
		p.log.Write(line)
		p.mu.Unlock()
		if err != nil {
			break
		}
		var entry struct{ Msg, URL string }
		if !started && json.Unmarshal(line, &entry) == nil && entry.Msg == "listening" {
			started = true
			listening <- entry.URL
		}
	}
	p.exit = p.Command.Wait()
	close(p.exited)
}

// Log is all that the process has written to standard error.
func (p *Process) Log() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.String()
}

// Kill is kill -9, and returns when the process has gone. It may be called again.
func (p *Process) Kill() {
	_ = p.Command.Process.Kill() // it fails if the process has exited
	<-p.exited
}

// Terminate sends SIGTERM.
func (p *Process) Terminate() error { return p.Command.Process.Signal(syscall.SIGTERM) }

// Wait returns how the process exited.
func (p *Process) Wait() error {
	<-p.exited
	return p.exit
}

// Client keeps enough connections for a load run, and asks no proxy.
var Client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}}

// Answer is a whole response.
type Answer struct {
	Status int
	Body   []byte
}

// Job is what tests read of a job.
type Job struct {
	ID, Status    string
	Interruptions int
	Error         struct{ Reason, Detail string }
	Result        struct{ Seconds map[string]float64 }
}

// Job is zero if the answer is not one.
func (a Answer) Job() (job Job) {
	_ = json.Unmarshal(a.Body, &job)
	return job
}

// Call makes a request such as "GET /v1/jobs". Headers are names and values in turn.
func (p *Process) Call(line string, body []byte, headers ...string) (Answer, error) {
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequest(method, p.URL+path, bytes.NewReader(body))
	if err != nil {
		return Answer{}, err
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := Client.Do(request)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return Answer{Status: response.StatusCode, Body: content}, err
}

// Metric reads one series, such as `segmentd_storage_bytes{stream="files"}`.
func (p *Process) Metric(series string) (float64, error) {
	answer, err := p.Call("GET /metrics", nil)
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(answer.Body), "\n"+series+" ")
	value, _, _ := strings.Cut(rest, "\n")
	return strconv.ParseFloat(value, 64)
}
