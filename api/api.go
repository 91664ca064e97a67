// Package api is the HTTP face of the service. openapi.yaml is its contract.
package api

import (
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"segmentd"
	"segmentd/api/web"
	"segmentd/service"
	"segmentd/service/codec/form"
)

// Config holds the settings of the HTTP layer.
type Config struct {
	Keys       Keys     // with none, every caller is the same owner
	Hosts      []string // names accepted in the Host header beside loopback ones; "*" for any
	ProbesOnly bool     // for a worker
	Limits     Limits
	Version    string
	Metrics    prometheus.Gatherer
	Log        *slog.Logger
}

// Limits bound one request.
type Limits struct {
	Upload, JSON int64 // bytes
	Parts        int
	Stall        time.Duration // the longest pause in a transfer
}

type server struct {
	Config
	service *service.Service
	metrics *metrics
}

// New returns the routes, and registers their metrics.
func New(jobs *service.Service, config Config, registry prometheus.Registerer) chi.Router {
	s := &server{Config: config, service: jobs, metrics: newMetrics(registry)}
	router := chi.NewRouter()
	router.Use(s.observe, s.recoverPanics, s.guard, middleware.GetHead)
	router.NotFound(s.handle(noRoute))
	router.MethodNotAllowed(s.handle(wrongMethod))

	router.Get("/healthz", s.handle(func(w http.ResponseWriter, _ *http.Request) error { return reportOK(w) }))
	router.Get("/readyz", s.handle(s.ready))
	router.Get("/metrics", promhttp.HandlerFor(config.Metrics, promhttp.HandlerOpts{}).ServeHTTP)
	if config.ProbesOnly {
		return router
	}
	router.Get("/openapi.yaml", serveContract)
	page := s.explainConditions(web.Handler(s.handle(noRoute)).ServeHTTP)
	router.Get("/", page)
	router.NotFound(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			s.handle(noRoute)(w, r)
		} else {
			page(w, r)
		}
	})
	router.Group(s.jobRoutes)
	return router
}

func (s *server) jobRoutes(router chi.Router) {
	router.Use(s.authenticate)
	router.Post("/v1/segment", s.handle(s.submit))
	router.Get("/v1/jobs", s.handle(s.list))
	router.Get("/v1/jobs/{id}", s.handle(s.get))
	router.Delete("/v1/jobs/{id}", s.handle(s.delete))
	router.Post("/v1/jobs/{id}/cancel", s.handle(s.cancel))
	router.Post("/v1/jobs/{id}/refine", s.handle(s.refine))
	router.Get("/v1/jobs/{id}/events", s.handle(s.events))
	for _, f := range form.All {
		router.Get("/v1/jobs/{id}/"+f.Name, s.explainConditions(s.handle(s.download(f))))
	}
}

// handler is an http.HandlerFunc that leaves its failure to be answered in one place.
type handler func(http.ResponseWriter, *http.Request) error

func (s *server) handle(serve handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := serve(w, r); err != nil {
			s.refuse(w, r, err)
		}
	}
}

func (s *server) ready(w http.ResponseWriter, r *http.Request) error {
	if err := s.service.Ready(r.Context()); err != nil {
		return err
	}
	return reportOK(w)
}

func reportOK(w http.ResponseWriter) error {
	return writeJSON(w, http.StatusOK, "application/json", map[string]string{"status": "ok"})
}

func serveContract(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/yaml")
	_, _ = w.Write(segmentd.OpenAPI)
}

func noRoute(_ http.ResponseWriter, r *http.Request) error {
	return service.Refuse(service.NotFound, "there is nothing at %.100q; /openapi.yaml lists the routes", r.URL.Path)
}

func wrongMethod(w http.ResponseWriter, r *http.Request) error {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
		if chi.RouteContext(r.Context()).Routes.Match(chi.NewRouteContext(), method, r.URL.Path) {
			allowed = append(allowed, method)
		}
	}
	if allowed == nil {
		return noRoute(w, r)
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	return service.Refuse(badMethod, "this route takes %s, not %.20s", strings.Join(allowed, " or "), r.Method)
}
