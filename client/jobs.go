package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/url"
	"time"
)

// Request is a picture to segment. It needs an Image or a Parent.
type Request struct {
	// Parent is the id of a job to refine.
	Parent                        string
	FileName                      string
	Params                        url.Values
	Image, Constraints, Scribbles []byte
	Truths                        [][]byte
}

// Job is a job as the server last told of it.
type Job struct {
	ID     string          `json:"id"`
	Status string          `json:"status"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  *Problem        `json:"error"`
	// MemoryEstimate is the bytes that the server set aside for it.
	MemoryEstimate int64 `json:"memory_estimate"`
}

func (j Job) active() bool { return j.Status == "queued" || j.Status == "running" }

// Segment submits a request and waits for its job to succeed. If ctx ends first, the job is cancelled.
// With an error, the job is as it was last seen, so its ID is set if it was accepted.
func (c *Client) Segment(ctx context.Context, r Request) (Job, error) {
	job, err := c.Submit(ctx, r)
	if err != nil {
		return job, err
	}
	path := "v1/jobs/" + url.PathEscape(job.ID)
	for err == nil && job.active() {
		var later Job
		if later, err = c.job(ctx, call{method: http.MethodGet, path: path, query: url.Values{"wait": {"30"}}}); err == nil {
			job = later
		}
	}
	switch {
	case err != nil && ctx.Err() != nil:
		farewell, stop := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer stop()
		_, _ = c.do(farewell, call{method: http.MethodPost, path: path + "/cancel"}) // At worst, the job runs for nobody.
	case err == nil && job.Error != nil:
		err = job.Error
	case err == nil && job.Status != "succeeded":
		err = fmt.Errorf("job %s was %s on the server", job.ID, job.Status)
	}
	return job, err
}

// Submit queues a request.
func (c *Client) Submit(ctx context.Context, r Request) (Job, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	add := func(part, fileName string, data []byte) {
		if data != nil {
			w, _ := form.CreateFormFile(part, fileName) // Writes to a buffer do not fail.
			_, _ = w.Write(data)
		}
	}
	add("image", cmp.Or(r.FileName, "image"), r.Image)
	add("constraints", "constraints.json", r.Constraints)
	add("scribbles", "scribbles.png", r.Scribbles)
	for _, truth := range r.Truths {
		add("truth", "truth.png", truth)
	}
	if err := form.Close(); err != nil {
		return Job{}, err
	}
	header := http.Header{"Content-Type": {form.FormDataContentType()}, "Idempotency-Key": {rand.Text()}}
	path := "v1/segment"
	if r.Parent != "" {
		path = "v1/jobs/" + url.PathEscape(r.Parent) + "/refine"
	}
	return c.job(ctx, call{method: http.MethodPost, path: path, query: r.Params, header: header, body: body.Bytes()})
}

func (c *Client) job(ctx context.Context, call call) (job Job, err error) {
	call.faults = maxFaults
	body, err := c.do(ctx, call)
	if err != nil {
		return job, err
	}
	if err := json.Unmarshal(body, &job); err != nil || job.ID == "" {
		return job, fmt.Errorf("%s did not answer with a job; is it a segmentd server?", c.base.Redacted())
	}
	return job, nil
}

// Download fetches a form of a job's result, such as "labels.png".
func (c *Client) Download(ctx context.Context, id, form string, options url.Values) ([]byte, error) {
	return c.do(ctx, call{method: http.MethodGet, path: "v1/jobs/" + url.PathEscape(id) + "/" + form, query: options, faults: maxFaults})
}
