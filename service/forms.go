package service

import (
	"slices"

	"segmentd/service/codec/form"
	"segmentd/store"
)

// storedLabels is the form of labelsFile.
var storedLabels, _ = form.Lookup("labels.png")

// Form is a download. Most are drawn from the labels on request, and need no entry beyond form.All.
type Form struct {
	form.Form
	// One that only a solve can make is kept in a file of the job, if a parameter asked for it.
	file, parameter string
}

// Forms lists every download.
var Forms = func() (all []Form) {
	for _, drawn := range form.All {
		all = append(all, Form{Form: drawn})
	}
	return append(all, Form{Form: form.Embedding, file: embeddingFile, parameter: "embedding"})
}()

// Params names the query parameters that the form takes.
func (f Form) Params() (names []string) {
	if f.file == "" {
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

func (f Form) missingFrom(job store.Job) bool {
	_, kept := job.Output.Files[f.file]
	return f.file != "" && !kept
}

func formsOf(job store.Job) []Form {
	return slices.DeleteFunc(slices.Clone(Forms), func(f Form) bool { return f.missingFrom(job) })
}
