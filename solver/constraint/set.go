// Package constraint reads what a user knows about a picture, finds contradictions in it,
// and carries it from pixels to the nodes of a graph.
package constraint

import (
	"fmt"

	"segmentd/solver/picture"
)

// The limits on a Set. Scribbles and boxes may mark any number of pixels.
const (
	MaxBytes  = 16 << 20  // of JSON
	MaxPoints = 1_000_000 // in all groups together
	MaxPairs  = 100_000   // must-links and cannot-links together
	MaxGroups = 256       // distinct labels
	MaxLabel  = 65535
)

// The labels that a box gives.
const (
	ObjectLabel  = 1
	OutsideLabel = 2
)

// Set is a user's constraints, in any mix. The zero value has none.
type Set struct {
	Groups     []Group `json:"groups,omitempty"`
	MustLink   []Pair  `json:"must_link,omitempty"`
	CannotLink []Pair  `json:"cannot_link,omitempty"`
	Box        *Box    `json:"box,omitempty"`
	// Scribbles adds each pixel that is not 0 to the group with that label.
	Scribbles *picture.Labels `json:"-"`

	looksRelative bool
}

// Group is must-linked inside, cannot-linked to the other groups, and keeps its label in the result.
// Groups with the same label are one group.
type Group struct {
	Label  int     `json:"label"`
	Points []Point `json:"points"`
}

// Point is [x, y], counted from 0 at the top left.
type Point [2]int

func (p Point) String() string { return fmt.Sprintf("[%d, %d]", p[0], p[1]) }

// Pair is two linked points.
type Pair [2]Point

// Box is [x, y, width, height] round one object, which gets ObjectLabel. All outside gets OutsideLabel.
type Box [4]int

func (b Box) String() string { return fmt.Sprintf("[%d, %d, %d, %d]", b[0], b[1], b[2], b[3]) }

// Contains reports whether the point is inside the box.
func (b Box) Contains(p Point) bool {
	return p[0] >= b[0] && p[0]-b[0] < b[2] && p[1] >= b[1] && p[1]-b[1] < b[3]
}

// Empty reports whether nothing was given.
func (s Set) Empty() bool {
	return len(s.Groups) == 0 && len(s.MustLink) == 0 && len(s.CannotLink) == 0 && s.Box == nil && s.Scribbles == nil
}

// Error is a fault in the constraints, worded for the user who gave them.
type Error struct {
	// Field is "constraints", "scribbles" or "k".
	Field  string
	Detail string
	// Malformed tells text that cannot be read from constraints that cannot be met.
	Malformed bool
}

func (e *Error) Error() string { return e.Field + ": " + e.Detail }

func refuse(format string, args ...any) *Error {
	return &Error{Field: "constraints", Detail: fmt.Sprintf(format, args...)}
}

func malformed(format string, args ...any) *Error {
	err := refuse(format, args...)
	err.Malformed = true
	return err
}
