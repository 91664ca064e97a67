package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"time"
)

// prologue makes a script fail at its first error, an HTTP error included.
const prologue = `set -euo pipefail
curl() {
  [[ " $* " == *" --fail-with-body "* ]] || set -- --fail "$@"
  command curl --no-progress-meter "$@"
}
`

// outputKept is how much of a failed script's output is shown, in bytes.
const outputKept = 3000

var documentedAddress = regexp.MustCompile(`(localhost|127\.0\.0\.1|0\.0\.0\.0)?:8080`)

func readdress(code, addr string) string {
	return documentedAddress.ReplaceAllLiteralString(code, addr)
}

// shell prepares a script in a process group of its own, which ends with ctx.
func (s *sandbox) shell(ctx context.Context, addr, script string) (cmd *exec.Cmd, explain func(error) error) {
	cmd = exec.CommandContext(ctx, "bash", "-c", prologue+readdress(script, addr))
	cmd.Dir = s.work
	cmd.Env = append(cmd.Environ(), "PATH="+filepath.Join(s.root, "bin")+":"+os.Getenv("PATH"))
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 5 * time.Second
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	return cmd, func(err error) error {
		return fmt.Errorf("%w\n%s", err, bytes.ToValidUTF8(output.Bytes()[max(0, output.Len()-outputKept):], nil))
	}
}

func (s *sandbox) run(ctx context.Context, script string) error {
	cmd, explain := s.shell(ctx, s.addr, script)
	if err := cmd.Start(); err != nil {
		return err
	}
	err := cmd.Wait()
	_ = cmd.Cancel() // Ends what the script left in the background, if anything.
	if err != nil {
		return explain(err)
	}
	return nil
}

// serve starts a script that runs a server, and waits until that is ready at addr.
func (s *sandbox) serve(ctx context.Context, script, addr string) (stop func(), err error) {
	data, err := os.MkdirTemp(s.root, "data")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	cmd, explain := s.shell(ctx, addr, script)
	cmd.Env = append(cmd.Env, "SEGMENTD_ADDR="+addr, "SEGMENTD_DATA="+data)
	ended := make(chan error, 1)
	go func() { ended <- cmd.Run() }()

	for !ready(addr) {
		select {
		case err := <-ended:
			cancel()
			return nil, explain(errors.Join(errors.New("the server ended before it was ready"), err))
		case <-time.After(50 * time.Millisecond):
		}
	}
	return func() { cancel(); <-ended }, nil
}

func ready(addr string) bool {
	client := http.Client{Timeout: 5 * time.Second}
	response, err := client.Get("http://" + addr + "/readyz")
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	return listener.Addr().String(), nil
}
