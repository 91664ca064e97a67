package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/url"
	"time"

	"segmentd/client"
	"segmentd/solver"
)

// request is one job. Without an image, it refines the job named by parent.
type request struct {
	query                         string
	image, constraints, scribbles []byte
	parent                        string
}

// onPixels is the query of the papers' pipeline.
func onPixels(method, affinity string, k int) string {
	return fmt.Sprintf("method=%s&graph=pixels&affinity=%s&rounding=kmeans&k=%d", method, affinity, k)
}

func (r request) key() string {
	return fmt.Sprint(r.query, " ", crc32.ChecksumIEEE(r.image), crc32.ChecksumIEEE(r.constraints), crc32.ChecksumIEEE(r.scribbles))
}

// sample is one run of ours, from the upload's first byte to the last of labels.png.
type sample struct {
	ID      string
	Result  solver.Summary
	seconds float64
	// first is the seconds of a server's first run, peak its resident bytes after that, and growth those above its idle state.
	first, peak, growth float64
	// estimate is the bytes that admission set aside.
	estimate float64
	failure  error
}

func (s sample) elapsed() float64 { return s.seconds }

func (s sample) String() string {
	switch {
	case s.failure != nil:
		return s.failure.Error()
	case !s.Result.Converged:
		return span(s.seconds) + "†"
	}
	return span(s.seconds)
}

func (srv *server) segment(ctx context.Context, r request, limit time.Duration) (sample, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("over %s", limit))
	defer cancel()
	params, err := url.ParseQuery("wait=30&" + r.query)
	if err != nil {
		return sample{}, err
	}
	start := time.Now()
	job, err := srv.Segment(ctx, client.Request{Parent: r.parent, Params: params, Image: r.image, Constraints: r.constraints, Scribbles: r.scribbles})
	if err == nil {
		_, err = srv.Download(ctx, job.ID, "labels.png", nil)
	}
	if err != nil {
		return sample{}, cmp.Or(context.Cause(ctx), err)
	}
	result := sample{ID: job.ID, seconds: time.Since(start).Seconds(), estimate: float64(job.MemoryEstimate)}
	err = json.Unmarshal(job.Result, &result.Result)
	return result, err
}
