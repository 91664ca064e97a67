package solver

import (
	"segmentd/solver/affinity/gpb"
	"segmentd/solver/constraint"
	"segmentd/solver/embedding/ccncut"
	"segmentd/solver/embedding/fastge"
	"segmentd/solver/picture"
)

// Auto leaves a choice to the solver. It is the same as leaving the option empty.
const Auto = "auto"

// MaxK is the largest number of segments.
const MaxK = 256

// Options says how to segment. The zero value of each field is its default.
//
// The tags are the one definition of every parameter: Set, Parameters, Check, the command line's flags
// and a job's params all read them. A parameter with an "of" tag belongs to that method or affinity,
// and one with a "pictures" tag means nothing to Cluster.
type Options struct {
	K          Count   `json:"k" min:"1" max:"256" auto:"" help:"Number of segments. auto is the number of labels marked, or else chosen from the picture."`
	Method     string  `json:"method" auto:"" help:"Embedding. auto is fastge with constraints, and CCNCut without."`
	Graph      string  `json:"graph" pictures:"" help:"What the nodes are: superpixels or pixels."`
	Affinity   string  `json:"affinity" pictures:"" help:"How the edges are weighted."`
	Rounding   string  `json:"rounding" auto:"" help:"How the embedding becomes labels. auto is merge on regions and kmeans on pixels."`
	Init       string  `json:"init,omitempty" auto:"" of:"ccncut-soc,ccncut-irrq" help:"CCNCut's start: Laplacian Eigenmaps or a Gaussian mixture of the colours."`
	Downsample int     `json:"downsample" pictures:"" min:"1" max:"16" help:"Solve on a picture this many times smaller each way. Labels come back at full size."`
	Seed       uint64  `json:"seed" min:"0" max:"9007199254740991" help:"Seed of every random choice."`
	Sigma      float64 `json:"sigma,omitempty" pictures:"" min:"1e-9" max:"1e9" auto:"" of:"intensity" help:"Scale of the intensity weights, in squared Lab units. auto follows the mean squared difference over the edges."`
	Embedding  bool    `json:"embedding" pictures:"" help:"Keep the embedding for download."`

	Radius float64 `json:"radius,omitempty" pictures:"" min:"1" max:"10" of:"gpb" help:"gPb: how far apart, in pixels, two joined nodes may be."`
	Rho    float64 `json:"rho,omitempty" pictures:"" min:"0.001" max:"1000" of:"gpb" help:"gPb: the contour strength that weakens an edge by a factor of e."`

	SOCLambda float64 `json:"soc_lambda,omitempty" min:"1e-6" max:"1e12" of:"ccncut-soc" help:"SOC: the Split Bregman penalty λ."`
	SOCR1     float64 `json:"soc_r1,omitempty" min:"1e-6" max:"1e12" of:"ccncut-soc" help:"SOC: the orthogonality penalty r in stage 1."`
	SOCR2     float64 `json:"soc_r2,omitempty" min:"1e-6" max:"1e12" of:"ccncut-soc" help:"SOC: the penalty r in stage 2."`
	SOCOuter  int     `json:"soc_outer,omitempty" min:"1" max:"1000" of:"ccncut-soc" help:"SOC: outer iterations in stage 1."`
	SOCInner  int     `json:"soc_inner,omitempty" min:"1" max:"100" of:"ccncut-soc" help:"SOC: Split Bregman steps in each outer iteration."`
	SOCStage2 int     `json:"soc_stage2,omitempty" min:"1" max:"1000" of:"ccncut-soc" help:"SOC: the most Split Bregman steps in stage 2."`

	IRRQKappa      float64 `json:"irrq_kappa,omitempty" min:"1e-6" max:"0.999" of:"ccncut-irrq" help:"IRRQ: the share of edges that the cut is expected to cross."`
	IRRQIterations int     `json:"irrq_iterations,omitempty" min:"1" max:"1000" of:"ccncut-irrq" help:"IRRQ: the most reweightings."`

	Mu float64 `json:"mu,omitempty" min:"1e-9" max:"1000" of:"fastge" help:"FAST-GE: the regularizing shift μ."`

	Constraints constraint.Set `json:"-" kong:"-"`
	// Truths are label maps to score the result against. One that is 0 all over is left out.
	Truths []*picture.Labels `json:"-" kong:"-"`
	// Progress, if set, is told the stage and the fraction of it that is done. Calls never overlap.
	Progress func(stage string, fraction float64) `json:"-" kong:"-"`
}

// defaults holds what an empty option stands for, where that is one value.
func defaults() Options {
	soc, irrq := ccncut.DefaultSOC, ccncut.DefaultIRRQ
	return Options{
		Graph: "regions", Affinity: "contour", Downsample: 1,
		Radius: gpb.DefaultRadius, Rho: gpb.DefaultRho,
		SOCLambda: soc.Lambda, SOCR1: soc.R1, SOCR2: soc.R2, SOCOuter: soc.Outer, SOCInner: soc.Inner, SOCStage2: soc.Stage2,
		IRRQKappa: irrq.Kappa, IRRQIterations: irrq.Iterations,
		Mu: fastge.DefaultMu,
	}
}
