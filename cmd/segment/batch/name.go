package batch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// choices are the names that a picture's results may have, from the plainest: photo, photo.jpg,
// holiday-photo, holiday-photo.jpg.
func (in *Input) choices() [4]string {
	parent := strings.Trim(filepath.Base(filepath.Dir(absolute(in.Path))), `/\`)
	names := [...]string{in.Stem(), in.base(), parent + "-" + in.Stem(), parent + "-" + in.base()}
	for i, name := range names {
		names[i] = filepath.Join(in.Subfolder, name)
	}
	return names
}

// fold makes equal the names that macOS or Windows takes for one.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// Name gives each picture a name for its results that no other has, in this run or an earlier one.
// A picture keeps the name that it has had. Otherwise it gets the plainest that no other picture wants.
func (f *Folder) Name(inputs []*Input) {
	type choice struct {
		rank int
		name string
	}
	wanted, taken := map[choice]int{}, map[string]bool{}
	for _, in := range inputs {
		for rank, name := range in.choices() {
			wanted[choice{rank, fold(name)}]++
		}
	}
	numbered := map[string]int{}
	for _, in := range inputs {
		choices := in.choices()
		for rank := 0; in.Name == ""; rank++ {
			name := choices[0]
			if rank < len(choices) {
				name = choices[rank]
			} else {
				numbered[name]++
				name = fmt.Sprintf("%s-%d", name, numbered[name])
			}
			if taken[fold(name)] {
				continue
			}
			r, found := f.load(name)
			if found && f.owns(in, r) || !found && wanted[choice{rank, fold(name)}] <= 1 {
				in.Name, taken[fold(name)] = name, true
			}
		}
	}
}

// owns reports whether a record is of this picture: by its path or, if it has moved, by its content.
func (f *Folder) owns(in *Input, r record) bool {
	if r.Source == f.source(in) {
		return true
	}
	if info, err := os.Stat(in.Path); err != nil || !info.Mode().IsRegular() {
		return false // A pipe can be read only once.
	}
	content, err := os.ReadFile(in.Path)
	return err == nil && Digest(content) == r.Picture
}
