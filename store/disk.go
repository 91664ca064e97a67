package store

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	usage "github.com/shirou/gopsutil/v4/disk"
)

// How much of the reserve a write must leave, in 64ths. Uploads stop first, so that accepted jobs
// can finish, and deletions last.
const (
	forUpload   = 64
	forResult   = 16
	forRecord   = 1
	forDeletion = 0
)

// spareSize holds the copy of a block that overwriting makes, and the tombstones.
const spareSize = blockSize + 1<<20

// disk rations the space of the embedded store.
type disk struct {
	reserve int64
	measure func() (free int64, err error)

	// The spare holds space for deletions, in case another program takes all the rest. It has no
	// name, so it is in no backup, and a restart finds its space free.
	mu        sync.Mutex
	spare     *os.File
	spareHeld bool
}

func openDisk(dir string, reserve int64) (*disk, error) {
	whole, err := usage.Usage(dir)
	if err != nil {
		return nil, fmt.Errorf("measuring the data folder's disk: %w", err)
	}
	d := &disk{reserve: cmp.Or(reserve, min(256<<20, int64(whole.Total/10)))}
	d.measure = func() (int64, error) {
		now, err := usage.Usage(dir)
		if err != nil {
			return 0, fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
		return int64(now.Free), nil
	}
	name := filepath.Join(dir, "spare")
	if d.spare, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err != nil {
		return nil, fmt.Errorf("writing to the data folder: %w", err)
	}
	_ = os.Remove(name) // on Windows it keeps its name
	d.holdSpare()
	return d, nil
}

// admit refuses a write before the disk does.
func (d *disk) admit(size int, share int64) error {
	free, err := d.measure()
	if err != nil || free-int64(size) >= d.reserve/forUpload*share {
		return err
	}
	if share != forDeletion {
		return ErrFull
	}
	d.releaseSpare()
	if free, err = d.measure(); err == nil && free < int64(size) {
		return ErrFull
	}
	return err
}

// holdSpare leaves any failure to its next call.
func (d *disk) holdSpare() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.spareHeld && d.admit(spareSize, forResult) == nil {
		// Random, since some file systems compress.
		_, err := io.CopyN(io.NewOffsetWriter(d.spare, 0), rand.Reader, spareSize)
		if d.spareHeld = err == nil; err != nil {
			_ = d.spare.Truncate(0)
		}
	}
}

func (d *disk) releaseSpare() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.spareHeld {
		// A journalling file system frees the space only at a sync.
		d.spareHeld = errors.Join(d.spare.Truncate(0), d.spare.Sync()) != nil
	}
}

// ensureRoom also restarts an embedded store whose disk had filled under it. A cluster has its own limits.
func (s *Store) ensureRoom(size int, share int64) error {
	if !s.Embedded() {
		return nil
	}
	if err := s.embedded.disk.admit(size, share); err != nil {
		return err
	}
	return s.embedded.repair(s.conn)
}
