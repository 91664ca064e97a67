package batch

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
)

// recordsFolder lies in the results' folder, and holds a record for each name.
const recordsFolder = ".segment"

// Folder is where results go.
type Folder struct{ path string }

// OpenFolder makes the folder if it is not there.
func OpenFolder(path string) (*Folder, error) {
	return &Folder{path}, os.MkdirAll(path, 0o777)
}

// Work is what is asked for one picture.
type Work struct {
	// Picture and Settings are digests of all that the results depend on.
	Picture, Settings string
	// Files are the results' paths below the folder.
	Files []string
}

// record tells whose results a name has, and how they were made. One that cannot be read counts as none.
type record struct {
	// Source is the picture's path from the folder, so that the two can move together.
	Source   string `json:"source"`
	Picture  string `json:"picture"`
	Settings string `json:"settings"`
	// Files has the digest of each result.
	Files   map[string]string `json:"files"`
	Account json.RawMessage   `json:"account"`
}

// Digest is a SHA-256 of several texts.
func Digest(texts ...[]byte) string {
	hash := sha256.New()
	for _, text := range texts {
		fmt.Fprintln(hash, len(text))
		hash.Write(text)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func (f *Folder) recordPath(name string) string {
	return filepath.Join(f.path, recordsFolder, name+".json")
}

func (f *Folder) load(name string) (r record, found bool) {
	data, err := os.ReadFile(f.recordPath(name))
	return r, err == nil && json.Unmarshal(data, &r) == nil
}

func (f *Folder) source(in *Input) string {
	if in.Path == "-" {
		return in.Path
	}
	source, err := filepath.Rel(absolute(f.path), absolute(in.Path))
	if err != nil {
		source = absolute(in.Path) // It is on another drive.
	}
	return plain(source)
}

// Paths are the results' full paths.
func (f *Folder) Paths(work Work) (paths []string) {
	for _, file := range work.Files {
		paths = append(paths, filepath.Join(f.path, file))
	}
	return paths
}

// Done returns the account that was saved with the same work, if all its files are still as they were written.
func (f *Folder) Done(in *Input, work Work) (account json.RawMessage, done bool) {
	r, found := f.load(in.Name)
	if !found || r.Picture != work.Picture || r.Settings != work.Settings {
		return nil, false
	}
	for i, path := range f.Paths(work) {
		if content, err := os.ReadFile(path); err != nil || Digest(content) != r.Files[plain(work.Files[i])] {
			return nil, false
		}
	}
	return r.Account, true
}

// Save writes the results. Their record goes first, so that the name is the picture's even if the run is cut off.
func (f *Folder) Save(in *Input, work Work, contents [][]byte, account json.RawMessage) error {
	r := record{f.source(in), work.Picture, work.Settings, map[string]string{}, account}
	if earlier, found := f.load(in.Name); found && earlier.Picture == r.Picture && earlier.Settings == r.Settings && earlier.Files != nil {
		r.Files = earlier.Files
	}
	for i, file := range work.Files {
		r.Files[plain(file)] = Digest(contents[i])
	}
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if err := WriteFile(f.recordPath(in.Name), data); err != nil {
		return err
	}
	for i, path := range f.Paths(work) {
		if err := WriteFile(path, contents[i]); err != nil {
			return err
		}
	}
	return nil
}

// plain spells a path so that it survives JSON, which holds only UTF-8, and another system's separator.
func plain(path string) string { return (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() }
