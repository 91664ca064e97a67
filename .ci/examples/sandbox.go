package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/jpeg"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"segmentd/sample"
)

// sandbox is where examples run: a copy of the checkout, with pictures, the two programs and a server.
type sandbox struct {
	root, work, addr string
	files            map[string]file
}

type file struct {
	content []byte
	mode    fs.FileMode
}

func newSandbox(ctx context.Context, root string) (*sandbox, error) {
	s := &sandbox{root: root, work: filepath.Join(root, "work"), files: map[string]file{}}
	for name, source := range map[string]string{"segmentd": "./cmd/server", "segment": "./cmd/segment"} {
		build := exec.CommandContext(ctx, "go", "build", "-o", filepath.Join(root, "bin", name), source)
		if output, err := build.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("building %s: %w\n%s", source, err, output)
		}
	}
	var err error
	s.addr, err = freeAddress()
	return s, errors.Join(err, s.addCheckout(ctx), s.addPictures(), s.reset())
}

func (s *sandbox) addCheckout(ctx context.Context) error {
	names, err := exec.CommandContext(ctx, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").Output()
	if err != nil {
		return fmt.Errorf("listing the checkout: %w", err)
	}
	for name := range strings.SplitSeq(strings.TrimRight(string(names), "\x00"), "\x00") {
		info, err := os.Stat(name)
		if err != nil {
			return err
		}
		content, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		s.files[name] = file{content, info.Mode()}
	}
	return nil
}

func (s *sandbox) addPictures() error {
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, sample.Picture(), &jpeg.Options{Quality: 90}); err != nil {
		return err
	}
	for name, content := range map[string][]byte{
		"photo.jpg": photo.Bytes(), "photos/one.jpg": photo.Bytes(),
		"photo.png": sample.PNG(), "photos/two.png": sample.PNG(),
	} {
		s.files[name] = file{content, 0o644}
	}
	return nil
}

// reset takes away what an earlier page made, so that no page depends on another.
func (s *sandbox) reset() error {
	err := os.RemoveAll(s.work)
	for name, f := range s.files {
		err = errors.Join(err, writeFile(filepath.Join(s.work, name), f.content, f.mode))
	}
	return err
}

func writeFile(path string, content []byte, mode fs.FileMode) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, mode))
}
