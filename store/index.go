package store

import (
	"cmp"
	"slices"
	"sync"
	"time"
	"unique"

	"github.com/google/btree"
)

const degree = 32 // of the B-trees

// index mirrors the record stream, in the stream's order.
type index struct {
	activeOnly bool
	mu         sync.Mutex
	entries    map[string]*Entry
	queue      queue
	listing    *btree.BTreeG[*Entry]
	tombstones []Entry
	revision   uint64 // of the last record seen
	unreadable uint64 // the revision of the first that this version cannot read
}

func newIndex(activeOnly bool) *index {
	return &index{
		activeOnly: activeOnly, entries: map[string]*Entry{},
		queue: queue{lanes: map[Lane]*btree.BTreeG[*Entry]{}, running: map[uint64]Entry{}},
		listing: btree.NewG(degree, func(a, b *Entry) bool {
			return cmp.Or(cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Status, b.Status), ByAge(*a, *b)) < 0
		}),
	}
}

// ByAge orders jobs from the oldest to the newest.
func ByAge(a, b Entry) int {
	return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID))
}

// put reports whether the entry was news. One with no status could not be read, and only removes its job.
func (x *index) put(entry Entry) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	if entry.Revision <= x.revision {
		return false
	}
	x.revision = entry.Revision
	x.remove(entry.ID)
	switch {
	case entry.Status == "":
		x.unreadable = cmp.Or(x.unreadable, entry.Revision)
	case x.activeOnly && !entry.Status.Active():
	case entry.Status == deleted:
		x.tombstones = append(x.tombstones, entry)
	default:
		entry.Owner = unique.Make(entry.Owner).Value()
		x.entries[entry.ID] = &entry
		x.listing.ReplaceOrInsert(&entry)
		x.queue.add(&entry)
	}
	return true
}

func (x *index) remove(id string) {
	if old, ok := x.entries[id]; ok {
		x.listing.Delete(old)
		delete(x.entries, id)
		x.queue.remove(old)
	}
}

func (x *index) forget(entry Entry) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if known, ok := x.entries[entry.ID]; ok && known.Revision == entry.Revision {
		x.remove(entry.ID)
	}
}

func (x *index) seen() uint64 {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.revision
}

func (x *index) size() int {
	x.mu.Lock()
	defer x.mu.Unlock()
	return len(x.entries)
}

func (x *index) lookup(id string) (Entry, bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if entry, ok := x.entries[id]; ok {
		return *entry, true
	}
	return Entry{}, false
}

func (x *index) finished(wanted func(Entry) bool) (entries []Entry) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, entry := range x.entries {
		if !entry.Status.Active() && wanted(*entry) {
			entries = append(entries, *entry)
		}
	}
	return entries
}

func (x *index) oldestTombstone() (Entry, bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if len(x.tombstones) == 0 {
		return Entry{}, false
	}
	return x.tombstones[0], true
}

func (x *index) dropTombstones(before uint64) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for len(x.tombstones) > 0 && x.tombstones[0].Revision < before {
		x.tombstones = x.tombstones[1:]
	}
}

// oldestNeeded is the first revision that is a job's current one, cannot be read, or is a tombstone
// made since that time.
func (x *index) oldestNeeded(since time.Time) uint64 {
	x.mu.Lock()
	defer x.mu.Unlock()
	oldest := cmp.Or(x.unreadable, x.revision)
	for _, entry := range x.entries {
		oldest = min(oldest, entry.Revision)
	}
	if i := slices.IndexFunc(x.tombstones, func(entry Entry) bool { return entry.Finished.After(since) }); i >= 0 {
		oldest = min(oldest, x.tombstones[i].Revision)
	}
	return oldest
}

// newest returns up to limit of an owner's jobs that are older than before, newest first.
func (x *index) newest(owner string, statuses []Status, before Entry, limit int) (entries []Entry) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, status := range statuses {
		pivot, taken := &Entry{Owner: owner, Status: status, Created: before.Created, ID: before.ID}, 0
		x.listing.DescendLessOrEqual(pivot, func(entry *Entry) bool {
			if entry.Owner != owner || entry.Status != status {
				return false
			}
			if ByAge(*entry, before) < 0 {
				entries = append(entries, *entry)
				taken++
			}
			return taken < limit
		})
	}
	slices.SortFunc(entries, func(a, b Entry) int { return ByAge(b, a) })
	return entries[:min(limit, len(entries))]
}
