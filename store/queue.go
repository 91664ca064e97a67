package store

import (
	"maps"
	"slices"

	"github.com/google/btree"
)

// Lane is one owner's jobs of one kind.
type Lane struct {
	Owner           string
	Heavy, Attended bool
}

// Lane is where the job waits.
func (e Entry) Lane() Lane { return Lane{e.Owner, e.Heavy, e.Attended} }

// queue is the index's view of unfinished jobs. No question about it costs more for a longer queue.
type queue struct {
	lanes   map[Lane]*btree.BTreeG[*Entry]
	running map[uint64]Entry // by revision
}

func (q queue) add(entry *Entry) {
	switch entry.Status {
	case Running:
		q.running[entry.Revision] = *entry
	case Queued:
		if q.lanes[entry.Lane()] == nil {
			q.lanes[entry.Lane()] = btree.NewG(degree, func(a, b *Entry) bool { return ByAge(*a, *b) < 0 })
		}
		q.lanes[entry.Lane()].ReplaceOrInsert(entry)
	}
}

func (q queue) remove(entry *Entry) {
	delete(q.running, entry.Revision)
	if lane := q.lanes[entry.Lane()]; lane != nil {
		if lane.Delete(entry); lane.Len() == 0 {
			delete(q.lanes, entry.Lane())
		}
	}
}

// Heads returns each lane's oldest queued job that is wanted. The function must not use the store.
func (s *Store) Heads(wanted func(Entry) bool) (heads []Entry) {
	s.index.mu.Lock()
	defer s.index.mu.Unlock()
	for _, lane := range s.index.queue.lanes {
		lane.Ascend(func(entry *Entry) bool {
			found := wanted(*entry)
			if found {
				heads = append(heads, *entry)
			}
			return !found
		})
	}
	return heads
}

// Waiting counts each lane's queued jobs. It includes those of the arriving ones, given as lanes
// by id, that are not stored yet.
func (s *Store) Waiting(arriving map[string]Lane) map[Lane]int {
	s.index.mu.Lock()
	defer s.index.mu.Unlock()
	counts := map[Lane]int{}
	for lane, jobs := range s.index.queue.lanes {
		counts[lane] = jobs.Len()
	}
	for id, lane := range arriving {
		if s.index.entries[id] == nil {
			counts[lane]++
		}
	}
	return counts
}

// Running lists the jobs that workers hold, in no order.
func (s *Store) Running() []Entry {
	s.index.mu.Lock()
	defer s.index.mu.Unlock()
	return slices.Collect(maps.Values(s.index.queue.running))
}
