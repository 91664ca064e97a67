package web_test

import (
	"bufio"
	"encoding/json"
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
	logs, err := command.StderrPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() })

	proxy := httputil.NewSingleHostReverseProxy(listeningAt(t, logs))
	proxy.ErrorLog = log.New(io.Discard, "", 0) // The page aborts requests on purpose.
	s := new(server)
	s.Server = httptest.NewServer(s.watch(proxy))
	t.Cleanup(s.Close)
	return s
}

func listeningAt(t *testing.T, logs io.Reader) *url.URL {
	lines := bufio.NewScanner(logs)
	for lines.Scan() {
		var entry struct{ URL string }
		if json.Unmarshal(lines.Bytes(), &entry) != nil || entry.URL == "" {
			t.Log(lines.Text())
			continue
		}
		go func() { _, _ = io.Copy(io.Discard, logs) }()
		address, err := url.Parse(entry.URL)
		if err != nil {
			t.Fatal(err)
		}
		return address
	}
	t.Fatal("the server ended before it listened")
	return nil
}
