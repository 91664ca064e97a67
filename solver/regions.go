package solver

import (
	"context"
	"slices"
	"strconv"

	"segmentd/solver/affinity/contour"
	"segmentd/solver/constraint"
	"segmentd/solver/cue"
	"segmentd/solver/region"
)

// regionNodes are superpixels, with what is known of them.
type regionNodes struct {
	*region.Map
	cues      *cue.Maps
	described *region.Graph
}

// Bytes leaves out the cues, which are kept under a name of their own.
func (n regionNodes) Bytes() int64 { return n.Map.Bytes() + n.described.Bytes() }

func (j *job) regionGraph(ctx context.Context) error {
	n, err := j.splitRegions(ctx)
	if err != nil {
		return err
	}
	j.areas = make([]float32, n.Count)
	for i := range j.areas {
		j.areas[i] = float32(n.described.Nodes[i].Area)
	}
	j.graph, err = affinities[j.options.Affinity].regions(j, ctx, n)
	return err
}

// cues returns the picture's contours at the working size, reduced further by downsample.
func (p *Prepared) cues(ctx context.Context, downsample int) (*cue.Maps, error) {
	return remember(p, "cues", strconv.Itoa(downsample), func() (*cue.Maps, error) {
		cues, err := contour.Detect(ctx, p.picture.Downsample(downsample))
		if err == nil {
			cues.Factor *= downsample
		}
		return cues, err
	})
}

// superpixels returns the regions as they are before any mark splits them.
func (p *Prepared) superpixels(ctx context.Context, downsample int) (regionNodes, error) {
	cues, err := p.cues(ctx, downsample)
	if err != nil {
		return regionNodes{}, err
	}
	return remember(p, "superpixels", strconv.Itoa(downsample), func() (regionNodes, error) {
		if err := ctx.Err(); err != nil {
			return regionNodes{}, err
		}
		m := region.Superpixels(p.picture, cues).Split(slices.Values([]constraint.Run{}), MaxK)
		return regionNodes{m, cues, region.Describe(m, cues)}, nil
	})
}

// splitRegions makes the job's nodes of the superpixels.
func (j *job) splitRegions(ctx context.Context) (n regionNodes, err error) {
	whole, err := j.source.superpixels(ctx, j.options.Downsample)
	if err != nil {
		return n, err
	}
	j.layOut(func() nodes {
		if n = whole; j.marks.Classes > 1 {
			n.Map = whole.Split(j.marks.Dividing(), 0)
		}
		if n.Map != whole.Map {
			n.described = region.Describe(n.Map, n.cues)
		}
		return n
	})
	return n, nil
}

func (n regionNodes) working() (width, height int) { return n.cues.Width, n.cues.Height }

func (n regionNodes) under(x, y int) int32 {
	middle := func(cell, side int) int { return min(cell*n.cues.Factor+n.cues.Factor/2, side-1) }
	return n.At(middle(x, n.Width), middle(y, n.Height))
}

func (n regionNodes) colours() [][3]float32 {
	colours := make([][3]float32, n.Count)
	for i := range colours {
		colours[i] = n.described.Nodes[i].Mean()
	}
	return colours
}
