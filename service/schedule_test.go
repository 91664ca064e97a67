package service

import (
	"slices"
	"strings"
	"testing"
	"time"

	"segmentd/store"
)

func TestSchedule(t *testing.T) {
	capacity := newLedger(1<<30, newCache(0)).capacity
	// A job is written as its owner, in capitals if it is heavy, then a number. "!" must run alone, "+" is large,
	// "?" is attended.
	parse := func(text string) (jobs []store.Entry) {
		for i, id := range strings.Fields(text) {
			job := store.Entry{ID: id, Owner: strings.ToLower(id[:1]), Heavy: id[0] < 'a', Created: time.Unix(int64(i), 0), Memory: capacity / 10}
			job.Attended = strings.Contains(id, "?")
			job.Interruptions = aloneAfter * strings.Count(id, "!")
			job.Memory += capacity * 6 / 10 * int64(strings.Count(id, "+"))
			jobs = append(jobs, job)
		}
		return jobs
	}
	heads := func(queued []store.Entry) (first []store.Entry) {
		for _, job := range queued {
			if !slices.ContainsFunc(first, func(other store.Entry) bool { return other.Lane() == job.Lane() }) {
				first = append(first, job)
			}
		}
		return first
	}
	for _, c := range []struct {
		name                    string
		workers                 int
		running, queued, starts string
	}{
		{"in order", 2, "", "a1 a2 a3", "a1 a2"},
		{"owners take turns", 4, "", "a1 a2 a3 a4 b1 b2", "a1 b1 a2 b2"},
		{"a click passes its owner's batch", 2, "", "A1 A2 A3 a4", "A1 a4"},
		{"one light job beside another's heavy ones", 2, "A1 A2", "A3 a4 b1 b2 c1", "b1"},
		{"or beside its owner's, if attended", 2, "A1 A2", "A3 a4 a5? a6?", "a5?"},
		{"which also passes a batch of light ones", 2, "", "a1 a2 a3 a4?", "a1 a4?"},
		{"no heavy one", 2, "A1 A2", "B1", ""},
		{"memory", 4, "", "a1+ a2+", "a1+"},
		{"small jobs do not pass a large one", 4, "a1+", "b1+ c1", ""},
		{"heavy jobs leave room", 4, "", "A1+ A2 A3 b1", "A1+ b1"},
		{"a suspect waits for an empty worker", 4, "a1", "b1! c1", ""},
		{"and has it to itself", 4, "", "B1! c1", "B1!"},
	} {
		s := schedule{workers: c.workers, memory: newLedger(1<<30, newCache(0)), served: map[store.Lane]int{}}
		running, queued := parse(c.running), parse(c.queued)
		for _, job := range running {
			s.memory.admit(job.Memory, 0)
		}
		var starts []string
		for job, ok := s.next(heads(queued), running); ok; job, ok = s.next(heads(queued), running) {
			starts, running = append(starts, job.ID), append(running, job)
			queued = slices.DeleteFunc(queued, func(other store.Entry) bool { return other.ID == job.ID })
		}
		if got := strings.Join(starts, " "); got != c.starts {
			t.Errorf("%s: started %q, want %q", c.name, got, c.starts)
		}
	}
}
