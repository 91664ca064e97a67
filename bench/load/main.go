// Command load measures the server as a real process on loopback: its overhead, its throughput,
// its behaviour under overload and kills, and a full store. It prints Markdown, and fails if a job
// is lost or wrong. It reads peak memory from /proc, so it needs Linux.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"segmentd/cmd/server/servertest"
)

type run struct {
	Suites []string `arg:"" optional:"" enum:"overhead,throughput,faults,stored" default:"overhead,throughput,faults,stored" help:"Any of ${enum}."`
	Jobs   int      `default:"2000" help:"Jobs in the fault run."`
	Kills  int      `default:"20" help:"Times that it kills the server."`
	Memory int      `default:"400" help:"Its --memory-limit, in MiB."`
	Stored int      `default:"100000" help:"Jobs in the full store."`
	Server string   `type:"existingfile" help:"A built server (default: build this checkout's)."`

	dir string
}

func main() {
	var r run
	parsed := kong.Parse(&r, kong.Name("load"))
	parsed.FatalIfErrorf(r.all())
}

func (r *run) all() (err error) {
	if r.dir, err = os.MkdirTemp("", "segmentd-load"); err != nil {
		return err
	}
	defer os.RemoveAll(r.dir)
	if r.Server == "" {
		r.Server = filepath.Join(r.dir, "server")
		if output, err := exec.Command("go", "build", "-o", r.Server, "segmentd/cmd/server").CombinedOutput(); err != nil {
			return fmt.Errorf("building the server: %w\n%s", err, output)
		}
	}
	suites := map[string]func() error{"overhead": r.overhead, "throughput": r.throughput, "faults": r.faults, "stored": r.stored}
	for _, name := range r.Suites {
		if err := suites[name](); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// start runs a server on the named folder of the run's.
func (r *run) start(folder string, args ...string) (*servertest.Process, error) {
	return servertest.Start(exec.Command(r.Server, append([]string{"--addr", "127.0.0.1:0", "--data", filepath.Join(r.dir, folder)}, args...)...))
}

// peakMiB is the process's highest resident memory so far.
func peakMiB(server *servertest.Process) (float64, error) {
	_, peak := servertest.Resident(server.Command.Process.Pid)
	if !(peak > 0) {
		return 0, errors.New("/proc does not show the server's memory")
	}
	return peak / (1 << 20), nil
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

func table(title string, header ...string) {
	fmt.Printf("\n### %s\n\n", title)
	row(header...)
	fmt.Println(strings.Repeat("|---", len(header)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func readMetrics(server *servertest.Process, series ...string) ([]float64, error) {
	values := make([]float64, len(series))
	for i, name := range series {
		var err error
		if values[i], err = server.Metric(name); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return values, nil
}
