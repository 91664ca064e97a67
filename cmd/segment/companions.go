package main

import (
	"fmt"
	"os"
	"path/filepath"

	"segmentd/cmd/segment/batch"
	"segmentd/service/codec"
	"segmentd/solver"
)

// companion is a file that goes with the pictures: the same for all, or one each from a folder.
type companion struct {
	argument string
	// ext is what the files end in, if argument is a folder. Otherwise data is its content.
	ext  string
	data []byte
}

type companions struct {
	constraints, scribbles companion
	truths                 []companion
}

func openCompanion(argument, ext string, read func(string) ([]byte, error)) (companion, error) {
	switch {
	case argument == "":
		return companion{}, nil
	case batch.IsFolder(argument):
		return companion{argument: argument, ext: ext}, nil
	}
	data, err := read(argument)
	return companion{argument: argument, data: data}, err
}

func (c companion) path(input *batch.Input) string {
	if c.ext == "" {
		return c.argument
	}
	return filepath.Join(c.argument, input.Subfolder, input.Stem()+c.ext)
}

func (c companion) of(input *batch.Input) (data []byte, err error) {
	if data = c.data; c.ext != "" {
		data, err = os.ReadFile(c.path(input))
	}
	// A server takes an empty part for none, and would answer without the marks.
	if err == nil && c.argument != "" && len(data) == 0 {
		return nil, fmt.Errorf("%s is empty", c.path(input))
	}
	return data, err
}

func openCompanions(streams console, constraints, scribbles string, truths []string) (c companions, err error) {
	if c.constraints, err = openCompanion(constraints, ".json", streams.readJSON); err != nil {
		return c, err
	}
	if c.constraints.data != nil {
		if _, err := solver.ParseConstraints(c.constraints.data); err != nil {
			return c, err
		}
	}
	if c.scribbles, err = openCompanion(scribbles, ".png", streams.read); err != nil {
		return c, err
	}
	c.truths = make([]companion, len(truths))
	for i, path := range truths {
		if c.truths[i], err = openCompanion(path, ".png", streams.read); err != nil {
			return c, err
		}
	}
	return c, nil
}

// sources names the files that gather reads.
func (c companions) sources(input *batch.Input) []string {
	paths := []string{input.Path, c.constraints.path(input), c.scribbles.path(input)}
	for _, truth := range c.truths {
		paths = append(paths, truth.path(input))
	}
	return paths
}

// gather reads a picture and all that goes with it.
func (c companions) gather(streams console, input *batch.Input) (parts codec.Parts, err error) {
	if parts.Image, err = streams.read(input.Path); err != nil {
		return parts, err
	}
	if parts.Constraints, err = c.constraints.of(input); err != nil {
		return parts, err
	}
	if parts.Scribbles, err = c.scribbles.of(input); err != nil {
		return parts, err
	}
	parts.Truths = make([][]byte, len(c.truths))
	for i, truth := range c.truths {
		if parts.Truths[i], err = truth.of(input); err != nil {
			return parts, err
		}
	}
	return parts, nil
}
