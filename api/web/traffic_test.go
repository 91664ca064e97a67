package web_test

import (
	"net/http"
	"regexp"
	"slices"
	"sync"
)

// traffic records the page's requests, as "METHOD /path", and can hold one back.
type traffic struct {
	mu    sync.Mutex
	seen  []string
	holds []*hold
}

type hold struct {
	pattern                   *regexp.Regexp
	arrived, released, served chan struct{}
}

// release lets the request go on, and waits until it is answered.
func (h *hold) release() {
	close(h.released)
	<-h.served
}

// hold stops the next request that matches.
func (t *traffic) hold(pattern string) *hold {
	t.mu.Lock()
	defer t.mu.Unlock()
	h := &hold{regexp.MustCompile(pattern), make(chan struct{}), make(chan struct{}), make(chan struct{})}
	t.holds = append(t.holds, h)
	return h
}

func (t *traffic) count(pattern string) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	matches := regexp.MustCompile(pattern).MatchString
	return len(slices.DeleteFunc(slices.Clone(t.seen), func(request string) bool { return !matches(request) }))
}

// record returns the hold that applies to the request, if any.
func (t *traffic) record(request string) *hold {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.seen = append(t.seen, request)
	for i, h := range t.holds {
		if h.pattern.MatchString(request) {
			t.holds = slices.Delete(t.holds, i, i+1)
			return h
		}
	}
	return nil
}

func (t *traffic) watch(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if h := t.record(r.Method + " " + r.URL.Path); h != nil {
			defer close(h.served)
			close(h.arrived)
			select {
			case <-h.released:
			case <-r.Context().Done():
			}
		}
		next.ServeHTTP(w, r)
	})
}
