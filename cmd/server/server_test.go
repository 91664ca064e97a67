package main

import (
	"bytes"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAcceptedJobsSurviveKills(t *testing.T) {
	t.Parallel()
	args := []string{"--data", t.TempDir(), "--workers", "1"}
	server := start(t, args...)
	want := map[string][]byte{slow: server.labels(server.submit(slow)), quick: server.labels(server.submit(quick))}
	accepted := map[string]string{}
	for range 2 {
		running := server.submit(slow)
		accepted[running] = slow
		for range 3 {
			accepted[server.submit(quick)] = quick
		}
		server.Kill()
		server = start(t, args...)
	}
	interruptions := 0
	for id, query := range accepted {
		if !bytes.Equal(server.labels(id), want[query]) {
			t.Errorf("job %s has other labels than an undisturbed run", id)
		}
		interruptions += server.wait(id).Interruptions
	}
	if interruptions == 0 {
		t.Error("no kill met a running job")
	}
}

func TestJobThatOutlivesSixWorkersFailsAlone(t *testing.T) {
	t.Parallel()
	args := []string{"--data", t.TempDir(), "--workers", "2"}
	server := start(t, args...)
	suspect, bystander := server.submit(endless), ""
	for deaths := range 6 {
		server.awaitRunning(suspect, deaths)
		if deaths == 3 {
			bystander = server.submit(quick)
		}
		server.Kill()
		server = start(t, args...)
	}
	if job := server.wait(suspect); job.Error.Reason != "interrupted" {
		t.Errorf("suspect: %+v", job)
	}
	if job := server.wait(bystander); job.Status != "succeeded" || job.Interruptions != 0 {
		t.Errorf("bystander: %+v", job)
	}
}

func TestSIGTERMFinishesOrHandsBack(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	t.Parallel()
	dir := t.TempDir()
	server := start(t, "--data", dir, "--shutdown-grace", "1h", "--workers", "2")
	cancelled := server.submit(endless)
	server.awaitRunning(cancelled, 0)
	finished := server.submit(slow)
	server.awaitRunning(finished, 0)
	must(0, server.Terminate())
	for must(server.Call("GET /readyz", nil)).Status != 503 {
		runtime.Gosched()
	}
	server.labels(finished)
	server.call(200, "POST /v1/jobs/"+cancelled+"/cancel", nil)
	must(0, server.Wait())

	server = start(t, "--data", dir, "--shutdown-grace", "0s")
	handedBack := server.submit(endless)
	server.awaitRunning(handedBack, 0)
	must(0, server.Terminate())
	must(0, server.Wait())
	start(t, "--data", dir).awaitRunning(handedBack, 0)
}

func TestRetention(t *testing.T) {
	t.Parallel()
	server := start(t, "--data", t.TempDir(), "--retention", "1s")
	id := server.submit(quick)
	deadline := time.Now().Add(time.Minute)
	for now := range time.Tick(100 * time.Millisecond) {
		if must(server.Metric(`segmentd_storage_bytes{stream="files"}`)) == 0 {
			break
		}
		if now.After(deadline) {
			t.Fatal("the files are still stored")
		}
	}
	server.call(404, "GET /v1/jobs/"+id, nil)
}

func TestRefusalsToStart(t *testing.T) {
	t.Parallel()
	used, empty := t.TempDir(), filepath.Join(t.TempDir(), "keys")
	must(0, os.WriteFile(empty, nil, 0o600))
	address := strings.TrimPrefix(start(t, "--data", used).URL, "http://")
	must(0, play(t, "server", "--healthcheck", "--addr", address).Run())
	for cause, args := range map[string][]string{
		"in use by another server": nil,
		"--api-keys-file, or":      {"--addr", ":0"},
		"no key":                   {"--api-keys-file", empty},
		"needs --nats":             {"--role", "worker"},
		"give a unit":              {"--memory-limit", "512"},
		"--workers must be":        {"--workers", "0"},
		"--addr":                   {"--addr", address, "--data", t.TempDir()},
	} {
		// On the folder in use, so that none can start by mistake.
		output, err := play(t, "server", append([]string{"--data", used}, args...)...).CombinedOutput()
		if err == nil || !strings.Contains(string(output), cause) {
			t.Errorf("%v: %v: %s", args, err, output)
		}
	}
}

func TestHostsOffLoopback(t *testing.T) {
	for _, c := range []struct {
		flags flags
		ip    net.IP
		want  []string
	}{
		{flags{Addr: "laptop:80", AuthByProxy: true}, net.IPv6loopback, []string{"laptop"}},
		{flags{AuthByProxy: true}, nil, []string{"*"}},
		{flags{Addr: "b.test:80", Role: "worker", AllowedHosts: []string{"a.test"}}, nil, []string{"a.test", "b.test"}},
	} {
		if _, hosts, err := c.flags.access(&net.TCPAddr{IP: c.ip}); err != nil || !slices.Equal(hosts, c.want) {
			t.Errorf("%+v: %v, %v", c, hosts, err)
		}
	}
}
