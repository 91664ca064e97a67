package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"
)

func serve(t *testing.T, handler http.HandlerFunc) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	c, err := New(server.URL+"/behind/a/proxy/", "secret")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAFullServerIsWaitedForAsLongAsItAsks(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	var refused atomic.Pointer[time.Time]
	var key atomic.Value
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		file, _, err := r.FormFile("image")
		if err != nil {
			t.Error(err)
			return
		}
		image, _ := io.ReadAll(file)
		key.CompareAndSwap(nil, r.Header.Get("Idempotency-Key"))
		if string(image) != "pixels" || key.Load() == "" || key.Load() != r.Header.Get("Idempotency-Key") ||
			r.Header.Get("Authorization") != "Bearer secret" || r.URL.Path != "/behind/a/proxy/v1/segment" {
			t.Errorf("a repeat differs: %s %q %v", r.URL, image, r.Header)
		}
		switch n := calls.Add(1); {
		case n < 3*maxFaults:
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		case n == 3*maxFaults:
			refused.Store(new(time.Now()))
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		default:
			if pause := time.Since(*refused.Load()); pause < time.Second {
				t.Errorf("it came back after %v", pause)
			}
			fmt.Fprint(w, `{"id": "a", "status": "succeeded"}`)
		}
	})
	if job, err := c.Segment(t.Context(), Request{Image: []byte("pixels")}); err != nil || job.ID != "a" {
		t.Errorf("got %+v, %v", job, err)
	}
}

func TestFailuresEndWithTheServersWords(t *testing.T) {
	for status, wantCalls := range map[int]int32{http.StatusUnprocessableEntity: 1, http.StatusServiceUnavailable: 1 + maxFaults, http.StatusOK: 1} {
		var calls atomic.Int32
		c := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			calls.Add(1)
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(status)
			fmt.Fprint(w, `{"id": "a", "detail": "the cause", "error": {"detail": "the cause"}}`)
		})
		_, err := c.Segment(t.Context(), Request{})
		if !errors.As(err, new(*Problem)) || err.Error() != "the cause" || calls.Load() != wantCalls {
			t.Errorf("status %d: %v after %d calls", status, err, calls.Load())
		}
	}
}

func TestGivingUpCancelsTheJob(t *testing.T) {
	ctx, giveUp := context.WithCancel(t.Context())
	var cancelled atomic.Bool
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			giveUp()
			<-r.Context().Done()
			return
		}
		cancelled.Store(r.URL.Path == "/behind/a/proxy/v1/jobs/a/cancel")
		fmt.Fprint(w, `{"id": "a", "status": "running"}`)
	})
	if job, err := c.Segment(ctx, Request{}); !errors.Is(err, context.Canceled) || !cancelled.Load() || job.ID != "a" {
		t.Errorf("got %+v, %v, and cancelled is %v", job, err, cancelled.Load())
	}
}
