package api

import "testing"

func TestRangesAndConditionsAreRefusedAsProblems(t *testing.T) {
	r := newRig(t, nil)
	for _, path := range []string{r.solve("/v1/segment?k=2", bare).Links["labels"], "/"} {
		whole := r.get(200, path)
		if part := r.get(206, path, "Range", "bytes=1-3", "If-Match", whole.header.Get("ETag")); part.body != whole.body[1:4] {
			t.Errorf("%s: %q", path, part.body)
		}
		past := r.get(416, path, "Range", "bytes=99999999-")
		mentions(t, past.header.Get("Content-Range"), "bytes */")
		mentions(t, past.body, `"bad_range"`)
		mentions(t, r.get(416, path, "Range", "bytes=b-a").body, `"bad_range"`)
		mentions(t, r.get(412, path, "If-Match", `"other"`).body, `"precondition_failed"`)
	}
}
