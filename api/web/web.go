// Package web serves the page on which a person segments a picture, and the API reference.
// The page is static files that use only the public HTTP API.
package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"sync"
	"time"

	"segmentd"
	"segmentd/sample"
)

//go:embed static
var static embed.FS

// policy allows nothing but our own files, and no text to be made into markup or code.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

var reference = sync.OnceValues(func() ([]byte, error) { return renderReference(segmentd.OpenAPI) })

// Handler serves the page at /, its assets, /reference.html and /sample.png, and leaves any other path to missing.
func Handler(missing http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := r.URL.Path
		if name == "/" {
			name = "/index.html"
		}
		content, err := read(name)
		if err != nil {
			missing.ServeHTTP(w, r)
			return
		}
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		// A browser asks each time, so that it never mixes the modules of two versions.
		header.Set("Cache-Control", "no-cache")
		header.Set("ETag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(content)))
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	})
}

func read(name string) ([]byte, error) {
	switch name {
	case "/sample.png":
		return sample.PNG(), nil
	case "/reference.html":
		return reference()
	}
	return fs.ReadFile(static, "static"+name)
}
