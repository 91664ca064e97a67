package service

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"segmentd/service/codec"
	"segmentd/solver"
	"segmentd/solver/constraint"
	"segmentd/store"
)

func parseOptions(params map[string]string) (options solver.Options, err error) {
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if err := options.Set(name, params[name]); err != nil {
			return options, err
		}
	}
	return options, nil
}

func (s *Service) codecLimits() codec.Limits { return codec.Limits{MaxPixels: s.config.Limits.Pixels} }

// assess refuses what is bound to fail, without decoding the picture, and notes what the job needs.
func (s *Service) assess(ctx context.Context, claim *Claim, job *store.Job, parts codec.Parts) error {
	options, err := parseOptions(job.Sent)
	if err != nil {
		return err
	}
	info, err := codec.Probe(parts.Image, s.codecLimits())
	if err != nil {
		return err
	}
	size := footprint{info, parts}
	// First without the marks, since even reading those takes memory by the pixel.
	if err := s.fit(size, options); err != nil {
		return err
	}
	kept, passing := size.marks()
	if err := claim.Grow(ctx, kept+passing); err != nil {
		return err
	}
	if _, err := parts.Apply(info.Width, info.Height, &options); err != nil {
		return err
	}
	if err := s.config.Limits.check(options.Constraints); err != nil {
		return err
	}
	resolved, err := solver.Check(info.Width, info.Height, options)
	if err != nil {
		return err
	}
	if err := s.fit(size, options); err != nil {
		return err
	}
	job.Pixels, job.Memory, job.Heavy = int64(info.Width)*int64(info.Height), size.total(options), isHeavy(info, resolved)
	job.Params, err = json.Marshal(resolved)
	return err
}

func (l Limits) check(set constraint.Set) error {
	points := 0
	for _, group := range set.Groups {
		points += len(group.Points)
	}
	if points > l.Points {
		return Refuse(TooLarge, "constraints: the groups have %d points, and the limit is %d; send them as a scribbles PNG", points, l.Points)
	}
	if pairs := len(set.MustLink) + len(set.CannotLink); pairs > l.Pairs {
		return Refuse(TooLarge, "constraints: there are %d pairs, and the limit is %d; use groups for points that share a label", pairs, l.Pairs)
	}
	return nil
}

// isHeavy tells batch work from the requests that a person waits for.
func isHeavy(info codec.Info, resolved solver.Options) bool {
	const (
		lightPixels = 16_000_000
		lightNodes  = 50_000
	)
	pixels := info.Width * info.Height
	nodes := pixels / (resolved.Downsample * resolved.Downsample)
	return pixels > lightPixels || nodes > lightNodes && solver.Costly(resolved)
}
