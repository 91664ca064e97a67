package api

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestRefusalsNameTheirCause(t *testing.T) {
	r := newRig(t, idle)
	with := func(pairs ...string) payload { return parts(append([]string{"image@a.png", photo}, pairs...)...) }
	whole, submit := with(), "POST /v1/segment"
	job := r.send(202, submit, bare).job().Links["self"]
	for _, c := range []struct {
		status int
		line   string
		sent   payload
		cause  string
	}{
		{400, submit + "?methd=ncut", bare, `\"method\"`},
		{400, submit + "?wiat=3", bare, `\"wait\"`},
		{400, submit + "?method=best", bare, "ccncut-irrq"},
		{400, submit + "?k=five", bare, "k: "},
		{422, submit + "?k=0", bare, "k: "},
		{422, submit + "?k=200", payload{"image/png", strokes(9, 9)}, "81"},
		{400, submit + "?k=2;seed=1", bare, "name=value"},
		{400, submit + "?k=2", with("k", "3"), "twice"},
		{400, submit + "?wait=NaN", bare, "wait: "},
		{400, submit, with("k", strings.Repeat("1", 999)), "longer"},
		{400, submit, with("constraint", "{}"), `\"constraints\"`},
		{400, submit, parts("file@a.png", photo), `\"image\"`},
		{400, submit, parts("k", "2"), "image: "},
		{400, submit, payload{}, "image: "},
		{400, submit, with("image", photo), "two"},
		{400, submit, payload{"multipart/form-data", whole.data}, "boundary"},
		{400, submit, payload{whole.mediaType, whole.data[:len(whole.data)-90]}, "cut short"},
		{415, submit, parts("image", "photos/a b.jpg"), "@"},
		{415, submit, payload{"image/png", "some words"}, "image: "},
		{422, submit, payload{"image/png", photo[:len(photo)/2]}, "image: "},
		{400, submit, with("constraints", `{"mustlink": []}`), "must_link"},
		{422, submit, with("constraints", `{"must_link": [[[1,1],[2,2]]], "cannot_link": [[[1,1],[2,2]]]}`), "2"},
		{422, submit, with("constraints", `{"groups": [{"label": 1, "points": [[5, 40]]}]}`), "swap"},
		{422, submit, with("scribbles", strokes(9, 8)), "48"},
		{422, submit, with("truth", strokes(9, 8)), "truth"},
		{413, submit, payload{"image/png", strings.Repeat("x", 1<<20+1)}, "1.0 MiB"},
		{413, submit, payload{"image/png", strokes(400, 400)}, "400"},
		{413, submit, with("constraints", strings.Repeat(" ", 1025)), "1.0 KiB"},
		{413, submit, with("constraints", `{"groups": [{"label": 1, "points": [[1,1],[1,2],[1,3],[1,4],[1,5]]}]}`), "5 points"},
		{413, submit, with("constraints", `{"must_link": [[[1,1],[1,2]],[[1,3],[1,4]],[[1,5],[1,6]]]}`), "3 pairs"},
		{413, submit, with(strings.Fields(strings.Repeat("k 2 ", 8))...), "8 parts"},
		{400, "POST " + job + "/refine", whole, "refinement"},
		{422, "POST " + job + "/refine?k=1", parts("constraints", twoGroups), "groups"},
		{400, "POST " + job + "/cancel?now=1", payload{}, "none"},
		{400, "GET /v1/jobs?status=done", payload{}, "succeeded"},
		{400, "GET /v1/jobs?cursor=x", payload{}, "cursor"},
		{422, "GET /v1/jobs?limit=0", payload{}, "limit"},
		{404, "GET /v1/jobs/*", payload{}, "no such job"},
		{404, "GET " + job + "/labels.jpg", payload{}, "openapi"},
		{404, "GET /jobs", payload{}, "openapi"},
		{405, "GET /v1/segment", payload{}, "POST"},
	} {
		got := r.send(c.status, c.line, c.sent)
		mentions(t, got.body, c.cause)
		mentions(t, got.header.Get("Content-Type"), "application/problem+json")
	}
	mentions(t, r.get(200, "/metrics").body, "stored_jobs 1\n", "memory_reserved_bytes 0\n")
}

func TestDamagedPixelsFailTheJob(t *testing.T) {
	damaged := []byte(photo)
	clear(damaged[len(damaged)/2:][:20])
	r := newRig(t, nil)
	job := r.send(200, "POST /v1/segment?wait=60", payload{"image/png", string(damaged)}).job()
	if job.Error == nil || job.Error.Status != 422 {
		t.Fatalf("%+v", job)
	}
	mentions(t, r.get(409, job.Links["self"]+"/labels.png").body, "image: ")
}

func TestFullDisk(t *testing.T) {
	r := newRig(t, func(s *settings) { s.store.DiskReserve = 1 << 60 })
	mentions(t, r.send(503, "POST /v1/segment", bare).body, "storage_full")
	r.get(200, "/v1/jobs")
}

// begin sends the head of a request that promises a body, and then some of it.
func (r rig) begin(length int, send func(io.Writer)) int {
	conn := must(net.Dial("tcp", r.server.Listener.Addr().String()))
	defer conn.Close()
	must(fmt.Fprintf(conn, "POST /v1/segment HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n", length))
	go send(conn)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	must(0, err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestSlowAndHugeUploads(t *testing.T) {
	const stall = 300 * time.Millisecond
	r := newRig(t, func(s *settings) { s.service.Workers, s.api.Limits.Stall = 0, stall })
	trickle := func(w io.Writer) {
		for range time.Tick(stall / 10) {
			if _, err := w.Write([]byte{0}); err != nil {
				return
			}
		}
	}
	nothing := func(io.Writer) {}
	if stalled, slow, huge := r.begin(1e5, nothing), r.begin(1e5, trickle), r.begin(1e9, nothing); stalled != 408 || slow != 408 || huge != 413 {
		t.Errorf("stalled %d, slow %d, huge %d", stalled, slow, huge)
	}
	// The deadline must not outlive the body.
	wait := func(path string, sent payload) string {
		start := time.Now()
		job := r.send(202, "POST "+path+"?wait=1", sent).job()
		if time.Since(start) < time.Second {
			t.Errorf("%s: the wait was cut short", path)
		}
		return job.Links["self"]
	}
	refined := wait(wait("/v1/segment", parts("image", photo))+"/refine", payload{})
	r.get(200, refined)
}

func FuzzRequest(f *testing.F) {
	for _, sent := range []payload{
		bare, {}, {"application/json", twoGroups}, {"application/x-www-form-urlencoded", "k=2&seed=%zz"},
		parts("image@a.png", photo, "k", "2", "constraints", twoGroups),
		parts("scribbles@s", strokes(width, height), "truth", strokes(width, height), "image", photo),
	} {
		f.Add("k=3&sigma=1e3&graph=pixels", sent.mediaType, []byte(sent.data), false)
		f.Add("", sent.mediaType, []byte(sent.data), true)
	}
	r := newRig(f, func(s *settings) { s.service.Workers, s.service.QueueLimit = 0, 20 })
	parent := r.send(202, "POST /v1/segment", bare).job().Links["self"]
	f.Fuzz(func(t *testing.T, query, mediaType string, data []byte, refine bool) {
		path := "/v1/segment"
		if refine {
			path = parent + "/refine"
		}
		request := httptest.NewRequest(http.MethodPost, "http://localhost"+path, strings.NewReader(string(data)))
		request.URL.RawQuery = query + "&wait=0"
		request.Header.Set("Content-Type", mediaType)
		response := httptest.NewRecorder()
		r.router.ServeHTTP(response, request)
		if response.Code >= http.StatusInternalServerError {
			t.Fatal(response.Body)
		}
	})
}
