package solver

import (
	"context"
	"slices"

	"segmentd/solver/constraint"
	"segmentd/solver/embedding"
	"segmentd/solver/graph"
	"segmentd/solver/numeric/pages"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/picture"
	"segmentd/solver/score"
)

// job is one request on a picture, as it passes through the pipeline.
type job struct {
	cutting
	source *Prepared
	marks  *constraint.Marks
	nodes  nodes

	labels    *picture.Labels
	hierarchy *Hierarchy
}

// nodes is a way to divide a picture among the nodes of a graph.
type nodes interface {
	constraint.Layout
	// Paint gives each pixel its node's label, and 0 where it is transparent.
	Paint(labelOf []uint16) []uint16
	// working is the size at which edges are weighted.
	working() (width, height int)
	// under is the node under a pixel of the working size, or -1.
	under(x, y int) int32
	// colours holds each node's colour in Lab, free of texture.
	colours() [][3]float32
}

// graphs holds the values of Options.Graph. Each sets the job's nodes and graph.
var graphs = map[string]func(*job, context.Context) error{
	"pixels":  (*job).pixelGraph,
	"regions": (*job).regionGraph,
}

func newJob(p *Prepared, sent Options) (*job, error) {
	pic := p.picture
	o, marks, err := resolve(pic.Width, pic.Height, sent)
	if err != nil {
		return nil, err
	}
	if visible := pic.Width*pic.Height - pic.Hidden; visible == 0 {
		return nil, refuse("image", "every pixel is fully transparent, so there is nothing to segment")
	} else if pic.Hidden > 0 {
		if err := marks.Trim(pic); err != nil {
			return nil, asInputError(err)
		}
		o.K = sent.K
		if err := o.resolveK(marks, visible); err != nil {
			return nil, err
		}
	}
	if len(marks.Labels) == 1 && o.K > 1 {
		err = marks.AddRest()
	}
	return &job{cutting: cutting{options: o}, source: p, marks: marks}, err
}

func (j *job) buildGraph(ctx context.Context) error { return graphs[j.options.Graph](j, ctx) }

// layOut calls divide to make the nodes, which keep the marks' classes apart. If the marks then join
// so many nodes that k segments do not fit, it has the nodes divided further.
func (j *job) layOut(divide func() nodes) {
	j.nodes = divide()
	j.links = j.marks.Links(j.nodes)
	if k := int(j.options.K); !fits(k, j.nodes.Nodes(), j.links) {
		j.marks.Reserve(j.source.picture, k)
		j.nodes = divide()
		j.links = j.marks.Links(j.nodes)
	}
}

func (j *job) embed(ctx context.Context) error {
	if j.options.Init == "gmm" {
		return j.embedFromColours(ctx)
	}
	return j.cutting.embed(ctx)
}

func (j *job) paint(context.Context) (err error) {
	k := int(j.options.K)
	if j.tree != nil {
		j.hierarchy = newHierarchy(j.tree, j.nodes, j.marks, j.links.Groups)
		j.labels, err = j.hierarchy.Cut(k)
		return err
	}
	j.labels = &picture.Labels{Width: j.marks.Width, Height: j.marks.Height, Pix: j.nodes.Paint(labelsOf(j.part, k, j.marks.Labels))}
	return nil
}

// labelsOf gives the groups' parts their labels, and the other parts the spare ones, in the order of their first nodes.
func labelsOf(part []int32, k int, groups []uint16) []uint16 {
	ofPart, spare := slices.Concat(groups, make([]uint16, k-len(groups))), constraint.Spare(groups, k-len(groups))
	for _, p := range part {
		if len(spare) == 0 {
			break
		}
		if ofPart[p] == 0 {
			ofPart[p], spare = spare[0], spare[1:]
		}
	}
	labels := pages.Scratch[uint16](len(part))
	parallel.Ranges(len(part), 4*graph.Grain, func(lo, hi int) {
		for node, p := range part[lo:hi] {
			labels[lo+node] = ofPart[p]
		}
	})
	return labels
}

func (j *job) result(seconds Seconds) *Result {
	r := &Result{Params: Params{Options: j.options}, Labels: j.labels, Hierarchy: j.hierarchy}
	r.Params.Constraints, r.Params.Truths, r.Params.Progress = constraint.Set{}, nil, nil
	r.Params.WorkingSize[0], r.Params.WorkingSize[1] = j.nodes.working()
	r.Summary = Summary{
		Width: j.labels.Width, Height: j.labels.Height, K: int(j.options.K),
		Segments:   measure(j.source.picture, j.labels),
		Solve:      j.account(),
		Violations: j.marks.Violations(j.labels),
		Seconds:    seconds,
	}
	if j.hierarchy != nil {
		r.Summary.Hierarchy = new(j.hierarchy.Levels())
	}
	if len(j.options.Truths) > 0 {
		var truths [][]uint16
		for _, truth := range j.options.Truths {
			truths = append(truths, truth.Pix)
		}
		r.Summary.Scores = new(score.Compare(j.labels.Pix, truths))
	}
	if j.options.Embedding {
		r.Embedding = j.embeddingOnGrid()
	}
	return r
}

func (j *job) embeddingOnGrid() *Embedding {
	width, height := j.nodes.working()
	rows := embedding.NewRows(width*height, j.embedded.Rows.Dims)
	for i := range rows.Nodes {
		if node := j.nodes.under(i%width, i/width); node >= 0 {
			copy(rows.Row(i), j.embedded.Rows.Row(int(node)))
		}
	}
	return &Embedding{Width: width, Height: height, Rows: rows}
}
