package service

import (
	"slices"

	"segmentd/service/codec/form"
	"segmentd/store"
)

// storedLabels is the form of labelsFile.
var storedLabels, _ = form.Lookup("labels.png")

// missing reports whether the form is one that only a solve can make, and the job's did not.
func missing(f form.Form, job store.Job) bool {
	_, kept := job.Output.Files[f.Parameter]
	return f.Parameter != "" && !kept
}

func formsOf(job store.Job) []form.Form {
	return slices.DeleteFunc(slices.Clone(form.All), func(f form.Form) bool { return missing(f, job) })
}
