package api

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/google/uuid"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"segmentd/service"
)

type metrics struct {
	requests, refusals *prometheus.CounterVec
	duration           *prometheus.HistogramVec
	inFlight           prometheus.Gauge
}

func newMetrics(registry prometheus.Registerer) *metrics {
	with := promauto.With(registry)
	m := &metrics{
		requests: with.NewCounterVec(prometheus.CounterOpts{Name: "http_requests_total", Help: "Requests answered."}, []string{"route", "method", "code"}),
		refusals: with.NewCounterVec(prometheus.CounterOpts{Name: "refusals_total", Help: "Requests answered with a problem document."}, []string{"reason"}),
		duration: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "http_request_duration_seconds", Help: "Time to answer, with any wait that was asked for.", Buckets: service.SecondsBuckets,
		}, []string{"route", "method"}),
		inFlight: with.NewGauge(prometheus.GaugeOpts{Name: "http_requests_in_flight", Help: "Requests being answered."}),
	}
	for reason := range statuses {
		m.refusals.WithLabelValues(string(reason))
	}
	return m
}

// visit is what the layers learn of one request.
type visit struct {
	id, owner, job string
	reason         service.Reason
	fault          error
}

type visitKey struct{}

func visitOf(r *http.Request) *visit { return r.Context().Value(visitKey{}).(*visit) }

var (
	plainID      = regexp.MustCompile(`^[\w.-]{1,64}$`)
	knownMethods = []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodDelete}
)

// observe gives a request its id, and logs and counts its answer. It records the route's pattern,
// never the path, so that nothing a caller types becomes a label.
func (s *server) observe(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start, seen := time.Now(), &visit{id: r.Header.Get("X-Request-Id")}
		if !plainID.MatchString(seen.id) {
			seen.id = uuid.NewString()
		}
		w.Header().Set("X-Request-Id", seen.id)
		response := &pacedWriter{ResponseWriter: w, stall: s.Limits.Stall, status: http.StatusOK}
		s.metrics.inFlight.Inc()
		defer s.metrics.inFlight.Dec()

		next.ServeHTTP(response, r.WithContext(context.WithValue(r.Context(), visitKey{}, seen)))

		seconds, route, method := time.Since(start).Seconds(), cmp.Or(chi.RouteContext(r.Context()).RoutePattern(), "other"), "other"
		if slices.Contains(knownMethods, r.Method) {
			method = r.Method
		}
		s.metrics.requests.WithLabelValues(route, method, strconv.Itoa(response.status)).Inc()
		s.metrics.duration.WithLabelValues(route, method).Observe(seconds)
		if id := chi.URLParam(r, "id"); seen.job == "" && uuid.Validate(id) == nil {
			seen.job = id
		}
		s.Log.LogAttrs(r.Context(), seen.level(route), "request", append(seen.attributes(),
			slog.String("method", method), slog.String("route", route), slog.Int("status", response.status), slog.Float64("seconds", seconds))...)
	})
}

func (v *visit) level(route string) slog.Level {
	switch {
	case v.reason == service.Internal:
		return slog.LevelError
	case v.fault != nil:
		return slog.LevelWarn
	case v.reason != "" || strings.HasPrefix(route, "/v1/"):
		return slog.LevelInfo
	default:
		return slog.LevelDebug
	}
}

func (v *visit) attributes() []slog.Attr {
	all := []slog.Attr{
		slog.String("request_id", v.id), slog.String("job_id", v.job), slog.String("owner", fmt.Sprintf("%.8s", v.owner)),
		slog.String("reason", string(v.reason)),
	}
	if v.fault != nil {
		all = append(all, slog.String("error", v.fault.Error()))
	}
	return slices.DeleteFunc(all, func(a slog.Attr) bool { return a.Value.String() == "" })
}

func (s *server) recoverPanics(next http.Handler) http.Handler {
	return s.handle(func(w http.ResponseWriter, r *http.Request) (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		next.ServeHTTP(w, r)
		return nil
	})
}
