package solver

import (
	"context"

	"segmentd/solver/rounding/enforce"
	"segmentd/solver/rounding/kmeans"
)

// rounding is a value of Options.Rounding.
type rounding struct {
	// size is the number of segments that the embedding is made for.
	size func(*cutting) int
	// round sets the parts, and K if that is automatic.
	round func(*cutting, context.Context) error
	// choosesK says whether it can.
	choosesK bool
	// perNode is what it needs for each node, beyond the solve.
	perNode need
}

var roundings = map[string]rounding{
	"kmeans": {size: func(c *cutting) int { return int(c.options.K) }, round: (*cutting).roundByMeans},
	"merge":  {size: (*cutting).sizeForMerging, round: (*cutting).roundByMerging, choosesK: true, perNode: need{held: 175, garbage: 900}},
}

func (c *cutting) roundByMeans(ctx context.Context) (err error) {
	c.part, err = c.cluster(ctx, int(c.options.K))
	return err
}

// cluster makes k parts that obey the links, by k-means or, as FAST-GE has it for two, by sign.
func (c *cutting) cluster(ctx context.Context, k int) (part []int32, err error) {
	rows, split := c.embedded.Rows, false
	if c.trimmed && rows.Dims >= k {
		rows = rows.Leading(k - 1)
	}
	if methods[c.options.Method].contrastive && k == 2 && rows.Dims == 1 {
		part, split = kmeans.Sign(rows, c.links.Groups)
	}
	if !split {
		part, err = kmeans.Cluster(ctx, rows, kmeans.Settings{K: k, Groups: c.links.Groups, Weights: c.areas, Seed: c.options.Seed})
		if err != nil {
			return nil, err
		}
	}
	return part, enforce.Links(ctx, c.graph, c.links, part, k, c.speck)
}
