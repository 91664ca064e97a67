package web

import (
	"bytes"
	_ "embed"
	"html/template"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

//go:embed reference.html
var referenceTemplate string

// renderReference turns an OpenAPI document into one page, which needs no script.
func renderReference(openAPI []byte) ([]byte, error) {
	s, err := parseSpec(openAPI)
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	layout := template.Must(template.New("").Funcs(template.FuncMap{"markdown": markdown}).Parse(referenceTemplate))
	err = layout.Execute(&page, s)
	return page.Bytes(), err
}

// markdown is safe to insert: goldmark leaves out raw HTML.
func markdown(source string) (template.HTML, error) {
	var html bytes.Buffer
	err := goldmark.New(goldmark.WithExtensions(extension.Table)).Convert([]byte(source), &html)
	return template.HTML(html.String()), err
}
