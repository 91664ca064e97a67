// Package summary holds the account of a result that the server and the command line both give.
package summary

import (
	"segmentd/service/codec"
	"segmentd/solver"
)

// Result is the solver's account of a result, and how the files were read.
type Result struct {
	solver.Summary
	Notes     []string       `json:"notes,omitempty"`
	Scribbles *codec.Brushes `json:"scribbles,omitempty"`
}
