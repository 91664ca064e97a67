package main

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"segmentd/client"
	"segmentd/cmd/segment/batch"
	"segmentd/service/codec"
	"segmentd/service/codec/form"
	"segmentd/solver"
)

type picturesCommand struct {
	Inputs []string `arg:"" name:"input" help:"Pictures and folders; - is standard input."`

	Out   string   `short:"o" placeholder:"FOLDER" help:"Where the results go (default: here). For a single result it may name the file, or be - for standard output."`
	Form  []string `short:"f" default:"labels.png" help:"The results to write, with commas between: ${forms}. Half a name will do."`
	Label int      `default:"1" help:"The segment that a mask or a cutout shows."`
	Depth int      `default:"8" enum:"8,16" help:"16 makes labels.png 16-bit grey."`
	JSON  bool     `help:"Print a line of JSON for each picture, with its result."`

	Constraints string   `short:"c" placeholder:"JSON" help:"A constraints file, the JSON itself, or a folder that has NAME.json for each picture."`
	Scribbles   string   `short:"s" placeholder:"PNG" help:"A file of scribbles, or a folder that has NAME.png for each picture."`
	Truth       []string `sep:"none" placeholder:"PNG" help:"A label map to score against, or a folder of NAME.png. May be repeated."`

	Force         bool    `help:"Also segment what an earlier run has done."`
	Jobs          int     `short:"j" placeholder:"N" help:"Pictures at a time (default: one more than the cores)."`
	MaxMegapixels float64 `default:"100" help:"Refuse a larger picture."`
	Quiet         bool    `short:"q" help:"Report only what fails."`
	Server        string  `placeholder:"URL" help:"Send the work to this segmentd."`
	APIKey        string  `name:"api-key" env:"SEGMENTD_API_KEY" placeholder:"KEY" help:"The key for --server."`

	Options solver.Options `embed:""`
}

func (picturesCommand) Help() string {
	return `Examples:

    segment photo.jpg -k 6 -o out                writes out/photo.labels.png
    segment photos -o out -f labels,overlay      a folder; a rerun skips what is done
    segment photo.jpg -s strokes.png -f cutout   the object under the first brush
    segment photo.jpg -c '{"box": [40, 30, 200, 160]}' -f mask
    segment - -f geojson < photo.jpg > segments.geojson
    segment photos -o out --server http://localhost:8080`
}

func (c *picturesCommand) Run(ctx context.Context, streams console) error {
	w, err := c.prepare(ctx, streams)
	if err != nil {
		return err
	}
	inputs := batch.Find(c.Inputs, append(c.marks(), c.Out), isResult)
	if len(inputs) == 0 {
		return fmt.Errorf("there are no pictures in %s", strings.Join(c.Inputs, ", "))
	}
	if w.folder != nil {
		w.folder.Name(inputs)
		w.lookalikes = slices.DeleteFunc(slices.Clone(c.Inputs), func(path string) bool { return !isResult(path) })
	} else if len(inputs) > 1 || len(w.forms) > 1 {
		return usage("-o %s takes one form of one picture; give -o a folder", c.Out)
	} else if err := refuseOverwrite(c.Out, w.companions.sources(inputs[0])); err != nil {
		return err
	}
	report := newReport(streams, len(inputs), c.JSON, c.Quiet)
	var group errgroup.Group
	group.SetLimit(c.Jobs)
	for _, input := range inputs {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			if o := w.do(ctx, input); o.Status != failed || ctx.Err() == nil {
				return report.add(o)
			}
			return nil
		})
	}
	return report.close(ctx, group.Wait())
}

// prepare settles the defaults, and refuses what would fail for every picture.
func (c *picturesCommand) prepare(ctx context.Context, streams console) (w *worker, err error) {
	if err := c.checkFlags(); err != nil {
		return nil, err
	}
	if c.Jobs == 0 {
		c.Jobs = runtime.GOMAXPROCS(0) + 1 // The extra one fills the waits for the disk or the server.
	}
	w = &worker{streams: streams, formOptions: form.Options{Label: c.Label, Depth: c.Depth}, force: c.Force}
	if w.forms, err = c.chooseForms(); err != nil {
		return nil, err
	}
	w.options = c.Options
	if w.companions, err = openCompanions(streams, c.Constraints, c.Scribbles, c.Truth); err != nil {
		return nil, err
	}
	if w.engine, err = c.chooseEngine(ctx); err != nil {
		return nil, err
	}
	return w, c.chooseTarget(w)
}

func (c *picturesCommand) chooseEngine(ctx context.Context) (engine, error) {
	if c.Server == "" {
		return newLocal(codec.Limits{MaxPixels: int64(c.MaxMegapixels * 1e6)}), nil
	}
	server, err := client.New(c.Server, c.APIKey)
	if err != nil {
		return nil, usage("--server: %w", err)
	}
	return remote{server}, server.Ping(ctx)
}

// chooseTarget takes -o for a file or a folder.
func (c *picturesCommand) chooseTarget(w *worker) (err error) {
	first := w.forms[0]
	switch ext, want := strings.ToLower(filepath.Ext(c.Out)), filepath.Ext(first.Name); {
	case c.Out == stdio && isTerminal(w.streams.out) && !strings.HasSuffix(first.MediaType, "json"):
		return usage("the result would garble the terminal; redirect it, or give -o a folder")
	case c.Out != stdio && batch.IsFolder(c.Out):
	case c.Out == stdio, ext == want, ext == ".json" && want == ".geojson":
		w.file = c.Out
		return nil
	case batch.IsPictureExtension(ext), slices.ContainsFunc(form.All, func(f form.Form) bool { return filepath.Ext(f.Name) == ext }):
		return usage("-o %s: %s needs a name that ends in %s; choose another --form, or end a folder's name with /", c.Out, first.Name, want)
	}
	w.folder, err = batch.OpenFolder(c.Out)
	return err
}

// marks are the arguments that name what goes with the pictures.
func (c *picturesCommand) marks() []string {
	return slices.Concat(c.Truth, []string{c.Constraints, c.Scribbles})
}

func (c *picturesCommand) checkFlags() error {
	if c.Out == "" {
		c.Out = "."
		if slices.Equal(c.Inputs, []string{stdio}) && !c.JSON {
			c.Out = stdio
		}
	}
	readers := 0
	for _, path := range slices.Concat(c.Inputs, c.marks()) {
		if path == stdio {
			readers++
		}
	}
	switch {
	case len(c.Form) == 0:
		return usage("--form needs one of %s", formNames())
	case c.Label < 1:
		return usage("--label counts from 1")
	case c.Jobs < 0:
		return usage("--jobs counts from 1")
	case !(c.MaxMegapixels >= 1e-6 && c.MaxMegapixels <= 2000):
		return usage("--max-megapixels must be above 0, and at most 2000")
	case readers > 1:
		return usage("only one file can come from standard input")
	case c.Out == stdio && c.JSON:
		return usage("--json and '-o -' both need standard output; give -o a folder")
	}
	return nil
}

func (c *picturesCommand) chooseForms() (forms []form.Form, err error) {
	names := c.Form
	for _, f := range form.All {
		if f.AskedFor(c.Options) {
			names = append(names, f.Name)
		}
	}
	for _, name := range names {
		f, err := findForm(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(forms, func(other form.Form) bool { return other.Name == f.Name }) {
			forms = append(forms, f)
		}
		if f.Parameter != "" {
			if err := c.Options.Set(f.Parameter, "true"); err != nil {
				return nil, err
			}
		}
	}
	return forms, nil
}
