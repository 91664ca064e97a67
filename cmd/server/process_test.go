package main

import (
	"bytes"
	"image/png"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"segmentd/cmd/server/servertest"
	"segmentd/sample"
)

const playVariable = "TEST_PLAYS"

// TestMain lets this binary play the server or a NATS node, so that the race detector covers them.
func TestMain(m *testing.M) {
	switch os.Getenv(playVariable) {
	case "server":
		mainWith(segmentBehindGate)
	case "nats":
		playNATS(os.Args[1])
	default:
		os.Exit(m.Run())
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func play(t *testing.T, role string, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), must(os.Executable()), args...)
	command.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "SEGMENTD_") })
	command.Env = append(command.Env, playVariable+"="+role, "SEGMENTD_ADDR=127.0.0.1:0", "GORACE=atexit_sleep_ms=0")
	return command
}

type process struct {
	*servertest.Process
	t       *testing.T
	headers []string
}

func launch(t *testing.T, command *exec.Cmd) process {
	t.Helper()
	p, err := servertest.Start(command)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if p.Kill(); t.Failed() || strings.Contains(p.Log(), "DATA RACE") {
			t.Errorf("log of %v:\n%s", command.Args[1:], p.Log())
		}
	})
	return process{Process: p, t: t}
}

func start(t *testing.T, args ...string) process { return launch(t, play(t, "server", args...)) }

func scene(width, height int) []byte {
	picture, _ := sample.Scene(width, height, 1)
	var data bytes.Buffer
	must(0, png.Encode(&data, picture))
	return data.Bytes()
}

const quick = "k=3"

var photo = scene(96, 64)

func (p process) call(want int, line string, body []byte) servertest.Answer {
	p.t.Helper()
	answer, err := p.Call(line, body, p.headers...)
	if err != nil || answer.Status != want {
		p.t.Fatalf("%s: %v, status %d, want %d: %.300s", line, err, answer.Status, want, answer.Body)
	}
	return answer
}

func (p process) submit(query string) string {
	p.t.Helper()
	return p.call(202, "POST /v1/segment?"+query, photo).Job().ID
}

func (p process) wait(id string) servertest.Job {
	p.t.Helper()
	return p.call(200, "GET /v1/jobs/"+id+"?wait=120", nil).Job()
}

func (p process) labels(id string) []byte {
	p.t.Helper()
	p.wait(id)
	return p.call(200, "GET /v1/jobs/"+id+"/labels.png", nil).Body
}
