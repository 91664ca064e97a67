package store

import (
	"slices"
	"sync"
)

// AnyJob makes Watch signal the changes to every record, but no progress.
const AnyJob = "*"

// Watch signals changes to a job's record or progress, until stop is called. Signals that come
// faster than they are read merge into one.
func (s *Store) Watch(id string) (changed <-chan struct{}, stop func()) {
	signal := make(chan struct{}, 1)
	s.watchers.add(id, signal)
	return signal, func() { s.watchers.remove(id, signal) }
}

type watchers struct {
	mu    sync.Mutex
	byJob map[string][]chan struct{}
}

func (w *watchers) add(id string, signal chan struct{}) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byJob == nil {
		w.byJob = map[string][]chan struct{}{}
	}
	w.byJob[id] = append(w.byJob[id], signal)
}

func (w *watchers) remove(id string, signal chan struct{}) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.byJob[id] = slices.DeleteFunc(w.byJob[id], func(other chan struct{}) bool { return other == signal })
	if len(w.byJob[id]) == 0 {
		delete(w.byJob, id)
	}
}

func (w *watchers) notify(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, signal := range w.byJob[id] {
		select {
		case signal <- struct{}{}:
		default:
		}
	}
}
