// Command contract writes openapi.yaml from its template, the solver's parameters and the result forms.
package main

import (
	"bytes"
	_ "embed"
	"log"
	"os"
	"path"
	"strconv"
	"strings"
	"text/template"

	"segmentd/service/codec/form"
	"segmentd/solver"
)

//go:embed openapi.yaml.tmpl
var source string

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: contract OUTPUT")
	}
	contract := template.Must(template.New("").Funcs(template.FuncMap{
		"parameters": solver.Parameters,
		"forms":      func() []form.Form { return form.All },
		"join":       strings.Join,
		"number":     func(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) },
		"operation":  func(name string) string { return strings.ReplaceAll(name, ".", "_") },
		"isJSON":     func(name string) bool { return strings.HasSuffix(path.Ext(name), "json") },
	}).Parse(source))
	var out bytes.Buffer
	if err := contract.Execute(&out, nil); err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(os.Args[1], out.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}
