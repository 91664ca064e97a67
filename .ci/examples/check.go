package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// shownOnly are the languages of output, formats and diagrams.
var shownOnly = []string{"text", "yaml", "http", "csv", "mermaid"}

// checkPage runs a page's shell examples as one script, and then its other examples one by one.
func (s *sandbox) checkPage(ctx context.Context, page string) error {
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	source, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	examples, err := parse(page, source)
	if err != nil {
		return err
	}
	if err := s.reset(); err != nil {
		return err
	}
	if err := s.run(ctx, shellScript(examples)); err != nil {
		return fmt.Errorf("%s: %w", page, err)
	}
	for _, e := range examples {
		if err := s.check(ctx, e); err != nil {
			return fmt.Errorf("%s: %w", e.place, err)
		}
	}
	return nil
}

func shellScript(examples []example) string {
	var script strings.Builder
	for _, e := range examples {
		if e.language != "sh" || e.mode == notRun || e.mode == serves {
			continue
		}
		fmt.Fprintf(&script, "echo; echo '--- %s'\n", e.place)
		if e.mode == fails {
			// In a condition, bash would ignore set -e.
			fmt.Fprintf(&script, "set +e\n(set -e\n%s)\n", e.code)
			script.WriteString("[ $? -ne 0 ] || { echo 'this example should fail'; exit 1; }\nset -e\n")
		} else {
			script.WriteString(e.code)
		}
	}
	return script.String()
}

func (s *sandbox) check(ctx context.Context, e example) error {
	switch {
	case e.mode == notRun:
		fmt.Printf("    \t%s is not run: %s\n", e.place, e.reason)
		return nil
	case e.mode == serves:
		return s.checkServer(ctx, e.code)
	case e.language == "sh" || slices.Contains(shownOnly, e.language):
		return nil
	case e.language == "json":
		return json.Unmarshal([]byte(e.code), new(json.RawMessage))
	case e.language == "python":
		return s.runProgram(ctx, "python", "example.py", e.code)
	case e.language == "js":
		return s.runProgram(ctx, "node", "example.mjs", e.code)
	case e.language == "go" && strings.Contains(e.code, "package main\n"):
		return s.runProgram(ctx, "go run", "example/main.go", e.code)
	case e.language == "go":
		return s.findInSource(e.code)
	}
	return fmt.Errorf("the fence's language is %q; use sh, python, js, go, json or one of %v", e.language, shownOnly)
}

func (s *sandbox) checkServer(ctx context.Context, script string) error {
	addr, err := freeAddress()
	if err != nil {
		return err
	}
	stop, err := s.serve(ctx, script, addr)
	if err == nil {
		stop()
	}
	return err
}

func (s *sandbox) runProgram(ctx context.Context, runner, name, code string) error {
	if err := writeFile(filepath.Join(s.work, name), []byte(readdress(code, s.addr)), 0o644); err != nil {
		return err
	}
	return s.run(ctx, runner+" "+name)
}

// findInSource accepts a Go fragment that is part of the code, which the compiler and the tests check.
func (s *sandbox) findInSource(fragment string) error {
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	for name, file := range s.files {
		if strings.HasSuffix(name, ".go") && strings.Contains(squeeze(string(file.content)), squeeze(fragment)) {
			return nil
		}
	}
	return errors.New("no Go file holds this fragment; quote one, or make it a whole program")
}
