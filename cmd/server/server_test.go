package main

import (
	"bytes"
	"crypto/rand"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"segmentd/cmd/server/servertest"
)

func TestAcceptedJobsSurviveKills(t *testing.T) {
	t.Parallel()
	gate, args := newGate(t), []string{"--data", t.TempDir(), "--workers", "1"}
	server := gate.start(args...)
	interrupted := server.submit(held)
	accepted := map[string]string{interrupted: held}
	for range 2 {
		gate.await()
		for range 3 {
			accepted[server.submit(quick)] = quick
		}
		server.Kill()
		server = gate.start(args...)
	}
	gate.open()
	want := map[string][]byte{held: server.labels(server.submit(held)), quick: server.labels(server.submit(quick))}
	for id, query := range accepted {
		if !bytes.Equal(server.labels(id), want[query]) {
			t.Errorf("job %s has other labels than an undisturbed run", id)
		}
	}
	if job := server.wait(interrupted); job.Interruptions != 2 {
		t.Errorf("%+v", job)
	}
}

func TestJobThatOutlivesSixWorkersFailsAlone(t *testing.T) {
	t.Parallel()
	gate, args := newGate(t), []string{"--data", t.TempDir(), "--workers", "2"}
	server := gate.start(args...)
	suspect, bystander := server.submit(held), ""
	for deaths := range 6 {
		gate.await()
		if deaths == 3 {
			bystander = server.submit(quick)
		}
		server.Kill()
		server = gate.start(args...)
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
	gate, dir := newGate(t), t.TempDir()
	server := gate.start("--data", dir, "--shutdown-grace", "1h")
	finished := server.submit(held)
	gate.await()
	must(0, server.Terminate())
	for must(server.Call("GET /readyz", nil)).Status != 503 {
		runtime.Gosched()
	}
	gate.release()
	must(0, server.Wait())

	server = gate.start("--data", dir, "--shutdown-grace", "0s")
	server.call(200, "GET /v1/jobs/"+finished+"/labels.png", nil)
	handedBack := server.submit(held)
	gate.await()
	must(0, server.Terminate())
	must(0, server.Wait())
	if job := start(t, "--data", dir).wait(handedBack); job.Status != "succeeded" || job.Interruptions != 0 {
		t.Errorf("%+v", job)
	}
}

func TestClickPassesABacklogWithoutKeys(t *testing.T) {
	t.Parallel()
	gate := newGate(t)
	server := gate.start("--data", t.TempDir(), "--workers", "1")
	for range 3 {
		server.call(202, "POST /v1/segment?graph=pixels&"+held, scene(300, 200))
	}
	gate.await()
	waited := server.call(200, "POST /v1/segment?wait=120", photo).Job().ID
	server.labels(server.call(202, "POST /v1/jobs/"+waited+"/refine", nil).Job().ID)
	server.headers = []string{"Origin", server.URL}
	server.labels(server.submit(quick))
}

func TestDeleteLeavesNothingInTheFolder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	server := start(t, "--data", dir)
	server.labels(server.submit(quick))
	id := server.submitOnce("private-key", "k=3&seed=8642097531")
	server.labels(id)
	server.labels(server.submit(quick))
	search := func() (found int) {
		must(0, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
			content, _ := os.ReadFile(path)
			found += len(regexp.MustCompile(id+"|8642097531|private-key|fingerprint").FindAll(content, -1))
			return nil
		}))
		return found
	}
	before := search()
	server.call(204, "DELETE /v1/jobs/"+id, nil)
	if after := search(); before == 0 || after != 0 {
		t.Errorf("%d traces before, and %d after", before, after)
	}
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
		"from 1 B to 16 MiB":       {"--max-json", "17MiB"},
		"from 0 to 1000000":        {"--max-points", "1000001"},
		"from 0 to 100000,":        {"--max-pairs", "100001"},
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

func TestEveryAddressIsServedOnlyWithAKey(t *testing.T) {
	t.Parallel()
	key, keys := rand.Text(), filepath.Join(t.TempDir(), "keys")
	must(0, os.WriteFile(keys, []byte(key), 0o600))
	server := start(t, "--data", t.TempDir(), "--addr", ":0", "--api-keys-file", keys)
	server.URL = "http://127.0.0.1:" + must(url.Parse(server.URL)).Port()
	for token, want := range map[string]int{"": 401, key + "x": 401, key: 200} {
		request := must(http.NewRequest(http.MethodGet, server.URL+"/v1/jobs", nil))
		request.Host = "segmentd.test"
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := servertest.Client.Do(request)
		must(0, err)
		if response.Body.Close(); response.StatusCode != want {
			t.Errorf("status %d, want %d", response.StatusCode, want)
		}
	}
	if server.Kill(); strings.Contains(server.Log(), key) {
		t.Error("the key is in the log")
	}
}

func TestMemoryLimitFollowsTheContainer(t *testing.T) {
	const gib = 1 << 30
	for _, c := range []struct {
		flag      byteSize
		container memlimit.Provider
		want      int64
	}{
		{0, memlimit.Limit(gib), gib},
		{2 * gib, memlimit.Limit(gib), gib},
		{gib, memlimit.Limit(2 * gib), gib},
		{0, func() (uint64, error) { return 0, memlimit.ErrNoLimit }, int64(must(memlimit.FromSystem()) / 4 * 3)},
	} {
		if got := must((&flags{MemoryLimit: c.flag}).memoryLimit(c.container)); got != c.want {
			t.Errorf("--memory-limit %v: %d, want %d", c.flag, got, c.want)
		}
	}
}
