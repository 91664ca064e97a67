package service

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"path"
	"strings"

	"segmentd/service/codec"
	"segmentd/service/codec/form"
	"segmentd/solver"
	"segmentd/solver/picture"
	"segmentd/store"
)

// Choice is one form of a job's result.
type Choice struct {
	Form    form.Form
	Options form.Options
	K       int // where to cut the hierarchy; 0 for the job's own labels
}

// source names the stored file that the choice is made from, and tells whether that is the answer already.
func (c Choice) source() (file string, asItIs bool) {
	switch {
	case c.Form.Parameter != "":
		return c.Form.Parameter, true
	case c.K != 0:
		return hierarchyFile, false
	default:
		return labelsFile, c.Form.Name == storedLabels.Name && c.Options == form.Options{}
	}
}

// Download is a result that has been found, but not yet made.
type Download struct {
	// Tag differs whenever the content may.
	Tag     string
	service *Service
	job     store.Job
	choice  Choice
}

// Download finds a finished job's result.
func (s *Service) Download(ctx context.Context, owner, id string, choice Choice) (Download, error) {
	job, err := s.owned(ctx, owner, id)
	if err != nil {
		return Download{}, err
	}
	_, hasHierarchy := job.Output.Files[hierarchyFile]
	switch {
	case job.Status.Active():
		err = Refuse(NoResult, "the job is %s and has no result yet; GET the job with wait=60 first", job.Status)
	case job.Status == store.Failed:
		err = Refuse(NoResult, "the job failed and has no result: %s", job.Failure.Detail)
	case job.Status == store.Cancelled:
		err = Refuse(NoResult, "the job was cancelled and has no result; refine it to run it again")
	case missing(choice.Form, job):
		err = Refuse(NotFound, "the job kept no %[1]s; refine it with %[1]s=true", choice.Form.Parameter)
	case choice.K != 0 && !hasHierarchy:
		err = Refuse(Unprocessable, "k: the job has no hierarchy to cut; refine it with k=%d, or with rounding=merge", choice.K)
	}
	tag := fmt.Sprintf("%s-%s-%d-%d-%d", job.Output.Name, choice.Form.Name, choice.K, choice.Options.Label, choice.Options.Depth)
	return Download{Tag: tag, service: s, job: job, choice: choice}, err
}

// Make returns the content and a name for it. The claim must be held for as long as the content is.
func (d Download) Make(ctx context.Context, claim *Claim) (content []byte, fileName string, err error) {
	stored, asItIs := d.choice.source()
	if err := claim.Grow(ctx, int64(d.job.Output.Files[stored].Size)); err != nil {
		return nil, "", err
	}
	files, err := d.service.store.Read(ctx, d.job.ID, d.job.Output, nameFile, stored)
	if err != nil {
		return nil, "", err
	}
	uploaded := string(files[nameFile])
	fileName = d.choice.Form.FileName(d.stem(uploaded), d.choice.Options)
	if asItIs {
		return files[stored], fileName, nil
	}
	content, err = d.render(ctx, claim, files[stored], uploaded)
	return content, fileName, err
}

func (d Download) stem(uploaded string) string {
	stem := strings.TrimSuffix(uploaded, path.Ext(uploaded))
	if stem == "" {
		stem = d.job.ID
	}
	if d.choice.K != 0 {
		stem += fmt.Sprintf(".k%d", d.choice.K)
	}
	return stem
}

func (d Download) render(ctx context.Context, claim *Claim, stored []byte, uploaded string) ([]byte, error) {
	// The labels twice while they are decoded, and the output in a buffer that doubles.
	const bytesPerPixel = 8
	if err := claim.Grow(ctx, bytesPerPixel*d.job.Pixels); err != nil {
		return nil, err
	}
	labels, err := d.labels(stored)
	if err != nil {
		return nil, err
	}
	if err := claim.Grow(ctx, d.choice.Form.OutlineBytes(labels)); err != nil {
		return nil, err
	}
	var content bytes.Buffer
	source := form.Source{Labels: labels, FileName: uploaded, Picture: func() (*image.NRGBA, error) { return d.picture(ctx, claim) }}
	err = d.choice.Form.Encode(&content, source, d.choice.Options)
	return content.Bytes(), err
}

func (d Download) labels(stored []byte) (*picture.Labels, error) {
	if d.choice.K == 0 {
		return codec.DecodeLabels(stored)
	}
	var hierarchy solver.Hierarchy
	if err := hierarchy.UnmarshalBinary(stored); err != nil {
		return nil, err
	}
	return hierarchy.Cut(d.choice.K)
}

func (d Download) picture(ctx context.Context, claim *Claim) (*image.NRGBA, error) {
	s := d.service
	if picture, ok := s.cache.get(d.job); ok {
		return picture.Image(), nil
	}
	data, err := s.readFile(ctx, d.job.ID, d.job.Input, imageFile)
	if err != nil {
		return nil, err
	}
	info, err := codec.Probe(data, acceptedEarlier)
	if err != nil {
		return nil, err
	}
	if err := claim.Grow(ctx, int64(len(data))+info.DecodeBytes); err != nil {
		return nil, err
	}
	picture, err := decode(data)
	if err != nil {
		return nil, err
	}
	s.cache.put(d.job, picture)
	return picture.Image(), nil
}
