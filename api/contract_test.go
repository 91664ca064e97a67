package api

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"
)

func TestContractHasExactlyOurRoutes(t *testing.T) {
	document, _ := contract()
	must(0, document.Validate(t.Context()))
	var documented, served []string
	for path, item := range document.Paths.Map() {
		for method := range item.Operations() {
			documented = append(documented, method+" "+path)
		}
	}
	must(0, chi.Walk(newRig(t, idle).router, func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		served = append(served, method+" "+route)
		return nil
	}))
	same(t, documented, served)
}

func TestContractHasExactlyOurParametersAndReasons(t *testing.T) {
	document, _ := contract()
	var parameters, documented, given []string
	for _, parameter := range document.Paths.Find("/v1/segment").Post.Parameters {
		if parameter.Value.In == "query" {
			parameters = append(parameters, parameter.Value.Name)
		}
	}
	same(t, parameters, submitParams)
	for _, reason := range document.Components.Schemas["Problem"].Value.Properties["reason"].Value.Enum {
		documented = append(documented, reason.(string))
	}
	for reason := range maps.Keys(statuses) {
		given = append(given, string(reason))
	}
	same(t, documented, given)
}

func same(t *testing.T, documented, actual []string) {
	t.Helper()
	documented, actual = slices.Sorted(slices.Values(documented)), slices.Sorted(slices.Values(actual))
	if !slices.Equal(documented, actual) {
		t.Errorf("openapi.yaml is out of date; run go generate in the root folder\nit has: %s\nwe have: %s", strings.Join(documented, ", "), strings.Join(actual, ", "))
	}
}
