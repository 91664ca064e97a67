package main

import (
	"errors"
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"os"
	"path/filepath"
	"strings"

	"segmentd/solver/numeric/parallel"
	"segmentd/solver/picture"
)

// photo is a picture and the segmentations that people made of it.
type photo struct {
	*picture.Picture
	truths [][]uint16
	id     string
}

// loadPhotos reads images/ID.jpg and truth/ID_N.png, in the order of their names.
func loadPhotos(folder string) ([]photo, error) {
	paths, err := filepath.Glob(filepath.Join(folder, "images", "*.jpg"))
	if err != nil || len(paths) == 0 {
		return nil, errors.Join(fmt.Errorf("%s has no images/*.jpg", folder), err)
	}
	photos, failures := make([]photo, len(paths)), make([]error, len(paths))
	parallel.Each(len(paths), func(i int) {
		id := strings.TrimSuffix(filepath.Base(paths[i]), ".jpg")
		photos[i], failures[i] = loadPhoto(paths[i], filepath.Join(folder, "truth", id+"_*.png"))
		photos[i].id = id
	})
	return photos, errors.Join(failures...)
}

func loadPhoto(path, truthPattern string) (photo, error) {
	img, err := decode(path)
	if err != nil {
		return photo{}, err
	}
	paths, err := filepath.Glob(truthPattern)
	if err != nil || len(paths) == 0 {
		return photo{}, errors.Join(fmt.Errorf("no truth matches %s", truthPattern), err)
	}
	p := photo{Picture: picture.From(img)}
	for _, path := range paths {
		truth, err := decode(path)
		if err != nil {
			return photo{}, err
		}
		grey, ok := truth.(*image.Gray)
		if !ok || grey.Rect != img.Bounds() {
			return photo{}, fmt.Errorf("%s is not an 8-bit grey map of its photo's size", path)
		}
		labels := make([]uint16, len(grey.Pix))
		for i, label := range grey.Pix {
			labels[i] = uint16(label)
		}
		p.truths = append(p.truths, labels)
	}
	return p, nil
}

func decode(path string) (image.Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	img, _, err := image.Decode(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return img, nil
}
