package service

import (
	"cmp"
	"maps"
	"slices"

	"segmentd/store"
)

// A job that has been interrupted this often may be what kills its worker, so it runs alone.
// Only if it then takes down as many more is it failed: its earlier neighbours are innocent.
const (
	aloneAfter = 3
	failAfter  = 2 * aloneAfter
)

// lane is one owner's heavy or light jobs. They start in order, and lanes take turns.
type lane struct {
	owner string
	heavy bool
}

func laneOf(job store.Entry) lane { return lane{job.Owner, job.Heavy} }

// schedule decides which job this process starts next.
type schedule struct {
	workers int
	memory  *ledger
	turn    int
	served  map[lane]int // the turn in which each lane last started a job
}

// next reserves memory for the queued job whose turn it is, and returns it, if it can start
// beside the running ones.
func (s *schedule) next(queued, running []store.Entry) (store.Entry, bool) {
	if slices.ContainsFunc(running, mustRunAlone) {
		return store.Entry{}, false
	}
	for place, job := range s.heads(queued) {
		if s.hasSlot(job, place, running) && s.memory.admit(job.Memory, s.spare(job, running)) {
			s.turn++
			s.served[laneOf(job)] = s.turn
			return job, true
		}
	}
	return store.Entry{}, false
}

// heads returns each lane's oldest job, starting with the lane that has waited longest.
func (s *schedule) heads(queued []store.Entry) []store.Entry {
	oldest := map[lane]store.Entry{}
	for _, job := range queued {
		if head, ok := oldest[laneOf(job)]; !ok || store.ByAge(job, head) < 0 {
			oldest[laneOf(job)] = job
		}
	}
	return slices.SortedFunc(maps.Values(oldest), func(a, b store.Entry) int {
		return cmp.Or(cmp.Compare(s.served[laneOf(a)], s.served[laneOf(b)]), store.ByAge(a, b))
	})
}

// hasSlot lets only the first in line start, so that small jobs cannot keep a large one out.
// The exception is one light job beside other owners' heavy ones, even if all workers are busy.
func (s *schedule) hasSlot(job store.Entry, place int, running []store.Entry) bool {
	if mustRunAlone(job) || len(running) == 0 {
		return place == 0 && len(running) == 0
	}
	if place == 0 && len(running) < s.workers {
		return true
	}
	return !job.Heavy && !slices.ContainsFunc(running, func(other store.Entry) bool { return !other.Heavy || other.Owner == job.Owner })
}

// spare is the memory that a heavy job leaves for that light one, unless it needs it to run at all.
func (s *schedule) spare(job store.Entry, running []store.Entry) int64 {
	if job.Heavy && len(running) > 0 {
		return s.memory.capacity / 8
	}
	return 0
}

func mustRunAlone(job store.Entry) bool { return job.Interruptions >= aloneAfter }
