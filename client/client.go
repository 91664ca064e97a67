// Package client calls a segmentd server.
//
// It waits as long as a full server asks it to, and repeats a request that fails on the way a few
// times. A submission carries an idempotency key, so a repeat never makes a second job.
package client

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-cleanhttp"
	"github.com/hashicorp/go-retryablehttp"
)

const (
	// maxFaults failures in a row, with doubling pauses, outlast a restart of half a minute.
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
	transport := cleanhttp.DefaultPooledTransport()
	transport.ResponseHeaderTimeout = silence
	return &Client{base, strings.TrimSpace(key), &http.Client{Transport: transport}}, nil
}

// Problem is a refusal by the server, or the cause of a job's failure (RFC 9457).
type Problem struct {
	Status int    `json:"status"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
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
func (c *Client) do(ctx context.Context, call call) ([]byte, error) {
	address := c.base.JoinPath(call.path)
	address.RawQuery = call.query.Encode()
	request, err := retryablehttp.NewRequestWithContext(ctx, call.method, address.String(), call.body)
	if err != nil {
		return nil, err
	}
	if call.header != nil {
		request.Header = call.header
	}
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := c.retrier(call.faults).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return body, err
	}
	problem := &Problem{Status: response.StatusCode, Title: http.StatusText(response.StatusCode)}
	_ = json.Unmarshal(body, problem) // A proxy's answer is no problem document, and keeps its status alone.
	return nil, problem
}

// retrier sits out every 429, for as long as Retry-After says, and so many other failures in a row.
func (c *Client) retrier(allowed int) *retryablehttp.Client {
	faults := 0
	return &retryablehttp.Client{
		HTTPClient: c.http, RetryMax: math.MaxInt32, RetryWaitMin: firstPause, RetryWaitMax: longPause,
		Backoff: retryablehttp.DefaultBackoff, ErrorHandler: retryablehttp.PassthroughErrorHandler,
		CheckRetry: func(ctx context.Context, response *http.Response, err error) (bool, error) {
			if faults++; response != nil && response.StatusCode == http.StatusTooManyRequests {
				faults = 0
			}
			again, err := retryablehttp.DefaultRetryPolicy(ctx, response, err)
			return again && faults <= allowed, err
		},
	}
}

// Ping tells at once whether there is a server, and whether it takes the key.
func (c *Client) Ping(ctx context.Context) error {
	if _, err := c.do(ctx, call{method: http.MethodGet, path: "v1/jobs", query: url.Values{"limit": {"1"}}}); err != nil {
		return fmt.Errorf("the server at %s cannot be used: %w", c.base.Redacted(), err)
	}
	return nil
}
