package main

import "fmt"

type row struct {
	title  string
	panels []panel
}

type panel struct {
	title, unit, help string
	queries           []query
}

type query struct{ legend, expr string }

// Every server reports the same queue and storage, so those take the max. The rest add up.
var rows = []row{
	{"Requests", []panel{
		{"Requests", "reqps", "By status code, without probes and scrapes.", []query{
			{"{{code}}", rate("http_requests_total"+apiRoutes, "code")}}},
		{"Latency, 95th percentile", "s", "Requests that wait for a job include the wait.", []query{
			{"{{method}} {{route}}", quantile(0.95, "http_request_duration_seconds", apiRoutes, "route, method")}}},
		{"Refusals", "reqps", "Requests that were turned away, by cause.", []query{
			{"{{reason}}", rate("refusals_total", "reason")}}},
	}},
	{"Queue", []panel{
		{"Queue depth", "short", "At the limit, submissions get 429.", []query{
			{"jobs", "max(segmentd_queue_depth)"},
			{"limit", "max(segmentd_queue_limit)"}}},
		{"Wait in the queue", "s", "From acceptance until a worker starts the job.", []query{
			{"median", quantile(0.5, "queue_wait_seconds", "", "")},
			{"95th percentile", quantile(0.95, "queue_wait_seconds", "", "")},
			{"oldest job", "max(segmentd_queue_oldest_seconds)"}}},
		{"Workers", "short", "Idle workers beside a deep queue mean that memory is the limit.", []query{
			{"busy", "sum(segmentd_workers_busy)"},
			{"all", "sum(segmentd_workers)"}}},
		{"Jobs", "ops", "A job is interrupted when its worker dies; it then runs again.", []query{
			{"submitted", rate("jobs_submitted_total", "")},
			{"{{status}}", rate("jobs_finished_total", "status")},
			{"interrupted", rate("job_interruptions_total", "")}}},
	}},
	{"Solver time", []panel{
		{"Job time, 95th percentile", "s", "On a worker, by method.", []query{
			{"{{method}}", quantile(0.95, "job_duration_seconds", "", "method")}}},
		{"Mean time per stage", "s", "By stage and method.", []query{
			{"{{stage}}, {{method}}", mean("stage_duration_seconds", "stage, method")}}},
		{"Pixels a second", "short", "Of the pictures that were segmented.", []query{
			{"{{method}}", rate("pixels_total", "method")}}},
	}},
	{"Solver results", []panel{
		{"Mean iterations", "short", "Of the embedding's solve.", []query{
			{"{{method}}", mean("solver_iterations", "method")}}},
		{"Unconverged solves and violations", "ops", "CCNCut often ends at its cap on iterations; NCut and FAST-GE should not.", []query{
			{"unconverged, {{method}}", rate("unconverged_total", "method")},
			{"violated constraints", rate("violations_total", "")}}},
		{"Picture cache", "ops", "A hit saves a refinement the decoding, cues and regions.", []query{
			{"{{outcome}}", rate("cache_requests_total", "outcome")}}},
	}},
	{"Resources", []panel{
		{"Memory", "bytes", "Workers reserve each job's estimate before they start it.", []query{
			{"resident", "sum(process_resident_memory_bytes" + ours + ")"},
			{"reserved", "sum(segmentd_memory_reserved_bytes)"},
			{"cache", "sum(segmentd_cache_bytes)"},
			{"limit", "sum(segmentd_memory_limit_bytes)"}}},
		{"Cores in use", "short", "By server.", []query{
			{"{{instance}}", "rate(process_cpu_seconds_total[$__rate_interval])" + ours}}},
		{"Storage", "bytes", "Free space is known only for the embedded store.", []query{
			{"{{stream}}", "max by (stream) (segmentd_storage_bytes)"},
			{"free", "min(segmentd_storage_free_bytes)"}}},
		{"Goroutines", "short", "They should fall back when the load does.", []query{
			{"{{instance}}", "go_goroutines" + ours}}},
	}},
}

const (
	apiRoutes = `{route=~"/v1/.*"}`
	// ours picks segmentd's processes, whatever the scrape job is called.
	ours = " and on (job, instance) segmentd_build_info"
)

func rate(counter, by string) string {
	return fmt.Sprintf("sum by (%s) (rate(segmentd_%s[$__rate_interval]))", by, counter)
}

func mean(histogram, by string) string {
	return rate(histogram+"_sum", by) + " / " + rate(histogram+"_count", by)
}

func quantile(q float64, histogram, selector, by string) string {
	if by != "" {
		by = ", " + by
	}
	return fmt.Sprintf("histogram_quantile(%g, %s)", q, rate(histogram+"_bucket"+selector, "le"+by))
}
