package main

import (
	"context"
	"io"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"segmentd/solver"
)

// A held job stays in the solver until its test opens the gate, however fast the solver is.
const (
	held         = "k=4&seed=77"
	heldSeed     = 77
	gateVariable = "TEST_GATE"
)

// segmentBehindGate makes a held job connect to the gate, and wait for it to hang up.
func segmentBehindGate(picture *solver.Prepared, ctx context.Context, options solver.Options) (*solver.Result, error) {
	if options.Seed == heldSeed {
		if conn, err := net.Dial("unix", os.Getenv(gateVariable)); err == nil {
			defer context.AfterFunc(ctx, func() { conn.Close() })()
			_, _ = io.Copy(io.Discard, conn)
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return picture.Segment(ctx, options)
}

type gate struct {
	t        *testing.T
	listener *net.UnixListener
	holding  []net.Conn
}

func newGate(t *testing.T) *gate {
	dir := must(os.MkdirTemp("", "")) // t.TempDir may be too long for a socket's name
	g := &gate{t: t, listener: must(net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Join(dir, "gate")}))}
	t.Cleanup(func() {
		g.open()
		os.RemoveAll(dir)
	})
	return g
}

// start runs a server whose held jobs wait at this gate.
func (g *gate) start(args ...string) process {
	command := play(g.t, "server", args...)
	command.Env = append(command.Env, gateVariable+"="+g.listener.Addr().String())
	return launch(g.t, command)
}

// await returns when one more held job has reached the solver.
func (g *gate) await() {
	g.t.Helper()
	must(0, g.listener.SetDeadline(time.Now().Add(2*time.Minute)))
	conn, err := g.listener.Accept()
	if err != nil {
		g.t.Fatalf("no job started: %v", err)
	}
	g.holding = append(g.holding, conn)
}

// release lets the jobs that have been awaited go on.
func (g *gate) release() {
	for _, conn := range g.holding {
		conn.Close()
	}
	g.holding = nil
}

// open also lets all later ones pass.
func (g *gate) open() {
	g.listener.Close()
	g.release()
}
