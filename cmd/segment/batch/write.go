package batch

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
)

// WriteFile makes a file appear whole or not at all, and its folder if need be.
func WriteFile(path string, data []byte) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666) // A rename would replace the device, pipe or link itself.
	}
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	draft := filepath.Join(folder, ".segment-"+rand.Text())
	err := os.WriteFile(draft, data, 0o666)
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		os.Remove(draft)
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}
