// Package eval scores a request on a data set, one picture to a core, and can resume.
package eval

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"

	"segmentd/service/codec"
	"segmentd/solver"
	"segmentd/solver/picture"
)

// Task names the files of one picture to segment.
type Task struct {
	Name   string
	Image  string
	Truths []string
	// Scribbles is empty where the data set has none.
	Scribbles string
}

// Tasks lists a data set, by name. The folder holds images/ID.*, and for each picture truth/ID_N.png.
// Where it also holds scribbles/NAME.png, each of those is a task: its truth is truth/NAME.png,
// and NAME is the picture's ID or starts with ID and an underscore.
func Tasks(folder string) ([]Task, error) {
	images, err := files(filepath.Join(folder, "images"))
	if err != nil {
		return nil, fmt.Errorf("a data set needs the folders images and truth: %w", err)
	}
	truths, err := files(filepath.Join(folder, "truth"))
	if err != nil {
		return nil, fmt.Errorf("a data set needs the folders images and truth: %w", err)
	}
	scribbles, err := files(filepath.Join(folder, "scribbles"))
	if err != nil && !os.IsNotExist(err) {
		return nil, err
	}
	tasks, err := pair(images, truths, scribbles)
	if err == nil && len(tasks) == 0 {
		err = fmt.Errorf("%s holds no pictures", filepath.Join(folder, "images"))
	}
	return tasks, err
}

func pair(images, truths, scribbles []string) ([]Task, error) {
	imageOf, subjects := byStem(images), images
	if len(scribbles) > 0 {
		subjects = scribbles
	}
	truthsOf, subjectOf := map[string][]string{}, byStem(subjects)
	for _, truth := range truths {
		subject := owner(subjectOf, stem(truth))
		truthsOf[subject] = append(truthsOf[subject], truth)
	}
	tasks := make([]Task, len(subjects))
	for i, subject := range subjects {
		tasks[i] = Task{Name: stem(subject), Image: owner(imageOf, stem(subject)), Truths: truthsOf[subject]}
		if len(scribbles) > 0 {
			tasks[i].Scribbles = subject
		}
		if tasks[i].Image == "" {
			return nil, fmt.Errorf("%s has no picture in the folder images", subject)
		}
		if len(tasks[i].Truths) == 0 {
			return nil, fmt.Errorf("%s has no truth: expected truth/%s.png or truth/%[2]s_1.png", subject, stem(subject))
		}
	}
	return tasks, nil
}

// files leaves out folders and hidden files.
func files(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && entry.Name() != "Thumbs.db" {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths, err
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func byStem(paths []string) map[string]string {
	index := make(map[string]string, len(paths))
	for _, path := range paths {
		index[stem(path)] = path
	}
	return index
}

// owner finds the file whose stem is name, or else the longest part of name before an underscore.
func owner(index map[string]string, name string) string {
	for index[name] == "" && strings.Contains(name, "_") {
		name = name[:strings.LastIndex(name, "_")]
	}
	return index[name]
}

// Spread returns count tasks at even steps through the list, or all of them if count is 0.
func Spread(tasks []Task, count int) []Task {
	if count <= 0 || count >= len(tasks) {
		return tasks
	}
	subset := make([]Task, count)
	for i := range subset {
		subset[i] = tasks[i*len(tasks)/count]
	}
	return subset
}

// Inputs are a task's files, decoded.
type Inputs struct {
	Image     *image.NRGBA
	Truths    []*picture.Labels
	Scribbles *picture.Labels
}

// Load decodes the task's files as the service decodes an upload's parts.
func (t Task) Load() (*Inputs, error) {
	parts := codec.Parts{Truths: make([][]byte, len(t.Truths))}
	var err error
	read := func(path string) (data []byte) {
		if path != "" && err == nil {
			data, err = os.ReadFile(path)
		}
		return data
	}
	parts.Image, parts.Scribbles = read(t.Image), read(t.Scribbles)
	for i, path := range t.Truths {
		parts.Truths[i] = read(path)
	}
	if err != nil {
		return nil, err
	}
	decoded, err := codec.Decode(parts.Image, codec.DefaultLimits)
	if err != nil {
		return nil, err
	}
	var options solver.Options
	if _, err := parts.Apply(decoded.Image.Rect.Dx(), decoded.Image.Rect.Dy(), &options); err != nil {
		return nil, err
	}
	return &Inputs{Image: decoded.Image, Truths: options.Truths, Scribbles: options.Constraints.Scribbles}, nil
}
