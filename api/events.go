package api

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"

	"segmentd/service"
)

// keepAlive is well within the minute after which proxies close a silent stream.
const keepAlive = 15 * time.Second

func (s *server) events(w http.ResponseWriter, r *http.Request) error {
	if _, err := readQuery(r); err != nil {
		return err
	}
	started := false
	for job, err := range s.service.Follow(r.Context(), visitOf(r).owner, chi.URLParam(r, "id"), keepAlive) {
		if !started {
			if err != nil {
				return err
			}
			w.Header().Set("Content-Type", "text/event-stream")
			w.Header().Set("Cache-Control", "no-store")
			w.Header().Set("X-Accel-Buffering", "no") // or nginx holds the events back
			started = true
		}
		switch {
		case err != nil:
			sendEvent(w, "error", problemOf(service.Explain(err)))
		case job.Status.Active():
			sendEvent(w, "progress", documentOf(job))
		default:
			sendEvent(w, "done", documentOf(job))
		}
	}
	return nil
}

// sendEvent needs no error: a failed write ends the request's context.
func sendEvent[T any](w http.ResponseWriter, name string, value T) {
	if data, err := json.Marshal(value); err == nil {
		_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", name, data)
		_ = http.NewResponseController(w).Flush()
	}
}
