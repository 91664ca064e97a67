package api

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/png"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"
	"github.com/go-chi/chi/v5"
	"github.com/prometheus/client_golang/prometheus"

	"segmentd"
	"segmentd/sample"
	"segmentd/service"
	"segmentd/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func encode(picture image.Image) string {
	var data strings.Builder
	must(0, png.Encode(&data, picture))
	return data.String()
}

const width, height = 48, 32

var photo = func() string {
	picture, _ := sample.Scene(width, height, 1)
	return encode(picture)
}()

// strokes is a label map with two marked pixels.
func strokes(width, height int) string {
	marks := image.NewGray(image.Rect(0, 0, width, height))
	marks.Pix[width+1], marks.Pix[len(marks.Pix)-2] = 3, 7
	return encode(marks)
}

// contract allows no property that it does not name, so that none goes undocumented.
var contract = sync.OnceValues(func() (*openapi3.T, routers.Router) {
	document := must(openapi3.NewLoader().LoadFromData(segmentd.OpenAPI))
	for _, name := range []string{"Job", "Params", "Result", "Problem", "Page"} {
		document.Components.Schemas[name].Value.WithoutAdditionalProperties()
	}
	for _, mediaType := range []string{"image/png", "text/event-stream", "text/html"} {
		openapi3filter.RegisterBodyDecoder(mediaType, openapi3filter.FileBodyDecoder)
	}
	openapi3filter.RegisterBodyDecoder("application/geo+json", openapi3filter.JSONBodyDecoder)
	document.Servers = nil
	return document, must(legacy.NewRouter(document))
})

type settings struct {
	api     Config
	service service.Config
	store   store.Config
}

type rig struct {
	t      testing.TB
	router chi.Router
	server *httptest.Server
	key    string
}

func newRig(t testing.TB, adjust func(*settings)) rig {
	log, registry := slog.New(slog.DiscardHandler), prometheus.NewRegistry()
	s := settings{
		api: Config{Limits: Limits{Upload: 1 << 20, JSON: 1 << 10, Parts: 8, Stall: time.Minute}, Metrics: registry, Log: log},
		service: service.Config{
			Workers: 2, QueueLimit: 100, MemoryLimit: 1 << 30, CacheSize: 1 << 26, Retention: time.Hour, JobTimeout: time.Minute,
			Lease: time.Minute, Limits: service.Limits{Pixels: 1e5, Points: 4, Pairs: 2}, Log: log,
		},
		store: store.Config{Dir: t.TempDir(), Log: log},
	}
	if adjust != nil {
		adjust(&s)
	}
	jobs := must(store.Open(t.Context(), s.store))
	work := service.New(jobs, s.service, registry)
	ctx, stop := context.WithCancel(context.Background())
	go work.Work(ctx)
	r := rig{t: t, router: New(work, s.api, registry)}
	r.server = httptest.NewServer(r.router)
	t.Cleanup(func() {
		stop()
		<-work.Stopped()
		r.server.Close()
		jobs.Close()
	})
	return r
}

func idle(s *settings) { s.service.Workers = 0 }

func (r rig) as(key string) rig {
	r.key = key
	return r
}

type payload struct{ mediaType, data string }

// parts takes names and values. A name such as "image@a.png" makes a file.
func parts(pairs ...string) payload {
	var data strings.Builder
	writer := multipart.NewWriter(&data)
	for i := 0; i < len(pairs); i += 2 {
		if name, file, isFile := strings.Cut(pairs[i], "@"); isFile {
			must(io.WriteString(must(writer.CreateFormFile(name, file)), pairs[i+1]))
		} else {
			must(0, writer.WriteField(name, pairs[i+1]))
		}
	}
	must(0, writer.Close())
	return payload{writer.FormDataContentType(), data.String()}
}

var bare = payload{"image/png", photo}

type answer struct {
	code   int
	header http.Header
	body   string
}

func (a answer) job() (job jobDocument) {
	must(0, json.Unmarshal([]byte(a.body), &job))
	return job
}

func (r rig) request(line string, sent payload, headers ...string) *http.Request {
	method, path, _ := strings.Cut(line, " ")
	request := must(http.NewRequest(method, r.server.URL+path, strings.NewReader(sent.data)))
	for name, value := range map[string]string{"Content-Type": sent.mediaType, "Authorization": r.key} {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	return request
}

// send makes a request such as "GET /v1/jobs", and checks the exchange against the contract.
func (r rig) send(want int, line string, sent payload, headers ...string) answer {
	r.t.Helper()
	response, err := r.server.Client().Do(r.request(line, sent, headers...))
	must(0, err)
	defer response.Body.Close()
	got := answer{response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))}
	if got.code != want {
		r.t.Errorf("%.80s: status %d, want %d: %.300s", line, got.code, want, got.body)
	}
	r.conforms(r.request(line, sent, headers...), got)
	return got
}

func (r rig) get(want int, path string, headers ...string) answer {
	r.t.Helper()
	return r.send(want, "GET "+path, payload{}, headers...)
}

func (r rig) conforms(request *http.Request, got answer) {
	r.t.Helper()
	_, router := contract()
	route, pathParams, err := router.FindRoute(request)
	if err != nil || got.code == http.StatusForbidden && !strings.HasPrefix(request.URL.Path, "/v1/") {
		return
	}
	// The validator knows only the plainest forms of a body.
	mediaType := request.Header.Get("Content-Type")
	options := &openapi3filter.Options{
		IncludeResponseStatus: true, SkipSettingDefaults: true, AuthenticationFunc: openapi3filter.NoopAuthenticationFunc,
		ExcludeRequestBody: mediaType != "application/json" && mediaType != "image/png" && request.Header.Get("X-Plain") == "",
	}
	input := &openapi3filter.RequestValidationInput{Request: request, PathParams: pathParams, Route: route, Options: options}
	if got.code < http.StatusBadRequest {
		if err := openapi3filter.ValidateRequest(r.t.Context(), input); err != nil {
			r.t.Errorf("request %s: %.600v", request.URL, err)
		}
	}
	err = openapi3filter.ValidateResponse(r.t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: got.code, Header: got.header, Body: io.NopCloser(bytes.NewBufferString(got.body)), Options: options,
	})
	if err != nil {
		r.t.Errorf("response to %s: %.600v", request.URL, err)
	}
}

// solve submits or refines, and waits for success.
func (r rig) solve(path string, sent payload) jobDocument {
	r.t.Helper()
	job := r.send(http.StatusOK, "POST "+path, sent, "Prefer", "respond-async, wait=60").job()
	if job.Status != store.Succeeded {
		r.t.Fatalf("%s: %s: %+v", path, job.Status, job.Error)
	}
	return job
}

func (r rig) labels(job jobDocument) string { return r.get(http.StatusOK, job.Links["labels"]).body }

func mentions(t testing.TB, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is not in %.500q", word, text)
		}
	}
}
