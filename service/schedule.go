package service

import (
	"cmp"
	"slices"

	"segmentd/store"
)

// A job that has been interrupted this often may be what kills its worker, so it runs alone.
// Only if it then takes down as many more is it failed: its earlier neighbours are innocent.
const (
	aloneAfter = 3
	failAfter  = 2 * aloneAfter
)

// schedule decides which job this process starts next. A lane's jobs start in order, and
// lanes take turns.
type schedule struct {
	workers int
	memory  *ledger
	turn    int
	served  map[store.Lane]int // the turn in which each lane last started a job
}

// next reserves memory for that head of a lane whose turn it is, and returns it, if it can start
// beside the running ones.
func (s *schedule) next(heads, running []store.Entry) (store.Entry, bool) {
	if slices.ContainsFunc(running, mustRunAlone) {
		return store.Entry{}, false
	}
	slices.SortFunc(heads, func(a, b store.Entry) int {
		return cmp.Or(cmp.Compare(s.served[a.Lane()], s.served[b.Lane()]), store.ByAge(a, b))
	})
	for place, job := range heads {
		if s.hasSlot(job, place, running) && s.memory.admit(job.Memory, s.spare(job, running)) {
			s.turn++
			s.served[job.Lane()] = s.turn
			return job, true
		}
	}
	return store.Entry{}, false
}

// hasSlot lets only the first in line start, so that small jobs cannot keep a large one out.
// The exception is one light job beside heavy ones, even if all workers are busy: any beside other
// owners', and beside its own owner's if it is attended. Without keys there is only one owner.
func (s *schedule) hasSlot(job store.Entry, place int, running []store.Entry) bool {
	if mustRunAlone(job) || len(running) == 0 {
		return place == 0 && len(running) == 0
	}
	if place == 0 && len(running) < s.workers {
		return true
	}
	return !job.Heavy && !slices.ContainsFunc(running, func(other store.Entry) bool {
		return !other.Heavy || other.Owner == job.Owner && !job.Attended
	})
}

// spare is the memory that a heavy job leaves for that light one, unless it needs it to run at all.
func (s *schedule) spare(job store.Entry, running []store.Entry) int64 {
	if job.Heavy && len(running) > 0 {
		return s.memory.capacity / 8
	}
	return 0
}

func mustRunAlone(job store.Entry) bool { return job.Interruptions >= aloneAfter }
