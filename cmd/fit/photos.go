package main

import (
	"errors"
	"fmt"

	"segmentd/eval"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/picture"
)

// photo is a picture and the segmentations that people made of it.
type photo struct {
	*picture.Picture
	truths [][]uint16
	id     string
}

// loadPhotos reads a split as the service would, so that the models are fitted and scored on the pixels that they will meet.
func loadPhotos(folder string) ([]photo, error) {
	tasks, err := eval.Tasks(folder)
	if err != nil {
		return nil, err
	}
	photos, failures := make([]photo, len(tasks)), make([]error, len(tasks))
	parallel.Each(len(tasks), func(i int) { photos[i], failures[i] = loadPhoto(tasks[i]) })
	return photos, errors.Join(failures...)
}

func loadPhoto(task eval.Task) (photo, error) {
	inputs, err := task.Load()
	if err != nil {
		return photo{}, fmt.Errorf("%s: %w", task.Name, err)
	}
	p := photo{Picture: picture.From(inputs.Image), id: task.Name}
	for _, truth := range inputs.Truths {
		p.truths = append(p.truths, truth.Pix)
	}
	return p, nil
}
