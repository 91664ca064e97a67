package main

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"time"

	"segmentd/store"
)

// overhead is the client's time less the stages that the job reports.
func (r *run) overhead() error {
	const requests = 60
	server, err := r.start("overhead")
	if err != nil {
		return err
	}
	defer server.Kill()
	tasks := photos(6)
	var wholes, overheads []time.Duration
	for i := range requests {
		start := time.Now()
		job, err := tasks[i%len(tasks)].serve(server)
		if err != nil {
			return err
		}
		rest := time.Since(start)
		wholes = append(wholes, rest)
		for _, seconds := range job.Result.Seconds {
			rest -= time.Duration(seconds * float64(time.Second))
		}
		overheads = append(overheads, rest)
	}
	table(fmt.Sprintf("Service overhead (a 481×321 JPEG of %d kB, median of %d)", len(tasks[0].image)/1000, requests), "Measure", "Time", "Target")
	row("Upload to downloaded labels", milliseconds(median(wholes)), "")
	row("Of that, beyond decode and solve", milliseconds(median(overheads)), "20 ms; goal 10 ms")
	return nil
}

// throughput alternates the two sides, so that both meet the same machine.
func (r *run) throughput() error {
	const rounds, batch = 4, 60
	server, err := r.start("throughput")
	if err != nil {
		return err
	}
	defer server.Kill()
	tasks := photos(6)
	var bare, served time.Duration
	for range rounds {
		library, err := timeAll(batch, 1, func(i int) error { _, err := tasks[i%len(tasks)].solve(); return err })
		if err != nil {
			return err
		}
		http, err := timeAll(batch, 3, func(i int) error { _, err := tasks[i%len(tasks)].serve(server); return err })
		if err != nil {
			return err
		}
		bare, served = bare+library, served+http
	}
	metrics, err := readMetrics(server, "process_cpu_seconds_total", `segmentd_storage_bytes{stream="files"}`, `segmentd_storage_bytes{stream="jobs"}`)
	if err != nil {
		return err
	}
	server.Kill()
	expiry, err := timeRetention(filepath.Join(r.dir, "throughput"))
	if err != nil {
		return err
	}
	const jobs = rounds * batch
	table("Sustained throughput (default requests, 481×321; the client shares the cores)", "Measure", "Value", "Target")
	row("Library: decode and solve, a picture on each core", fmt.Sprintf("%.1f a second", jobs/bare.Seconds()), "")
	row("Server: upload to downloaded labels", fmt.Sprintf("%.1f a second", jobs/served.Seconds()), "")
	row("Server against library", fmt.Sprintf("%.0f%%", 100*bare.Seconds()/served.Seconds()), "85%")
	row("Server CPU time per job", fmt.Sprintf("%.1f ms", 1000*metrics[0]/jobs), "")
	row("Retention's time per job", milliseconds(expiry/jobs), "")
	row("Stored per job, beyond the upload", fmt.Sprintf("%.1f kB", (metrics[1]+metrics[2])/jobs/1000-meanSize(tasks)/1000), "")
	return nil
}

// timeRetention expires a whole store, with no time for overwriting, as under a load that leaves none.
func timeRetention(dir string) (time.Duration, error) {
	ctx := context.Background()
	jobs, err := store.Open(ctx, store.Config{Dir: dir, Log: slog.Default()})
	if err != nil {
		return 0, err
	}
	defer jobs.Close()
	// The first sweep also looks for what a crash left.
	if err := jobs.Sweep(ctx, time.Time{}, 0); err != nil {
		return 0, err
	}
	start := time.Now()
	err = jobs.Sweep(ctx, start, 0)
	return time.Since(start), err
}

func meanSize(tasks []task) (bytes float64) {
	for _, t := range tasks {
		bytes += float64(len(t.image)) / float64(len(tasks))
	}
	return bytes
}
