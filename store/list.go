package store

import (
	"context"
	"errors"
	"slices"
	"time"
)

// Query selects one page of an owner's jobs.
type Query struct {
	Owner  string
	Status Status // empty for all
	After  Entry  // Created and ID of the previous page's last job; zero for the first page
	Limit  int
}

// List returns a page, newest first, and the After of the next page, which is zero at the end.
// Its cost does not depend on the number of stored jobs.
func (s *Store) List(ctx context.Context, query Query) (jobs []Job, next Entry, err error) {
	if err := s.catchUp(ctx); err != nil {
		return nil, Entry{}, err
	}
	statuses := Statuses
	if query.Status != "" {
		statuses = []Status{query.Status}
	}
	if query.After.ID == "" {
		query.After.Created = time.Now().AddDate(100, 0, 0)
	}
	entries := s.index.newest(query.Owner, statuses, query.After, query.Limit+1)
	if len(entries) > query.Limit {
		entries = entries[:query.Limit]
		next = entries[query.Limit-1]
	}
	for _, entry := range entries {
		job, err := s.current(ctx, entry)
		if err != nil && !errors.Is(err, ErrNotFound) {
			return nil, Entry{}, err
		}
		if slices.Contains(statuses, job.Status) {
			jobs = append(jobs, job)
		}
	}
	return jobs, next, nil
}
