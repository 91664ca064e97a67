package main

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"segmentd/service/codec/form"
	"segmentd/solver"
)

func formNames() string {
	var names []string
	for _, f := range form.All {
		names = append(names, f.Name)
	}
	return strings.Join(names, ", ")
}

// findForm takes a form's name, or either half of it: overlay.png, overlay, npy.
func findForm(name string) (form.Form, error) {
	var names []string
	for _, f := range form.All {
		ext := path.Ext(f.Name)
		if slices.Contains([]string{f.Name, strings.TrimSuffix(f.Name, ext), ext[1:]}, strings.ToLower(strings.TrimSpace(name))) {
			return f, nil
		}
		names = append(names, f.Name)
	}
	return form.Form{}, usage("--form: %q is unknown; the nearest is %q, of %s", name, solver.Nearest(name, names), formNames())
}

var labelSuffix = regexp.MustCompile(`-\d+(\.\w+)$`)

// isResult recognizes the files that a run writes, so that the next does not take them for pictures.
func isResult(name string) bool {
	name = labelSuffix.ReplaceAllString(name, "$1")
	return slices.ContainsFunc(form.All, func(f form.Form) bool { return strings.HasSuffix(name, "."+f.Name) })
}
