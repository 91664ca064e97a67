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
)

// embedded is a NATS server inside this process, with no socket.
type embedded struct {
	dir    string
	disk   *disk
	log    *slog.Logger
	lock   *flock.Flock
	server atomic.Pointer[server.Server]
	// After one failed write NATS refuses all others until it is restarted.
	broken     atomic.Bool
	restarting sync.Mutex
}

func startEmbedded(config Config) (*embedded, error) {
	if err := os.MkdirAll(config.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("making the data folder: %w", err)
	}
	e := &embedded{
		dir:  config.Dir,
		log:  config.Log,
		lock: flock.New(filepath.Join(config.Dir, "lock"), flock.SetPermissions(0o600)),
	}
	locked, err := e.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("locking the data folder: %w", err)
	}
	if !locked {
		return nil, fmt.Errorf("the data folder %s is in use by another server: stop that one, or choose another folder", config.Dir)
	}
	if e.disk, err = openDisk(config.Dir, config.DiskReserve); err != nil {
		return nil, errors.Join(err, e.lock.Unlock())
	}
	if err := e.start(); err != nil {
		return nil, errors.Join(err, e.disk.spare.Close(), e.lock.Unlock())
	}
	return e, nil
}

func (e *embedded) start() error {
	e.dropBlockCopies()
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
	_ = errors.Join(e.disk.spare.Close(), e.lock.Unlock()) // the end of the process releases them too
}

// InProcessConn lets the client reconnect after a restart.
func (e *embedded) InProcessConn() (net.Conn, error) {
	return e.server.Load().InProcessConn()
}

func (e *embedded) blockFolder(stream string) string {
	return filepath.Join(e.dir, server.JetStreamStoreDir, server.DEFAULT_GLOBAL_ACCOUNT, "streams", stream, "msgs")
}

// dropSubjectList removes the file in which NATS lists all subjects, and so job ids, every two
// minutes. It only speeds up a start after a shutdown, which writes it anew.
func (e *embedded) dropSubjectList(stream string) {
	_ = os.Remove(filepath.Join(e.blockFolder(stream), "index.db")) // mostly there is none
}

// dropBlockCopies removes what a crash left of a block's rewriting. NATS neither reads nor removes it.
func (e *embedded) dropBlockCopies() {
	for _, stream := range []string{jobStream, fileStream} {
		files, _ := os.ReadDir(e.blockFolder(stream)) // a new store has no folder
		for _, file := range files {
			if ending := filepath.Ext(file.Name()); ending == ".tmp" || ending == ".new" {
				_ = os.Remove(filepath.Join(e.blockFolder(stream), file.Name())) // or else the next start does
			}
		}
	}
}

func (s *Store) noteFailedWrite() {
	if s.Embedded() {
		s.embedded.broken.Store(true)
	}
}

// repair restarts a server whose disk filled under it, once there is room again.
func (e *embedded) repair(conn *nats.Conn) error {
	e.restarting.Lock()
	defer e.restarting.Unlock()
	if !e.broken.Load() {
		return nil
	}
	e.log.Warn("restarting the store after a failed write")
	return e.restart(conn)
}

// restart needs the lock, once the store is open.
func (e *embedded) restart(conn *nats.Conn) error {
	e.stop()
	if err := e.start(); err != nil {
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	e.broken.Store(false)
	// A request sent before the client notices the restart would wait out its timeout.
	return conn.ForceReconnect()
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
