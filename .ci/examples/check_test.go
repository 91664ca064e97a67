package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPagesPassOnlyIfTheirExamplesDo(t *testing.T) {
	for _, c := range []struct{ name, page, wantError string }{
		{"variables carry over", "~~~sh\nx=1\n~~~\n\n~~~sh\ntest $x = 1\n~~~", ""},
		{"a command fails", "Text.\n\n~~~sh\nfalse\ntrue\n~~~", "page.md:3"},
		{"an expected failure", "<!-- example: fails -->\n~~~sh\nfalse\ntrue\n~~~", ""},
		{"a failure that does not come", "<!-- example: fails -->\n~~~sh\ntrue\n~~~", "should fail"},
		{"a stated way out", "Text:\n<!-- example: not run, needs Docker -->\n~~~sh\nfalse\n~~~", ""},
		{"a way out with no reason", "<!-- example: not run -->\n~~~sh\nfalse\n~~~", "REASON"},
		{"a server that ends", "<!-- example: serves -->\n~~~sh\ntrue\n~~~", "before it was ready"},
		{"no language", "~~~\nfalse\n~~~", "language"},
		{"broken JSON", "~~~json\n{,}\n~~~", "invalid character"},
		{"quoted Go", "~~~go\nx :=   1\n~~~", ""},
		{"invented Go", "~~~go\nx := 2\n~~~", "no Go file"},
	} {
		t.Run(c.name, func(t *testing.T) {
			root := t.TempDir()
			page := filepath.Join(root, "page.md")
			if err := os.WriteFile(page, []byte(c.page+"\n"), 0o600); err != nil {
				t.Fatal(err)
			}
			box := sandbox{root: root, work: filepath.Join(root, "work"), files: map[string]file{"a.go": {[]byte("\tx := 1"), 0o600}}}
			err := box.checkPage(t.Context(), page)
			if (err == nil) != (c.wantError == "") || err != nil && !strings.Contains(err.Error(), c.wantError) {
				t.Errorf("got %v, want an error with %q", err, c.wantError)
			}
		})
	}
}
