package main

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"

	"segmentd/eval"
	"segmentd/service/codec"
	"segmentd/solver/picture"
)

const validation = "bsds500/val"

// photo is a file, and the pixels that we decode from it.
type photo struct {
	name   string
	file   []byte
	pixels *image.NRGBA
	// forPeers is a PNG of those pixels. JPEG decoders round differently, and both sides must see one graph.
	forPeers string
}

func (s *session) loadPhoto(name, path string) (photo, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return photo{}, err
	}
	decoded, err := codec.Decode(file, codec.DefaultLimits)
	if err != nil {
		return photo{}, err
	}
	p := photo{name: name, file: file, pixels: decoded.Image}
	p.forPeers, err = s.save(name+".png", pngOf(p.pixels))
	return p, err
}

func (s *session) save(name string, data []byte) (string, error) {
	path := filepath.Join(s.scratch, name)
	return path, os.WriteFile(path, data, 0o600)
}

// tasks is an even spread of count tasks of a data set, or all for 0.
func (s *session) tasks(set string, count int) ([]eval.Task, error) {
	all, err := eval.Tasks(filepath.Join(s.Data, set))
	return eval.Spread(all, count), err
}

// photos are those of a timed comparison.
func (s *session) photos() ([]photo, error) {
	tasks, err := s.tasks(validation, s.Photos)
	photos := make([]photo, len(tasks))
	for i := 0; i < len(tasks) && err == nil; i++ {
		photos[i], err = s.loadPhoto(tasks[i].Name, tasks[i].Image)
	}
	return photos, err
}

// posterPhoto is one of the pictures of the FAST-GE poster. Its daisy is the one-megapixel photo.
func (s *session) posterPhoto(name string) (photo, error) {
	return s.loadPhoto(name, filepath.Join(s.Data, "fastge", name+".jpg"))
}

// mosaic tiles a JPEG with photos, so that it has a photo's detail at any size, which an enlargement has not.
func (s *session) mosaic(size image.Point) ([]byte, error) {
	tasks, err := s.tasks(validation, 0)
	if err != nil {
		return nil, err
	}
	const tileWidth, tileHeight = 481, 321
	canvas, next := image.NewRGBA(image.Rectangle{Max: size}), 0
	for y := 0; y < size.Y; y += tileHeight {
		for x := 0; x < size.X; next++ {
			tile, err := eval.Task{Image: tasks[next%len(tasks)].Image}.Load()
			if err != nil {
				return nil, err
			}
			draw.Draw(canvas, image.Rect(x, y, x+tileWidth, y+tileHeight), tile.Image, image.Point{}, draw.Src)
			x += tile.Image.Rect.Dx()
		}
	}
	var file bytes.Buffer
	err = jpeg.Encode(&file, canvas, &jpeg.Options{Quality: 90})
	return file.Bytes(), err
}

// jpegDecode is the floor that most figures stand beside: the time that image/jpeg takes on the file.
func (s *session) jpegDecode(file []byte) (float64, error) {
	return s.clock(func() error {
		_, err := jpeg.Decode(bytes.NewReader(file))
		return err
	})
}

func pngOf(img image.Image) []byte {
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, img); err != nil {
		panic(err) // A picture with pixels and a buffer leave nothing to fail.
	}
	return file.Bytes()
}

// greyPNG holds labels below 256.
func greyPNG(labels *picture.Labels) []byte {
	grey := image.NewGray(image.Rect(0, 0, labels.Width, labels.Height))
	for i, label := range labels.Pix {
		grey.Pix[i] = uint8(label)
	}
	return pngOf(grey)
}

// strokes marks count pixels: half in a block at the picture's centre, and half along its top.
func strokes(size image.Point, count int) []byte {
	marks := picture.NewLabels(size.X, size.Y)
	for i := range count / 2 {
		marks.Pix[(size.Y/2+i/(size.X/3))*size.X+size.X/3+i%(size.X/3)] = 1
		marks.Pix[i] = 2
	}
	return greyPNG(marks)
}

// subject is a mosaic, and the time that image/jpeg takes on it.
type subject struct {
	file  []byte
	size  image.Point
	floor float64
}

func (s *session) subject(size image.Point) (subject, error) {
	file, err := s.mosaic(size)
	if err != nil {
		return subject{}, err
	}
	floor, err := s.jpegDecode(file)
	return subject{file, size, floor}, err
}
