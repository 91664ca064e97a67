package store

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/shirou/gopsutil/v4/disk"
)

// embedded is a NATS server inside this process, with no socket.
type embedded struct {
	dir     string
	reserve int64
	log     *slog.Logger
	lock    *flock.Flock
	server  atomic.Pointer[server.Server]
	// After one failed write NATS refuses all others until it is restarted.
	broken     atomic.Bool
	restarting sync.Mutex
}

func startEmbedded(config Config) (*embedded, error) {
	if err := os.MkdirAll(config.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("making the data folder: %w", err)
	}
	usage, err := disk.Usage(config.Dir)
	if err != nil {
		return nil, fmt.Errorf("measuring the data folder's disk: %w", err)
	}
	e := &embedded{
		dir:     config.Dir,
		reserve: cmp.Or(config.DiskReserve, min(256<<20, int64(usage.Total/10))),
		log:     config.Log,
		lock:    flock.New(filepath.Join(config.Dir, "lock"), flock.SetPermissions(0o600)),
	}
	locked, err := e.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("locking the data folder: %w", err)
	}
	if !locked {
		return nil, fmt.Errorf("the data folder %s is in use by another server: stop that one, or choose another folder", config.Dir)
	}
	if err := e.start(); err != nil {
		return nil, errors.Join(err, e.lock.Unlock())
	}
	return e, nil
}

func (e *embedded) start() error {
	instance, err := server.NewServer(&server.Options{
		ServerName: "embedded", DontListen: true, NoSigs: true,
		JetStream: true, StoreDir: e.dir, SyncAlways: true,
		// Also how often blocks that are mostly deleted messages are rewritten.
		SyncInterval: 10 * time.Second,
		// The default is a share of the space free at start. The reserve follows the disk as it is now.
		JetStreamMaxStore: 1 << 60, JetStreamMaxMemory: 64 << 20,
	})
	if err != nil {
		return err
	}
	log := &natsLog{log: e.log}
	instance.SetLogger(log, false, false)
	instance.Start()
	if fatal := log.fatal.Load(); fatal != nil || !instance.ReadyForConnections(time.Minute) {
		instance.Shutdown()
		return fmt.Errorf("opening the data folder %s: %s", e.dir, *cmp.Or(fatal, new("timed out")))
	}
	e.server.Store(instance)
	return nil
}

func (e *embedded) stop() {
	e.server.Load().Shutdown()
	e.server.Load().WaitForShutdown()
}

func (e *embedded) close() {
	e.restarting.Lock()
	defer e.restarting.Unlock()
	e.broken.Store(false)
	e.stop()
	_ = e.lock.Unlock() // the end of the process releases it too
}

// InProcessConn lets the client reconnect after a restart.
func (e *embedded) InProcessConn() (net.Conn, error) {
	return e.server.Load().InProcessConn()
}

func (e *embedded) free() (int64, error) {
	usage, err := disk.Usage(e.dir)
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return int64(usage.Free), nil
}

// repair restarts a server whose disk filled under it, once there is room again.
func (e *embedded) repair(conn *nats.Conn) error {
	e.restarting.Lock()
	defer e.restarting.Unlock()
	if !e.broken.Load() {
		return nil
	}
	e.log.Warn("restarting the store after a failed write")
	e.stop()
	if err := e.start(); err != nil {
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	e.broken.Store(false)
	// A request sent before the client notices the restart would wait out its timeout.
	return conn.ForceReconnect()
}

// How much of the reserve a write must leave, in 64ths. Uploads stop first, so that accepted jobs
// can finish, and records last, so that jobs can still be deleted.
const (
	forUpload = 64
	forResult = 16
	forRecord = 1
)

// ensureRoom refuses a write before the disk does.
func (s *Store) ensureRoom(size int, share int64) error {
	if !s.Embedded() {
		return nil
	}
	free, err := s.embedded.free()
	if err != nil {
		return err
	}
	if free-int64(size) < s.embedded.reserve/forUpload*share {
		return ErrFull
	}
	return s.embedded.repair(s.conn)
}

// natsLog passes on the embedded server's complaints.
type natsLog struct {
	log   *slog.Logger
	fatal atomic.Pointer[string]
}

func (l *natsLog) Warnf(format string, v ...any) {
	l.log.Warn("NATS", "detail", fmt.Sprintf(format, v...))
}

func (l *natsLog) Errorf(format string, v ...any) {
	l.log.Error("NATS", "detail", fmt.Sprintf(format, v...))
}
func (l *natsLog) Fatalf(format string, v ...any) { l.fatal.Store(new(fmt.Sprintf(format, v...))) }
func (*natsLog) Noticef(string, ...any)           {}
func (*natsLog) Debugf(string, ...any)            {}
func (*natsLog) Tracef(string, ...any)            {}
