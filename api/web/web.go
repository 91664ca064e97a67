// Package web serves the page on which a person segments a picture, and the API reference.
// Both are static files that use only the public HTTP API.
package web

import (
	"embed"
	"io/fs"
	"net/http"
)

//go:embed static
var embedded embed.FS

// Handler serves the page at /, with its assets. It answers 404 for any other path.
func Handler() http.Handler {
	files, err := fs.Sub(embedded, "static")
	if err != nil {
		panic(err)
	}
	return http.FileServerFS(files)
}
