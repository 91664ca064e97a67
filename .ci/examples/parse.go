package main

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// mode is what the comment above a fence asks for.
type mode string

const (
	succeeds mode = ""
	fails    mode = "fails"
	serves   mode = "serves"
	notRun   mode = "not run"
)

// example is a fenced block of a page.
type example struct {
	place, language, code string
	mode                  mode
	// reason says why the example is not run.
	reason string
}

var directive = regexp.MustCompile(`<!-- example: (.*?) -->`)

func parse(page string, source []byte) ([]example, error) {
	var examples []example
	document := goldmark.DefaultParser().Parse(text.NewReader(source))
	err := ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		fence, ok := node.(*ast.FencedCodeBlock)
		if !ok || !entering || fence.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		e := example{
			place:    fmt.Sprintf("%s:%d", page, bytes.Count(source[:fence.Lines().At(0).Start], []byte("\n"))),
			language: string(fence.Language(source)),
			code:     string(fence.Lines().Value(source)),
		}
		var err error
		if comment, ok := fence.PreviousSibling().(*ast.HTMLBlock); ok {
			err = e.direct(string(comment.Lines().Value(source)))
		}
		examples = append(examples, e)
		return ast.WalkContinue, err
	})
	return examples, err
}

func (e *example) direct(comment string) error {
	match := directive.FindStringSubmatch(comment)
	if match == nil {
		return nil
	}
	name, reason, _ := strings.Cut(match[1], ", ")
	e.mode, e.reason = mode(name), reason
	if e.mode == notRun && reason != "" || e.language == "sh" && (e.mode == fails || e.mode == serves) {
		return nil
	}
	return fmt.Errorf(`%s: an example is "not run, REASON" or, in sh, "serves" or "fails"; not %q`, e.place, match[1])
}
