package main

import (
	"bytes"
	"context"
	"path/filepath"
)

// store is the load generator's run on a store of 100,000 jobs, which prints its own tables.
func (s *session) store(ctx context.Context, r *report) error {
	text, err := output(ctx, "go", "run", "./bench/load", "--server", filepath.Join(s.scratch, "server"), "stored")
	r.details = append(r.details, bytes.NewBuffer(text))
	return err
}
