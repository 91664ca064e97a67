package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

// TestServerFollowsItsCgroup shows the server a mock /proc, in a mount namespace of its own.
func TestServerFollowsItsCgroup(t *testing.T) {
	t.Parallel()
	proc, cgroup := t.TempDir(), t.TempDir()
	inNamespace := []string{"--map-root-user", "--mount", "sh", "-c", `mount --bind "$0" /proc && exec "$@"`, proc}
	if output, err := exec.Command("unshare", append(inNamespace, "true")...).CombinedOutput(); err != nil {
		t.Skipf("needs Linux's user namespaces: %v: %s", err, output)
	}
	must(0, os.Mkdir(filepath.Join(proc, "self"), 0o700))
	for name, content := range map[string]string{
		filepath.Join(proc, "self", "cgroup"):    "0::/",
		filepath.Join(proc, "self", "mountinfo"): fmt.Sprintf("1 0 0:1 / %s rw - cgroup2 cgroup2 rw", cgroup),
		filepath.Join(cgroup, "memory.max"):      fmt.Sprint(300 << 20),
		filepath.Join(cgroup, "cpu.max"):         "150000 100000",
	} {
		must(0, os.WriteFile(name, []byte(content+"\n"), 0o600))
	}
	command := play(t, "server", "--data", t.TempDir(), "--memory-limit", "1GiB")
	command.Path, command.Args = must(exec.LookPath("unshare")), slices.Concat([]string{"unshare"}, inNamespace, command.Args)
	command.Env = append(command.Env, "GOMAXPROCS=")
	server := launch(t, command)
	for series, want := range map[string]int{"segmentd_memory_limit_bytes": 300 << 20, "segmentd_workers": min(2, runtime.NumCPU())} {
		if got := must(server.Metric(series)); got != float64(want) {
			t.Errorf("%s is %v, want %d", series, got, want)
		}
	}
	server.call(422, "POST /v1/segment?graph=pixels&k=200", scene(1000, 800))
	server.labels(server.submit(quick))
}
