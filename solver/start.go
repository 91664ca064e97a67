package solver

import (
	"context"
	"encoding/json"

	"segmentd/solver/embedding"
	"segmentd/solver/embedding/gmm"
)

type keptEmbedding struct{ embedding.Result }

func (e keptEmbedding) Bytes() int64 { return int64(4 * len(e.Rows.Data)) }

// embedFromColours starts CCNCut from a Gaussian mixture of the colours.
func (j *job) embedFromColours(ctx context.Context) error {
	solve := func() (_ keptEmbedding, err error) {
		if j.start, err = gmm.Embed(ctx, j.nodes.colours(), j.areas, j.options.Seed); err == nil {
			err = j.cutting.embed(ctx)
		}
		return keptEmbedding{j.embedded}, err
	}
	if !methods[j.options.Method].keepsStart || j.marks.Classes > 0 {
		_, err := solve()
		return err
	}
	// One solve serves every k.
	anyK := j.options
	anyK.K = 0
	settings, err := json.Marshal(anyK)
	if err != nil {
		return err
	}
	kept, err := remember(j.source, "embedding", string(settings), solve)
	j.embedded = kept.Result
	return err
}
