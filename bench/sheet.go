package main

import (
	"math"
	"strconv"

	"segmentd/eval/table"
)

// sheet is a table of requests that each had a server to themselves, beside the time to decode a JPEG of their size.
type sheet struct {
	rows *table.Table
	// The least and the most of the memory estimate over the measured growth.
	least, most float64
	failed      int
}

func newSheet(r *report, title string, columns ...string) *sheet {
	columns = append(columns, "Upload to labels († at the iteration cap)", "Over image/jpeg", "Peak memory", "Above idle", "Estimate")
	return &sheet{rows: r.table(title, columns...), least: math.Inf(1)}
}

func (h *sheet) add(run sample, floor float64, names ...string) {
	h.rows.Add(append(names, run.String(), times(run.seconds/floor), megabytes(run.peak), megabytes(run.growth), megabytes(run.estimate))...)
	if run.failure != nil {
		h.failed++
		return
	}
	h.least, h.most = min(h.least, run.estimate/run.growth), max(h.most, run.estimate/run.growth)
}

func (h *sheet) judge(r *report) {
	r.target("Requests that were refused, failed or ran out of time", strconv.Itoa(h.failed), "0", h.failed == 0)
	r.atLeast("Memory estimate over the measured growth, least", h.least, 1, times)
	r.atMost("Memory estimate over the measured growth, most", h.most, 2, times)
}
