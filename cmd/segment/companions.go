package main

import (
	"os"
	"path/filepath"

	"segmentd/cmd/segment/batch"
	"segmentd/service/codec"
	"segmentd/solver"
)

// companion is a file that goes with the pictures: the same for all, or one each from a folder.
type companion struct {
	data        []byte
	folder, ext string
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
		return companion{folder: argument, ext: ext}, nil
	}
	data, err := read(argument)
	return companion{data: data}, err
}

func (c companion) of(input *batch.Input) ([]byte, error) {
	if c.folder == "" {
		return c.data, nil
	}
	return os.ReadFile(filepath.Join(c.folder, input.Subfolder, input.Stem()+c.ext))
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
