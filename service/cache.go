package service

import (
	"slices"
	"sync"
	"time"

	"segmentd/solver"
	"segmentd/store"
)

const (
	// cacheLife is longer than a person pauses between two clicks.
	cacheLife = 10 * time.Minute
	// Pictures that nobody has refined get only this share of the cache, beside the newest of them.
	// So a batch neither fills memory nor evicts the pictures that people are working on.
	unrefinedShare = 8
	// leastBytes is charged for a tiny picture, which keeps the list short enough to search.
	leastBytes = 256 << 10
)

// prepared is a decoded picture, with whatever the solver has derived from it.
type prepared struct {
	*solver.Prepared
	notes []string
}

type cached struct {
	prepared
	lineage string
	job     string // the last to use it
	used    time.Time
	refined bool
	bytes   int64
}

// cache keeps pictures by lineage: only a job's own refinements and downloads can find its
// picture, so nothing crosses between owners.
type cache struct {
	mu          sync.Mutex
	pictures    []cached // the last used first
	limit, room int64
}

func newCache(limit int64) *cache { return &cache{limit: limit, room: limit} }

func (c *cache) get(job store.Job) (prepared, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.pictures, func(entry cached) bool { return entry.lineage == job.Lineage }); i >= 0 {
		return c.pictures[i].prepared, true
	}
	return prepared{}, false
}

func (c *cache) put(job store.Job, picture prepared) {
	newest := cached{
		prepared: picture, lineage: job.Lineage, job: job.ID, used: time.Now(), refined: job.Parent != "",
		bytes: max(leastBytes, picture.Bytes()),
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drop(func(entry cached) bool { return entry.lineage == job.Lineage })
	if newest.bytes > min(c.limit, c.room) {
		return
	}
	if !newest.refined {
		room := c.limit/unrefinedShare - newest.bytes
		c.drop(func(entry cached) bool { return !entry.refined && overflows(&room, entry) })
	}
	c.pictures = slices.Insert(c.pictures, 0, newest)
	c.trim()
}

// setRoom makes the cache yield to jobs and requests.
func (c *cache) setRoom(room int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.room = room; room < c.limit {
		c.trim()
	}
}

// expire drops the pictures that have gone unused, and returns the last job of each other one.
func (c *cache) expire() (jobs []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drop(func(entry cached) bool { return time.Since(entry.used) > cacheLife })
	for _, entry := range c.pictures {
		jobs = append(jobs, entry.job)
	}
	return jobs
}

// forget drops the picture that a deleted job was the last to use.
func (c *cache) forget(job string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drop(func(entry cached) bool { return entry.job == job })
}

func (c *cache) size() (bytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, entry := range c.pictures {
		bytes += entry.bytes
	}
	return bytes
}

func (c *cache) trim() {
	room := min(c.limit, c.room)
	c.drop(func(entry cached) bool { return overflows(&room, entry) })
}

func (c *cache) drop(unwanted func(cached) bool) {
	c.pictures = slices.DeleteFunc(c.pictures, unwanted)
}

// overflows takes the entry out of the room that is left.
func overflows(room *int64, entry cached) bool {
	*room -= entry.bytes
	return *room < 0
}
