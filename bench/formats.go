package main

import (
	"context"
	"net/url"
	"os"
	"path/filepath"

	"segmentd/service/codec/form"
)

// formats sends one picture in every input format, and fetches its result in every form.
func (s *session) formats(ctx context.Context, r *report) error {
	p, err := s.subject(medium)
	if err != nil {
		return err
	}
	source, err := s.save("source.jpg", p.file)
	if err != nil {
		return err
	}
	h := newSheet(r, "Input formats, 1.5 megapixels, the default request", "Format", "File", "Decoding")
	for _, format := range []string{"jpeg", "png", "webp", "tiff", "bmp", "gif", "avif"} {
		path := filepath.Join(s.scratch, "converted."+format)
		if _, err := s.ask(ctx, task{Peer: "convert", Image: source, Output: path}); err != nil {
			return err
		}
		file, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		run := s.alone(ctx, request{image: file})
		h.add(run, p.floor, format, kilobytes(file), span(run.Result.Seconds.Decode))
	}
	h.judge(r)
	return s.resultForms(ctx, r, p)
}

func (s *session) resultForms(ctx context.Context, r *report, p subject) error {
	run, err := s.ours(ctx, request{query: "embedding=true", image: p.file})
	if err != nil {
		return err
	}
	downloads := []string{"labels.png?k=20"}
	for _, f := range form.All {
		downloads = append(downloads, f.Name+map[bool]string{true: "?label=1"}[f.NeedsLabel])
	}
	rows := r.table("Result forms of that picture", "Download", "File", "Time", "Over image/jpeg")
	for _, name := range downloads {
		address, err := url.Parse(name)
		if err != nil {
			return err
		}
		var file []byte
		seconds, err := s.clock(func() (err error) {
			file, err = s.shared.Download(ctx, run.ID, address.Path, address.Query())
			return err
		})
		if err != nil {
			return err
		}
		rows.Add(name, kilobytes(file), span(seconds), times(seconds/p.floor))
	}
	return nil
}

func kilobytes(file []byte) string { return number("%.0f kB", float64(len(file))/1000) }
