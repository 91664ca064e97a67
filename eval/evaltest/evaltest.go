// Package evaltest writes small data sets for tests.
package evaltest

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

// The size of every picture.
const Width, Height = 48, 32

// Painter gives the grey value, or the label, of a pixel.
type Painter func(x, y int) uint8

// Square is one value on a square of 16 pixels a side, and another round it.
func Square(inside, outside uint8) Painter {
	return func(x, y int) uint8 {
		if image.Pt(x, y).In(image.Rect(16, 12, 32, 28)) {
			return inside
		}
		return outside
	}
}

// Folder writes a grey PNG for each path, such as images/a.png, into a new folder.
func Folder(t *testing.T, files map[string]Painter) string {
	t.Helper()
	folder := t.TempDir()
	for name, paint := range files {
		img := image.NewGray(image.Rect(0, 0, Width, Height))
		for i := range img.Pix {
			img.Pix[i] = paint(i%Width, i/Width)
		}
		var file bytes.Buffer
		path := filepath.Join(folder, name)
		if err := errors.Join(png.Encode(&file, img), os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, file.Bytes(), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}
