package service

import (
	"cmp"
	"net/url"

	"github.com/dustin/go-humanize"

	"segmentd/service/codec"
	"segmentd/solver"
)

// footprint estimates a job's memory.
type footprint struct {
	info  codec.Info
	parts codec.Parts
}

// marks returns the memory of the parsed constraints and the label maps, and what decoding one of those adds meanwhile.
func (f footprint) marks() (kept, passing int64) {
	const (
		perJSONByte   = 12
		labelBytes    = 2
		decodingBytes = 16 // for a file of brush colours
	)
	labelMaps, pixels := len(f.parts.Truths)+min(1, len(f.parts.Scribbles)), f.info.Width*f.info.Height
	return int64(perJSONByte*len(f.parts.Constraints) + labelMaps*labelBytes*pixels), int64(min(1, labelMaps) * decodingBytes * pixels)
}

func (f footprint) total(options solver.Options) int64 {
	files := len(f.parts.Image) + len(f.parts.Scribbles)
	for _, truth := range f.parts.Truths {
		files += len(truth)
	}
	kept, passing := f.marks()
	// Some of what has passed still awaits collection when the solver peaks.
	solving := solver.EstimateMemory(f.info.Width, f.info.Height, options) + passing/2
	return int64(files) + kept + max(f.info.DecodeBytes+passing, solving)
}

// fit refuses a job that no worker has the memory for.
func (s *Service) fit(size footprint, options solver.Options) error {
	capacity := s.memory.largestJob()
	if !s.store.Embedded() {
		capacity = cmp.Or(s.store.Capacity(), capacity)
	}
	needed := size.total(options)
	if needed <= capacity {
		return nil
	}
	return Refuse(OverMemory, "image: %d×%d pixels with these parameters need about %s of memory, and a job can have %s here; %s",
		size.info.Width, size.info.Height, humanize.IBytes(uint64(needed)), humanize.IBytes(uint64(capacity)), size.remedy(options, capacity))
}

// remedy finds the mildest change of parameters that makes a job fit.
func (f footprint) remedy(options solver.Options, capacity int64) string {
	var changes []map[string]string
	for _, factor := range []string{"2", "3", "4", "6", "8", "12", "16"} {
		changes = append(changes, map[string]string{"downsample": factor})
	}
	changes = append(changes, map[string]string{"graph": "regions"}, map[string]string{"graph": "regions", "affinity": "contour", "downsample": "4"})
	for k := options.K / 2; k > 1; k /= 2 {
		changes = append(changes, map[string]string{"k": k.String()})
	}
	for _, change := range changes {
		changed, query := options, url.Values{}
		for name, value := range change {
			_ = changed.Set(name, value) // all are in range
			query.Set(name, value)
		}
		if f.total(changed) > capacity {
			continue
		}
		if _, err := solver.Check(f.info.Width, f.info.Height, changed); err == nil {
			return "it would fit with " + query.Encode()
		}
	}
	return "no downsample makes it fit, so send a smaller picture, or raise the server's --memory-limit"
}
