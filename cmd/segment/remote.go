package main

import (
	"context"
	"net/url"
	"strconv"

	"segmentd/client"
)

// remote has a server solve.
type remote struct{ server *client.Client }

func (r remote) solve(ctx context.Context, t task) (account, [][]byte, error) {
	job, err := r.server.Segment(ctx, client.Request{
		FileName: t.fileName, Params: query(t.options),
		Image: t.parts.Image, Constraints: t.parts.Constraints, Scribbles: t.parts.Scribbles, Truths: t.parts.Truths,
	})
	if err != nil {
		return account{}, nil, err
	}
	contents := make([][]byte, len(t.forms))
	for i, f := range t.forms {
		options := url.Values{}
		if f.NeedsLabel {
			options.Set("label", strconv.Itoa(t.formOptions.Label))
		}
		if f.HasDepth && t.formOptions.Depth == 16 {
			options.Set("depth", "16")
		}
		if contents[i], err = r.server.Download(ctx, job.ID, f.Name, options); err != nil {
			return account{}, nil, err
		}
	}
	return account{job.ID, job.Params, job.Result}, contents, nil
}
