// Package batch keeps the books of a run over many pictures: which files they are, what their results
// are called, and which are done.
package batch

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"
)

// Input is one picture.
type Input struct {
	// Path is "-" for standard input.
	Path string
	// Subfolder is where it lies below the folder that was given. Its results go to the same place below theirs.
	Subfolder string
	// Name is what its results' paths start with, below their folder. Folder.Name sets it.
	Name string
	// Err tells that a folder could not be listed.
	Err error
}

func (in *Input) base() string {
	if in.Path == "-" {
		return "stdin"
	}
	return filepath.Base(in.Path)
}

// Stem is the file's name without its extension.
func (in *Input) Stem() string { return strings.TrimSuffix(in.base(), filepath.Ext(in.base())) }

// IsFolder reports whether a path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Find lists the files that are named, and the pictures in and below the folders, each once.
// In folders it passes over what is hidden, the files and subfolders among others, and the names for which isResult holds.
func Find(paths, others []string, isResult func(name string) bool) []*Input {
	var inputs []*Input
	for _, path := range paths {
		if path != "-" && IsFolder(path) {
			inputs = append(inputs, walk(path, others, isResult)...)
		} else {
			inputs = append(inputs, &Input{Path: path})
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(inputs, func(in *Input) bool {
		path := absolute(in.Path)
		repeated := seen[path]
		seen[path] = true
		return repeated
	})
}

func walk(folder string, others []string, isResult func(string) bool) (inputs []*Input) {
	root := folder + string(filepath.Separator) // With the separator, a link to a folder is followed.
	isOther := func(path string) bool {
		return slices.ContainsFunc(others, func(other string) bool { return other != "" && absolute(other) == absolute(path) })
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error { // Errors become inputs.
		switch {
		case err != nil:
			inputs = append(inputs, &Input{Path: path, Err: err})
		case path == root:
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || isOther(path)):
			return fs.SkipDir
		case !strings.HasPrefix(entry.Name(), ".") && !isResult(entry.Name()) && !isOther(path) && isPicture(path):
			subfolder, err := filepath.Rel(folder, filepath.Dir(path))
			inputs = append(inputs, &Input{Path: path, Subfolder: subfolder, Err: err})
		}
		return nil
	})
	return inputs
}

var pictureExtensions = []string{".avif", ".bmp", ".gif", ".heic", ".heif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}

// IsPictureExtension takes an extension with its dot, in lower case.
func IsPictureExtension(ext string) bool { return slices.Contains(pictureExtensions, ext) }

// isPicture goes by the name first, so that a broken photo is reported and not passed over.
func isPicture(path string) bool {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return false
	}
	if IsPictureExtension(strings.ToLower(filepath.Ext(path))) {
		return true
	}
	kind, err := mimetype.DetectFile(path)
	return err == nil && IsPictureExtension(kind.Extension())
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}
