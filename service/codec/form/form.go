// Package form writes a label map in the forms that other tools open.
//
// A new form is one function and one line of All.
package form

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"path"
	"slices"
	"strings"

	"segmentd/solver"
	"segmentd/solver/picture"
)

// Source is what the forms are made from.
type Source struct {
	Labels *picture.Labels
	// Picture gives the segmented picture. Only the forms that show it call it.
	Picture func() (*image.NRGBA, error)
	// FileName is the picture's name, for the forms that record it.
	FileName string
	// Embedding is that of the result, if it has one.
	Embedding *solver.Embedding
}

// Options are the choices that some forms have. The zero value is the defaults.
type Options struct {
	// Label is the segment of a mask or a cutout; 0 means 1, the object of a box.
	Label int
	// Depth is 16 for a 16-bit labels.png. With 8 or 0 it is a palette PNG where the labels fit.
	Depth int
}

func (o Options) label() int { return cmp.Or(o.Label, 1) }

// Form is one way to write a result.
type Form struct {
	Name, MediaType string
	// NeedsLabel tells that the form shows the one segment in Options.Label.
	NeedsLabel bool
	// HasDepth tells that the form follows Options.Depth.
	HasDepth bool
	// Parameter is set for a form that cannot be drawn from the labels. It names the solver's switch that keeps what the form shows.
	Parameter string

	write func(io.Writer, Source, Options) error
	// bytesPerRun is the memory that write takes for each stretch of one label in a row.
	bytesPerRun int64
}

// All lists the forms.
var All = []Form{
	{Name: "labels.png", MediaType: "image/png", HasDepth: true, write: writeLabels},
	{Name: "labels.npy", MediaType: "application/octet-stream", write: writeLabelArray},
	{Name: "overlay.png", MediaType: "image/png", write: writeOverlay},
	{Name: "mask.png", MediaType: "image/png", NeedsLabel: true, write: writeMask},
	{Name: "cutout.png", MediaType: "image/png", NeedsLabel: true, write: writeCutout},
	{Name: "coco.json", MediaType: "application/json", write: writeCOCO},
	{Name: "segments.geojson", MediaType: "application/geo+json", write: writeGeoJSON, bytesPerRun: polygonBytes},
	{Name: "picture.png", MediaType: "image/png", write: writePicture},
	{Name: "embedding.npy", MediaType: "application/octet-stream", Parameter: "embedding", write: writeEmbedding},
}

// AskedFor reports whether the form is one that only a solve can make, and the options ask for it.
func (f Form) AskedFor(o solver.Options) bool { return o.Given()[f.Parameter] != "" }

// Params names the query parameters that a download of the form takes.
func (f Form) Params() (names []string) {
	if f.Parameter == "" {
		names = append(names, "k")
	}
	if f.HasDepth {
		names = append(names, "depth")
	}
	if f.NeedsLabel {
		names = append(names, "label")
	}
	return names
}

// Lookup finds the form with a name such as "labels.png".
func Lookup(name string) (Form, bool) {
	i := slices.IndexFunc(All, func(f Form) bool { return f.Name == name })
	if i < 0 {
		return Form{}, false
	}
	return All[i], true
}

// OptionError reports an option that does not suit the result.
type OptionError struct{ Option, Detail string }

func (e *OptionError) Error() string { return e.Option + ": " + e.Detail }

// Check returns the *OptionError that Encode would, for callers that must know before they write.
func (f Form) Check(labels *picture.Labels, o Options) error {
	if o.Depth != 0 && o.Depth != 8 && o.Depth != 16 {
		return &OptionError{"depth", fmt.Sprintf("%d is not a bit depth; use 8 or 16", o.Depth)}
	}
	label := o.label()
	if f.NeedsLabel && (label != int(uint16(label)) || !slices.Contains(labels.Pix, uint16(label))) {
		var present []string
		for _, s := range extents(labels) {
			present = append(present, fmt.Sprint(s.label))
		}
		return &OptionError{"label", fmt.Sprintf("the result has no label %d; its labels are [%s]", label, strings.Join(present, ", "))}
	}
	return nil
}

// Encode writes the form. The same source always gives the same bytes.
func (f Form) Encode(w io.Writer, s Source, o Options) error {
	if err := f.Check(s.Labels, o); err != nil {
		return err
	}
	return f.write(w, s, o)
}

// OutlineBytes bounds the memory that Encode takes for the outlines in a label map, its output included.
// It is small unless the segments are speckled. Everything else takes at most 8 bytes a pixel.
func (f Form) OutlineBytes(labels *picture.Labels) int64 {
	if f.bytesPerRun == 0 {
		return 0
	}
	return f.bytesPerRun * int64(countRuns(labels))
}

// FileName names the form's file after its picture: photo.labels.png, photo.mask-3.png.
func (f Form) FileName(stem string, o Options) string {
	if !f.NeedsLabel {
		return stem + "." + f.Name
	}
	ext := path.Ext(f.Name)
	return fmt.Sprintf("%s.%s-%d%s", stem, strings.TrimSuffix(f.Name, ext), o.label(), ext)
}
