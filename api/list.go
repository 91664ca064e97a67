package api

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"

	"segmentd/service"
	"segmentd/store"
)

const (
	defaultPage  = 50
	maxPage      = 1000
	cursorFormat = "%d_%s" // the last job's time of creation, and its id
)

type page struct {
	Jobs []jobDocument `json:"jobs"`
	Next *string       `json:"next"`
}

func (s *server) list(w http.ResponseWriter, r *http.Request) error {
	query, err := readListQuery(r)
	if err != nil {
		return err
	}
	jobs, last, err := s.service.List(r.Context(), query)
	if err != nil {
		return err
	}
	answer := page{Jobs: make([]jobDocument, len(jobs))}
	for i, job := range jobs {
		answer.Jobs[i] = documentOf(job)
	}
	if last.ID != "" {
		next := r.URL.Query()
		next.Set("cursor", fmt.Sprintf(cursorFormat, last.Created.UnixNano(), last.ID))
		answer.Next = new("/v1/jobs?" + next.Encode())
	}
	return writeJSON(w, http.StatusOK, "application/json", answer)
}

func readListQuery(r *http.Request) (store.Query, error) {
	given, err := readQuery(r, "status", "limit", "cursor")
	if err != nil {
		return store.Query{}, err
	}
	limit, err := given.integer("limit", 1, maxPage)
	if err != nil {
		return store.Query{}, err
	}
	query := store.Query{Owner: visitOf(r).owner, Status: store.Status(given.values["status"]), Limit: cmp.Or(limit, defaultPage)}
	if query.Status != "" && !slices.Contains(store.Statuses, query.Status) {
		return query, service.Refuse(service.Malformed, "status: %q is not one of %v", query.Status, store.Statuses)
	}
	if cursor := given.values["cursor"]; cursor != "" {
		var created int64
		if _, err := fmt.Sscanf(cursor, cursorFormat, &created, &query.After.ID); err != nil {
			return query, service.Refuse(service.Malformed, "cursor: %q is not from this server; follow the previous page's next", cursor)
		}
		query.After.Created = time.Unix(0, created)
	}
	return query, nil
}
