package main

import (
	"archive/zip"
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"segmentd/service/codec"
)

var fixtureName = flag.String("write-fixture", "", "write a data folder of today's format to this zip file")

// startOn serves a folder that holds "keys", with that key.
func startOn(t *testing.T, dir string) process {
	server := newGate(t).start("--data", filepath.Join(dir, "data"), "--api-keys-file", filepath.Join(dir, "keys"), "--retention", "876000h", "--shutdown-grace", "0s")
	server.headers = []string{"Authorization", "Bearer " + string(must(os.ReadFile(filepath.Join(dir, "keys"))))}
	return server
}

func (p process) submitOnce(key, query string) string {
	p.headers = append([]string{"Idempotency-Key", key}, p.headers...)
	return p.submit(query)
}

// TestOldDataFoldersOpen must pass for ever. A new format adds a file to testdata, and changes none.
func TestOldDataFoldersOpen(t *testing.T) {
	t.Parallel()
	fixtures := must(filepath.Glob("testdata/*.zip"))
	if len(fixtures) == 0 {
		t.Fatal("no fixture")
	}
	for _, name := range fixtures {
		archive, dir := must(zip.OpenReader(name)), t.TempDir()
		must(0, os.CopyFS(dir, archive))
		archive.Close()
		server := startOn(t, dir)
		read := func(name string) []byte { return must(os.ReadFile(filepath.Join(dir, name))) }
		done, queued, _ := strings.Cut(string(read("ids")), " ")
		for file, form := range map[string]string{"labels.png": "labels.png", "recut.png": "labels.png?k=7"} {
			got, want := must(codec.DecodeLabels(server.call(200, "GET /v1/jobs/"+done+"/"+form, nil).Body)), must(codec.DecodeLabels(read(file)))
			if !slices.Equal(got.Pix, want.Pix) {
				t.Errorf("%s: %s has changed", name, form)
			}
		}
		server.call(200, "GET /v1/jobs/"+done+"/overlay.png", nil)
		server.labels(queued)
		server.labels(server.call(202, "POST /v1/jobs/"+done+"/refine", nil).Job().ID)
		server.headers = append(server.headers, "Idempotency-Key", "once")
		if server.call(202, "POST /v1/segment?k=3", read("photo.png")).Job().ID != done {
			t.Errorf("%s: the idempotency key is forgotten", name)
		}
		if server.wait(done).Result.Seconds == nil {
			t.Errorf("%s: the summary is lost", name)
		}
		server.call(204, "DELETE /v1/jobs/"+done, nil)
		server.call(404, "GET /v1/jobs/"+done, nil)
	}
}

func TestWriteFixture(t *testing.T) {
	if *fixtureName == "" {
		t.Skip("needs -write-fixture")
	}
	dir := t.TempDir()
	write := func(name string, data []byte) { must(0, os.WriteFile(filepath.Join(dir, name), data, 0o600)) }
	write("keys", []byte("fixture"))
	write("photo.png", photo)
	server := startOn(t, dir)
	done := server.submitOnce("once", "k=3")
	write("labels.png", server.labels(done))
	write("recut.png", server.call(200, "GET /v1/jobs/"+done+"/labels.png?k=7", nil).Body)
	write("ids", []byte(done+" "+server.submit(held)))
	must(0, server.Terminate())
	must(0, server.Wait())
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	must(0, writer.AddFS(os.DirFS(dir)))
	must(0, writer.Close())
	must(0, os.WriteFile(*fixtureName, archive.Bytes(), 0o644))
}
