package api

import (
	"bufio"
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"segmentd/service/codec"
	"segmentd/service/codec/form"
	"segmentd/store"
)

const twoGroups = `{"groups": [{"label": 1, "points": [[2, 2]]}, {"label": 2, "points": [[40, 28]]}]}`

func TestLifeOfAJob(t *testing.T) {
	r := newRig(t, nil)
	accepted := r.send(202, "POST /v1/segment?k=4&embedding=true", parts("image@holiday.png", photo), "X-Plain", "yes")
	path := accepted.header.Get("Location")
	job := r.get(200, path+"?wait=60").job()
	if job.Status != store.Succeeded || len(job.Links) != 2+len(form.All) {
		t.Fatalf("%+v", job)
	}
	for _, f := range form.All {
		file := r.get(200, path+"/"+f.Name)
		mentions(t, file.header.Get("Content-Disposition"), "holiday.")
		r.get(304, path+"/"+f.Name, "If-None-Match", "W/"+file.header.Get("ETag"))
		if head := r.send(200, "HEAD "+path+"/"+f.Name, payload{}); head.header.Get("ETag") != file.header.Get("ETag") {
			t.Errorf("%s: HEAD has another ETag", f.Name)
		}
	}
	mentions(t, r.get(200, job.Links["events"]).body, "event: done\ndata: {")
	mentions(t, r.send(200, "POST "+path+"/cancel", payload{}).body, `"succeeded"`)
	mentions(t, r.get(200, "/metrics").body, `route="/v1/jobs/{id}"`, "jobs_submitted_total 1", "stored_jobs 1", "queue_depth 0")
	for _, other := range []string{"/", "/healthz", "/readyz", "/openapi.yaml"} {
		r.get(200, other)
	}
	r.send(204, "DELETE "+path, payload{})
	r.get(404, path)
	r.get(404, job.Links["labels"])
	r.send(404, "DELETE "+path, payload{})
}

func TestEveryMethodFitsTheContract(t *testing.T) {
	r := newRig(t, nil)
	for _, query := range []string{"method=ncut&graph=pixels&affinity=intensity", "method=ccncut-soc", "method=ccncut-irrq&affinity=gpb", "method=fastge"} {
		job := r.solve("/v1/segment?"+query, parts("truth@t.png", strokes(width, height), "scribbles@s.png", strokes(width, height), "image", photo))
		mentions(t, string(job.Result), `"covering"`, `"label":7`, `"reading"`)
	}
}

func TestAllWaysOfSendingAgree(t *testing.T) {
	r := newRig(t, nil)
	want := r.labels(r.solve("/v1/segment?k=3", parts("image@a.png", photo, "constraints@c.json", twoGroups)))
	plain := r.solve("/v1/segment?k=3", payload{"application/x-www-form-urlencoded", photo})
	refine := plain.Links["self"] + "/refine"
	marked := r.solve("/v1/segment?k=5", parts("image", photo, "constraints", twoGroups))
	scribbled := r.solve("/v1/segment?k=3", parts("image", photo, "scribbles", strokes(width, height)))
	for name, job := range map[string]jobDocument{
		"fields":         r.solve("/v1/segment", parts("constraints", "\ufeff"+twoGroups, "k", "3", "scribbles@", "", "image", photo)),
		"refine by part": r.solve(refine, parts("constraints", twoGroups)),
		"refine by JSON": r.solve(refine, payload{"application/json", twoGroups}),
		"curl -d JSON":   r.solve(refine, payload{"application/x-www-form-urlencoded", twoGroups}),
		"marks kept":     r.solve(marked.Links["self"]+"/refine", payload{"application/x-www-form-urlencoded", "k=3"}),
		"marks replaced": r.solve(scribbled.Links["self"]+"/refine", parts("constraints", twoGroups)),
	} {
		if r.labels(job) != want {
			t.Errorf("%s: other labels", name)
		}
	}
	cleared := r.solve(scribbled.Links["self"]+"/refine", parts("constraints", "{}"))
	if r.labels(cleared) != r.labels(plain) || r.labels(plain) == want {
		t.Error("{} should clear the marks, and resolve the method again")
	}
	r.send(204, "DELETE "+scribbled.Links["self"], payload{})
	r.get(200, r.solve(cleared.Links["self"]+"/refine", payload{}).Links["overlay"])
}

func TestRecut(t *testing.T) {
	r := newRig(t, nil)
	job := r.solve("/v1/segment?k=3", bare)
	own, recut := r.get(200, job.Links["labels"]), r.get(200, job.Links["labels"]+"?k=7&depth=16")
	if labels := must(codec.DecodeLabels([]byte(recut.body))); slices.Max(labels.Pix) != 7 || own.header.Get("ETag") == recut.header.Get("ETag") {
		t.Errorf("the recut has %d labels", slices.Max(labels.Pix))
	}
	if r.get(200, job.Links["labels"]+"?k=3").body != own.body {
		t.Error("a cut at the job's own k differs")
	}
	r.get(200, job.Links["mask"]+"?k=7&label=7")
	r.get(422, job.Links["mask"]+"?label=7")
	r.get(422, job.Links["labels"]+"?depth=12")
	r.get(404, job.Links["self"]+"/embedding.npy")
	mentions(t, r.get(400, job.Links["mask"]+"?lable=1").body, `\"label\"`)
	r.get(422, r.solve("/v1/segment", parts("image", photo, "constraints", twoGroups)).Links["labels"]+"?k=1")
	mentions(t, r.get(422, r.solve("/v1/segment?rounding=kmeans&k=2", bare).Links["labels"]+"?k=4").body, "rounding=merge")
}

func TestFileNamesStayText(t *testing.T) {
	r := newRig(t, nil)
	for sent, want := range map[string]string{
		`C:\photos\a "b"; c.png`: `a "b"; c.labels.png`, "../../.été 猫.tar.png": "été 猫.tar.labels.png", "a\u202egnp\t.png": "agnp.labels.png",
	} {
		header := r.get(200, r.solve("/v1/segment?k=2", parts("image@"+sent, photo)).Links["labels"]).header.Get("Content-Disposition")
		if _, attributes, _ := mime.ParseMediaType(header); attributes["filename"] != want {
			t.Errorf("%q: %s", sent, header)
		}
	}
}

func TestWaitsEndOnCancelAndDelete(t *testing.T) {
	r := newRig(t, idle)
	for action, event := range map[string]string{"POST %/cancel": "event: done", "DELETE %": "event: error"} {
		path := r.send(202, "POST /v1/segment?wait=0.01", bare).job().Links["self"]
		r.get(409, path+"/labels.png")
		response, err := http.DefaultClient.Do(r.request("GET "+path+"/events", payload{}))
		must(0, err)
		events := bufio.NewReader(response.Body)
		mentions(t, must(events.ReadString('\n')), "event: progress")
		var poll sync.WaitGroup
		if strings.HasPrefix(action, "POST") {
			poll.Go(func() { mentions(t, r.get(200, path+"?wait=600").body, `"cancelled"`) })
			r.send(200, strings.Replace(action, "%", path, 1), payload{})
		} else {
			poll.Go(func() { r.get(404, path+"?wait=600") })
			r.send(204, strings.Replace(action, "%", path, 1), payload{})
		}
		mentions(t, string(must(io.ReadAll(events))), event)
		poll.Wait()
		response.Body.Close()
	}
}

func TestListPages(t *testing.T) {
	r := newRig(t, idle)
	var want, got []string
	for range 5 {
		want = slices.Insert(want, 0, r.send(202, "POST /v1/segment", bare).job().ID)
	}
	r.send(200, "POST /v1/jobs/"+want[2]+"/cancel", payload{})
	for next := new("/v1/jobs?limit=2&status=queued"); next != nil; {
		var listed page
		must(0, json.Unmarshal([]byte(r.get(200, *next).body), &listed))
		for _, job := range listed.Jobs {
			got = append(got, job.ID)
		}
		next = listed.Next
	}
	if want = slices.Delete(want, 2, 3); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestIdempotencyKey(t *testing.T) {
	r := newRig(t, func(s *settings) { s.service.Workers, s.service.QueueLimit = 0, 1 })
	ids := make([]string, 8)
	var retries sync.WaitGroup
	for i := range ids {
		retries.Go(func() {
			ids[i] = r.send(202, "POST /v1/segment?k=2", parts("image", photo), "Idempotency-Key", "a.b *").job().ID
		})
	}
	retries.Wait()
	if len(slices.Compact(ids)) != 1 {
		t.Errorf("jobs: %v", ids)
	}
	r.send(422, "POST /v1/segment?k=3", bare, "Idempotency-Key", "a.b *")
	r.send(422, "POST /v1/segment?k=2", payload{"image/png", strokes(9, 9)}, "Idempotency-Key", "a.b *")
	r.send(429, "POST /v1/segment?k=2", bare, "Idempotency-Key", "other")
	r.send(204, "DELETE /v1/jobs/"+ids[0], payload{})
	r.send(202, "POST /v1/segment?k=3", bare, "Idempotency-Key", "a.b *")
}
