package service

import (
	"math"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"segmentd/solver"
	"segmentd/store"
)

const (
	// cacheLife is longer than a person pauses between two clicks.
	cacheLife = 10 * time.Minute
	// Pictures that nobody has refined get only this share of the cache, beside the newest of them.
	// So a batch neither fills memory nor evicts the pictures that people are working on.
	unrefinedShare = 8
)

// prepared is a decoded picture, with whatever the solver has derived from it.
type prepared struct {
	*solver.Prepared
	notes []string
}

type cached struct {
	prepared
	bytes   int64
	job     string // the last to use it
	used    time.Time
	refined bool
}

// cache keeps pictures by lineage: only a job's own refinements and downloads can find its
// picture, so nothing crosses between owners.
type cache struct {
	mu          sync.Mutex
	pictures    *simplelru.LRU[string, cached]
	bytes       int64
	limit, room int64
}

func newCache(limit int64) *cache {
	c := &cache{limit: limit, room: limit}
	// It fails only for a size below 1. Ours is bounded by bytes.
	c.pictures, _ = simplelru.NewLRU(math.MaxInt, func(_ string, old cached) { c.bytes -= old.bytes })
	return c
}

func (c *cache) get(job store.Job) (prepared, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry, ok := c.pictures.Get(job.Lineage)
	return entry.prepared, ok
}

func (c *cache) put(job store.Job, picture prepared) {
	entry := cached{prepared: picture, bytes: picture.Bytes(), job: job.ID, used: time.Now(), refined: job.Parent != ""}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pictures.Remove(job.Lineage)
	if entry.bytes <= c.limit {
		if !entry.refined {
			c.trimUnrefined(c.limit/unrefinedShare - entry.bytes)
		}
		c.pictures.Add(job.Lineage, entry)
		c.bytes += entry.bytes
		c.trim()
	}
}

// setRoom makes the cache yield to jobs and requests.
func (c *cache) setRoom(room int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.room = max(0, room)
	c.trim()
}

func (c *cache) trim() {
	for c.bytes > min(c.limit, c.room) {
		c.pictures.RemoveOldest()
	}
}

func (c *cache) trimUnrefined(room int64) {
	for _, lineage := range slices.Backward(c.pictures.Keys()) {
		if entry, _ := c.pictures.Peek(lineage); !entry.refined {
			if room -= entry.bytes; room < 0 {
				c.pictures.Remove(lineage)
			}
		}
	}
}

// expire drops the pictures that have gone unused, or whose last job no longer exists.
func (c *cache) expire(exists func(job string) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, lineage := range c.pictures.Keys() {
		if entry, _ := c.pictures.Peek(lineage); time.Since(entry.used) > cacheLife || !exists(entry.job) {
			c.pictures.Remove(lineage)
		}
	}
}

func (c *cache) size() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.bytes
}
