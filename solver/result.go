package solver

import (
	"segmentd/solver/constraint"
	"segmentd/solver/embedding"
	"segmentd/solver/graph"
	"segmentd/solver/picture"
	"segmentd/solver/score"
)

// Result is a segmented picture.
type Result struct {
	Summary Summary
	Params  Params
	// Labels has the picture's size. Label 0 is for fully transparent pixels.
	Labels *picture.Labels
	// Embedding is nil unless Options.Embedding asked for it.
	Embedding *Embedding
	// Hierarchy is nil unless the rounding makes one.
	Hierarchy *Hierarchy
}

// Params holds every parameter as it was resolved.
type Params struct {
	Options
	// WorkingSize is the width and height at which the edges' weights were computed.
	WorkingSize [2]int `json:"working_size,omitzero"`
}

// Embedding holds a point for each pixel of the working size, in reading order.
// A transparent pixel's point is the origin.
type Embedding struct {
	Width, Height int
	Rows          *embedding.Rows
}

// Summary is the account of a result, without its pixels.
type Summary struct {
	Width    int           `json:"width"`
	Height   int           `json:"height"`
	K        int           `json:"k"`
	Segments []SegmentInfo `json:"segments"`
	Solve
	// Violations lists each cannot-link whose two points got the same label.
	Violations []constraint.Pair `json:"violations"`
	// Scores is nil without a truth that scores a pixel.
	Scores *score.Scores `json:"scores,omitempty"`
	// Hierarchy is nil unless the result can be cut anew.
	Hierarchy *Levels `json:"hierarchy,omitempty"`
	Seconds   Seconds `json:"seconds"`
}

// Solve is the account of an embedding, and the costs of the partition that came of it.
type Solve struct {
	Nodes int `json:"nodes"`
	graph.Costs
	// Eigenvalues are ascending, without the trivial one. For FAST-GE they are the λ of the original pencil.
	Eigenvalues []float64 `json:"eigenvalues"`
	Iterations  int       `json:"iterations"`
	Residual    float64   `json:"residual"`
	Converged   bool      `json:"converged"`
	// Residuals holds the residual after each iteration.
	Residuals []float64 `json:"residuals,omitempty"`
	// J1 is CCNCut's objective at the start and after each iteration.
	J1 []float64 `json:"j1,omitempty"`
	// NormalizedJ1 is J1 of the nearest centred, D-orthonormal embedding. Only CCNCut has it.
	NormalizedJ1 *float64 `json:"normalized_j1,omitempty"`
	// Orthogonality is ‖YᵀDY - I‖ in the Frobenius norm. Only CCNCut has it.
	Orthogonality *float64 `json:"orthogonality,omitempty"`
}

// Levels is the range of k at which a Hierarchy can be cut.
type Levels struct {
	MinK int `json:"min_k"`
	MaxK int `json:"max_k"`
}

// Seconds is the time that each stage took. Decode is for the caller to fill in.
type Seconds struct {
	Decode    float64 `json:"decode"`
	Graph     float64 `json:"graph"`
	Embedding float64 `json:"embedding"`
	Rounding  float64 `json:"rounding"`
}
