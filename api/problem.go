package api

import (
	"cmp"
	"encoding/json"
	"net/http"

	"segmentd/service"
)

// The reasons that only HTTP has.
const (
	unauthorized  service.Reason = "unauthorized"
	foreignOrigin service.Reason = "foreign_origin"
	badMethod     service.Reason = "bad_method"
	stalled       service.Reason = "stalled"
	otherVersion  service.Reason = "precondition_failed"
	badRange      service.Reason = "bad_range"
)

var statuses = map[service.Reason]int{
	service.Malformed:     http.StatusBadRequest,
	unauthorized:          http.StatusUnauthorized,
	foreignOrigin:         http.StatusForbidden,
	service.NotFound:      http.StatusNotFound,
	badMethod:             http.StatusMethodNotAllowed,
	stalled:               http.StatusRequestTimeout,
	service.NoResult:      http.StatusConflict,
	otherVersion:          http.StatusPreconditionFailed,
	service.TooLarge:      http.StatusRequestEntityTooLarge,
	service.Unsupported:   http.StatusUnsupportedMediaType,
	badRange:              http.StatusRequestedRangeNotSatisfiable,
	service.Unprocessable: http.StatusUnprocessableEntity,
	service.OverMemory:    http.StatusUnprocessableEntity,
	service.QueueFull:     http.StatusTooManyRequests,
	service.Busy:          http.StatusTooManyRequests,
	service.Internal:      http.StatusInternalServerError,
	service.Interrupted:   http.StatusInternalServerError,
	service.DataLost:      http.StatusInternalServerError,
	service.StorageFull:   http.StatusServiceUnavailable,
	service.Unavailable:   http.StatusServiceUnavailable,
	service.Deadline:      http.StatusGatewayTimeout,
}

// retryAfter is in seconds. A place in the queue opens whenever a job starts.
var retryAfter = map[service.Reason]string{service.QueueFull: "1", service.Busy: "1", service.Unavailable: "5", service.StorageFull: "60"}

// statusClientGone is nginx's code for a request whose client did not wait for the answer.
const statusClientGone = 499

// problem is an RFC 9457 document.
type problem struct {
	Type      string         `json:"type"`
	Title     string         `json:"title"`
	Status    int            `json:"status"`
	Detail    string         `json:"detail"`
	Reason    service.Reason `json:"reason"`
	RequestID string         `json:"request_id,omitempty"`
}

func problemOf(cause *service.Error) *problem {
	if cause == nil {
		return nil
	}
	status := cmp.Or(statuses[cause.Reason], http.StatusInternalServerError)
	return &problem{Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: cause.Detail, Reason: cause.Reason}
}

func (s *server) refuse(w http.ResponseWriter, r *http.Request, err error) {
	answer, visit := problemOf(service.Explain(err)), visitOf(r)
	if r.Context().Err() != nil && answer.Status >= http.StatusInternalServerError {
		w.WriteHeader(statusClientGone)
		return
	}
	answer.RequestID, visit.reason = visit.id, answer.Reason
	if answer.Status >= http.StatusInternalServerError {
		visit.fault = err
	}
	s.metrics.refusals.WithLabelValues(string(answer.Reason)).Inc()
	if seconds, ok := retryAfter[answer.Reason]; ok {
		w.Header().Set("Retry-After", seconds)
	}
	_ = writeJSON(w, answer.Status, "application/problem+json", answer) // it has only strings and a number
}

// writeJSON fails only before it has written anything.
func writeJSON[T any](w http.ResponseWriter, status int, mediaType string, value T) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n')) // a client that has gone cannot be told
	return nil
}
