package main

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"

	"segmentd/cmd/segment/batch"
)

// stdio is the file name of standard input and output.
const stdio = "-"

// maxFileBytes keeps a stray video or device from filling the memory.
const maxFileBytes = 1 << 30

func (c console) read(path string) ([]byte, error) {
	tooLarge := fmt.Errorf("%s is larger than the limit of 1 GiB", path)
	source := c.in
	if path != stdio {
		if info, err := os.Stat(path); err == nil && info.Size() > maxFileBytes {
			return nil, tooLarge
		} else if err == nil && info.Mode().IsRegular() {
			return os.ReadFile(path)
		}
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	data, err := io.ReadAll(io.LimitReader(source, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, tooLarge
	}
	return data, err
}

// readJSON takes JSON that is typed in place, or the name of a file of it.
func (c console) readJSON(argument string) ([]byte, error) {
	if strings.HasPrefix(strings.TrimSpace(argument), "{") {
		return []byte(argument), nil
	}
	return c.read(argument)
}

func (c console) write(path string, data []byte) error {
	if path != stdio {
		return batch.WriteFile(path, data)
	}
	_, err := c.out.Write(data)
	return err
}

// refuseOverwrite keeps a result from replacing a file that it is made from.
func refuseOverwrite(out string, sources []string) error {
	target, err := os.Stat(out)
	if err == nil && out != stdio && target.Mode().IsRegular() {
		for _, path := range sources {
			if source, err := os.Stat(path); err == nil && os.SameFile(source, target) {
				return usage("the result %s would overwrite the input %s; choose another -o", out, path)
			}
		}
	}
	return nil
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// printable spells out the control characters that a file's name may bring, so that it cannot drive the terminal.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
