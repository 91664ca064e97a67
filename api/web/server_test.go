package web_test

import (
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	_ "segmentd/api" // so that go test does not reuse a result after the server has changed
	"segmentd/cmd/server/servertest"
)

var serverProgram = sync.OnceValues(func() (string, error) {
	folder, err := os.MkdirTemp("", "web")
	if err != nil {
		return "", err
	}
	afterAll = append(afterAll, func() { _ = os.RemoveAll(folder) })
	program := filepath.Join(folder, "segmentd.exe")
	if output, err := exec.Command("go", "build", "-ldflags=-s", "-o", program, "segmentd/cmd/server").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return program, nil
})

// server is the real program, behind a proxy that watches the page's requests.
type server struct {
	traffic
	*httptest.Server
}

func startServer(t *testing.T, keys []string) *server {
	program, err := serverProgram()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), program, "--addr", "127.0.0.1:0", "--data", t.TempDir())
	if keys != nil {
		file := filepath.Join(t.TempDir(), "keys")
		if err := os.WriteFile(file, []byte(strings.Join(keys, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
		command.Args = append(command.Args, "--api-keys-file", file)
	}
	process, err := servertest.Start(command)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		// With -race in GOFLAGS, the server is built with the detector too.
		if process.Kill(); strings.Contains(process.Log(), "DATA RACE") {
			t.Error(process.Log())
		}
	})
	address, err := url.Parse(process.URL)
	if err != nil {
		t.Fatal(err)
	}

	proxy := httputil.NewSingleHostReverseProxy(address)
	proxy.ErrorLog = log.New(io.Discard, "", 0) // The page aborts requests on purpose.
	s := new(server)
	s.Server = httptest.NewServer(s.watch(proxy))
	t.Cleanup(s.Close)
	return s
}
