package web_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"segmentd"
	"segmentd/api/web"
)

func get(path, etag string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	request.Header.Set("If-None-Match", etag)
	web.Handler(http.NotFoundHandler()).ServeHTTP(response, request)
	return response
}

func TestFilesHaveTheirTypePolicyAndTag(t *testing.T) {
	for path, mediaType := range map[string]string{
		"/": "text/html", "/reference.html": "text/html", "/sample.png": "image/png",
		"/assets/main.js": "text/javascript", "/assets/page.css": "text/css", "/assets/icons.svg": "image/svg+xml",
	} {
		header := get(path, "").Header()
		policy := header.Get("Content-Security-Policy")
		if !strings.HasPrefix(header.Get("Content-Type"), mediaType) || !strings.Contains(policy, "default-src 'none'") {
			t.Errorf("%s: %v", path, header)
		}
		if status := get(path, header.Get("ETag")).Code; status != http.StatusNotModified {
			t.Errorf("%s with its ETag: %d", path, status)
		}
	}
	for _, path := range []string{"/assets/", "/assets", "/nothing", "/assets/../../web.go"} {
		if status := get(path, "").Code; status != http.StatusNotFound {
			t.Errorf("%s: %d, want 404", path, status)
		}
	}
}

func TestTheReferenceCoversTheContract(t *testing.T) {
	contract, err := openapi3.NewLoader().LoadFromData(segmentd.OpenAPI)
	if err != nil {
		t.Fatal(err)
	}
	page := get("/reference.html", "").Body.String()
	for path, item := range contract.Paths.Map() {
		for method, operation := range item.Operations() {
			_, section, _ := strings.Cut(page, `<section id="`+operation.OperationID+`">`)
			section, _, _ = strings.Cut(section, "</section>")
			wanted := []string{method + "</b> " + path}
			for _, parameter := range append(operation.Parameters, item.Parameters...) {
				wanted = append(wanted, "<code>"+parameter.Value.Name+"</code>")
			}
			for status := range operation.Responses.Map() {
				wanted = append(wanted, "<code>"+status+"</code>")
			}
			for _, want := range wanted {
				if !strings.Contains(section, want) {
					t.Errorf("%s %s lacks %s", method, path, want)
				}
			}
		}
	}
	for _, link := range regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(page, -1) {
		if !strings.Contains(page, `id="`+link[1]+`"`) {
			t.Errorf("the link to #%s leads nowhere", link[1])
		}
	}
}
