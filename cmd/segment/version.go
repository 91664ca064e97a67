package main

import (
	"crypto/rand"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"sync"
)

const unreleased = "dev"

// version is set by a release's build.
var version = unreleased

// build differs between programs whose results may, so that one never reuses another's.
var build = sync.OnceValue(func() string {
	if version != unreleased {
		return version
	}
	sum, err := programChecksum()
	if err != nil {
		return rand.Text() // An unknown program reuses nothing.
	}
	return fmt.Sprintf("%s-%08x", version, sum)
})

func programChecksum() (uint32, error) {
	path, err := os.Executable()
	if err != nil {
		return 0, err
	}
	program, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer program.Close()
	sum := crc32.NewIEEE()
	_, err = io.Copy(sum, program)
	return sum.Sum32(), err
}
