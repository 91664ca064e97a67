package service

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"segmentd/service/codec"
	"segmentd/store"
)

// The names of a job's files are part of the stored format. A form that only a solve can make is stored under its Parameter.
const (
	nameFile        = "name" // of the uploaded picture
	imageFile       = "image"
	constraintsFile = "constraints"
	scribblesFile   = "scribbles"

	summaryFile   = "summary"   // summary.Result, as JSON
	labelsFile    = "labels"    // labels.png
	hierarchyFile = "hierarchy" // solver.Hierarchy
)

func truthFile(i int) string { return "truth" + strconv.Itoa(i) }

// Upload is the files of a request.
type Upload struct {
	codec.Parts
	FileName string
}

func (u Upload) files() store.Files {
	files := store.Files{nameFile: []byte(u.FileName), imageFile: u.Image, constraintsFile: u.Constraints, scribblesFile: u.Scribbles}
	for i, truth := range u.Truths {
		files[truthFile(i)] = truth
	}
	maps.DeleteFunc(files, func(_ string, data []byte) bool { return len(data) == 0 })
	return files
}

// readUpload reads all of a job's input but the files that are left out.
func (s *Service) readUpload(ctx context.Context, job store.Job, leftOut ...string) (Upload, error) {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(job.Input.Files)), func(name string) bool { return slices.Contains(leftOut, name) })
	files, err := s.store.Read(ctx, job.ID, job.Input, names...)
	upload := Upload{
		FileName: string(files[nameFile]),
		Parts:    codec.Parts{Image: files[imageFile], Constraints: files[constraintsFile], Scribbles: files[scribblesFile]},
	}
	for i := 0; files[truthFile(i)] != nil; i++ {
		upload.Truths = append(upload.Truths, files[truthFile(i)])
	}
	return upload, err
}

func (s *Service) readFile(ctx context.Context, id string, bundle store.Bundle, name string) ([]byte, error) {
	files, err := s.store.Read(ctx, id, bundle, name)
	return files[name], err
}
