package solver

import (
	"context"
	"image"
	"sync"

	"segmentd/solver/picture"
)

// Prepared is a picture that keeps what its requests have in common, such as its contours and superpixels.
// It is safe for concurrent use, and gives the same results as Segment.
type Prepared struct {
	picture *picture.Picture

	mutex sync.Mutex
	kept  map[string]keepsake
}

// keepsake is an immutable value, with the settings that it was computed for.
type keepsake struct {
	settings string
	value    sized
}

type sized interface{ Bytes() int64 }

// Prepare readies an image, which must not change afterwards. The first request does the rest of the work.
func Prepare(img image.Image) *Prepared {
	return &Prepared{picture: picture.From(img), kept: map[string]keepsake{}}
}

// Image is the picture as the solver sees it: 8 bits a channel, with no hidden colours. Do not change it.
func (p *Prepared) Image() *image.NRGBA { return p.picture.Image() }

// Bytes is the memory that p holds now. It grows with the first request of each kind.
func (p *Prepared) Bytes() int64 {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	total := int64(len(p.picture.Pix))
	for _, k := range p.kept {
		total += k.value.Bytes()
	}
	return total
}

// Check is the package's Check, and also refuses what transparent pixels rule out.
func (p *Prepared) Check(o Options) (Options, error) {
	j, err := newJob(p, o)
	if err != nil {
		return o, err
	}
	return j.options, nil
}

// Segment is the package's Segment, on this picture.
func (p *Prepared) Segment(ctx context.Context, o Options) (*Result, error) {
	j, err := newJob(p, o)
	if err != nil {
		return nil, err
	}
	seconds, err := follow(ctx, pipeline, j, o)
	if err != nil {
		return nil, err
	}
	return j.result(seconds), nil
}

// remember returns the named value, computing it unless it was last computed with the same settings.
// Two requests may both compute it: then neither waits on one that could be cancelled.
func remember[T sized](p *Prepared, name, settings string, compute func() (T, error)) (T, error) {
	p.mutex.Lock()
	k := p.kept[name]
	p.mutex.Unlock()
	if value, ok := k.value.(T); ok && k.settings == settings {
		return value, nil
	}
	value, err := compute()
	if err == nil {
		p.mutex.Lock()
		p.kept[name] = keepsake{settings, value}
		p.mutex.Unlock()
	}
	return value, err
}
