package api

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestJobsBelongToTheirKey(t *testing.T) {
	dir := t.TempDir()
	logFile := must(os.Create(filepath.Join(dir, "log")))
	defer logFile.Close()
	r := newRig(t, func(s *settings) {
		s.api.Keys, s.store.Dir = must(ParseKeys("\ufeffsecret-ann \r\n\r\n# a comment\r\nsecret-bob")), dir
		s.api.Log = slog.New(slog.NewJSONHandler(logFile, nil))
	})
	ann, bob := r.as("Bearer secret-ann"), r.as("bearer secret-bob")
	submit := "POST /v1/segment?embedding=true&wait=60"
	id := ann.send(200, submit, bare, "Idempotency-Key", "same", "X-Request-Id", "trace-1").job().ID
	missing := bob.get(404, "/v1/jobs/00000000-0000-7000-8000-000000000000", "X-Request-Id", "x").body

	document, _ := contract()
	for path, item := range document.Paths.Map() {
		for method := range item.Operations() {
			line := method + " " + strings.Replace(path, "{id}", id, 1)
			if strings.HasPrefix(path, "/v1/") {
				for _, key := range []string{"", "Bearer", "Bearer secret", "Basic secret-ann", "Bearer # a comment"} {
					r.as(key).send(401, line, payload{})
				}
			}
			if strings.Contains(path, "{id}") && bob.send(404, line, payload{}, "X-Request-Id", "x").body != missing {
				t.Errorf("%s tells another's job from a missing one", line)
			}
		}
	}
	mentions(t, bob.get(200, "/v1/jobs").body, `"jobs":[]`)
	if bob.send(200, submit, bare, "Idempotency-Key", "same").job().ID == id {
		t.Error("the idempotency key crossed")
	}
	mentions(t, ann.get(200, "/v1/jobs").body, id)

	mentions(t, string(must(os.ReadFile(logFile.Name()))), `"request_id":"trace-1","job_id":"`+id)
	must(0, filepath.Walk(dir, func(path string, _ os.FileInfo, _ error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), "secret") {
			t.Errorf("%s holds a key", path)
		}
		return nil
	}))
}

func TestKeyFileMustHoldAKey(t *testing.T) {
	for _, text := range []string{"", "\n# none\n", "\xff\xfek\x00e\x00y\x00"} {
		if _, err := ParseKeys(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestOtherSitesAreKeptOut(t *testing.T) {
	r := newRig(t, func(s *settings) { s.service.Workers, s.api.Hosts = 0, []string{"Segment.test"} })
	for _, headers := range [][]string{
		{"Origin", "https://other.test"},
		{"Origin", "null"},
		{"Origin", "http://localhost:1"},
		{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "image"},
		{"Sec-Fetch-Site", "same-site"},
		{"Host", "other.test", "Origin", "http://other.test", "Sec-Fetch-Site", "same-origin"},
		{"Host", "127.0.0.1.other.test"},
		{"Host", "localhost.other.test:8080"},
	} {
		r.send(403, "POST /v1/segment", bare, headers...)
		r.get(403, "/v1/jobs", headers...)
		r.get(403, "/metrics", headers...)
	}
	link := []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}
	r.get(200, "/", link...)
	r.send(403, "POST /v1/segment", bare, link...)
	for _, headers := range [][]string{
		{"Origin", r.server.URL}, {"Sec-Fetch-Site", "same-origin"}, {"Host", "LOCALHOST:9"}, {"Host", "[::1]:8080"}, {"Host", "segment.test"},
		{"Host", "192.0.2.7:8080"},
	} {
		r.send(202, "POST /v1/segment", bare, headers...)
	}
}
