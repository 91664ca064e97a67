// Package client calls a segmentd server.
//
// It waits as long as a full server asks it to, and repeats a request that fails on the way a few
// times. A submission carries an idempotency key, so a repeat never makes a second job.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	// maxFaults failures in a row, with doubling pauses, outlast a restart of most of a minute.
	maxFaults  = 8
	firstPause = 250 * time.Millisecond
	longPause  = 15 * time.Second
	// silence is how long a server may take to start an answer; a long poll is shorter.
	silence = 2 * time.Minute
)

// Client is safe for concurrent use.
type Client struct {
	base *url.URL
	key  string
	http *http.Client
}

// New returns a client of the server at an address such as "localhost:8080" or "https://example.com/segmentd".
// The key may be empty.
func New(address, key string) (*Client, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, fmt.Errorf("%q is not an address like http://localhost:8080", address)
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout, transport.MaxIdleConnsPerHost = silence, transport.MaxIdleConns
	return &Client{base, strings.TrimSpace(key), &http.Client{Transport: transport}}, nil
}

// Problem is a refusal by the server, or the cause of a job's failure (RFC 9457).
type Problem struct {
	Status int    `json:"status"`
	Title  string `json:"title"`
	Detail string `json:"detail"`

	retryAfter string
}

func (p *Problem) Error() string {
	if p.Detail != "" {
		return p.Detail
	}
	return fmt.Sprintf("the server answered %d %s", p.Status, p.Title)
}

// call is one request.
type call struct {
	method, path string
	query        url.Values
	header       http.Header
	body         []byte
	// faults is how many failures to sit out.
	faults int
}

// do returns the body of a successful answer. Any other answer is a *Problem.
// It sits out every 429, and call.faults other failures in a row that may pass.
func (c *Client) do(ctx context.Context, call call) ([]byte, error) {
	backoff := firstPause
	for faults := 0; ; backoff = min(longPause, 2*backoff) {
		body, err := c.try(ctx, call)
		pause := backoff
		problem, answered := errors.AsType[*Problem](err)
		if answered {
			pause = retryAfter(problem.retryAfter, backoff)
		}
		switch {
		case answered && problem.Status == http.StatusTooManyRequests:
			faults = 0
		case err == nil, answered && problem.Status < http.StatusInternalServerError, faults == call.faults:
			return body, err
		default:
			faults++
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// retryAfter reads the header of that name, which is seconds or a date.
func retryAfter(header string, otherwise time.Duration) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(time.Until(date), firstPause)
	}
	return otherwise
}

func (c *Client) try(ctx context.Context, call call) ([]byte, error) {
	address := c.base.JoinPath(call.path)
	address.RawQuery = call.query.Encode()
	request, err := http.NewRequestWithContext(ctx, call.method, address.String(), bytes.NewReader(call.body))
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, call.header)
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return body, err
	}
	problem := &Problem{Title: http.StatusText(response.StatusCode), retryAfter: response.Header.Get("Retry-After")}
	_ = json.Unmarshal(body, problem) // A proxy's answer is no problem document, and keeps its status alone.
	problem.Status = response.StatusCode
	return nil, problem
}

// Ping tells at once whether there is a server, and whether it takes the key.
func (c *Client) Ping(ctx context.Context) error {
	if _, err := c.do(ctx, call{method: http.MethodGet, path: "v1/jobs", query: url.Values{"limit": {"1"}}}); err != nil {
		return fmt.Errorf("the server at %s cannot be used: %w", c.base.Redacted(), err)
	}
	return nil
}
