package api

import (
	"bytes"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"segmentd/service"
	"segmentd/service/codec/form"
	"segmentd/solver"
	"segmentd/solver/constraint"
)

func (s *server) download(f form.Form) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		choice, err := readChoice(r, f)
		if err != nil {
			return err
		}
		download, err := s.service.Download(r.Context(), visitOf(r).owner, chi.URLParam(r, "id"), choice)
		if err != nil {
			return err
		}
		// Another version may draw the same labels differently.
		tag := `"` + download.Tag + "-" + url.PathEscape(s.Version) + `"`
		var content []byte
		// ServeContent answers a match with 304, for which nothing need be made.
		if !strings.Contains(r.Header.Get("If-None-Match"), tag) {
			claim := s.service.Claim()
			defer claim.Release()
			var name string
			if content, name, err = download.Make(r.Context(), claim); err != nil {
				return err
			}
			w.Header().Set("Content-Disposition", mime.FormatMediaType("inline", map[string]string{"filename": name}))
		}
		w.Header().Set("Content-Type", f.MediaType)
		w.Header().Set("ETag", tag)
		w.Header().Set("Cache-Control", "private, no-cache")
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
		return nil
	}
}

func readChoice(r *http.Request, f form.Form) (choice service.Choice, err error) {
	query, err := readQuery(r, f.Params()...)
	if err != nil {
		return choice, err
	}
	var cut solver.Options
	if k, given := query.values["k"]; given {
		if err := cut.Set("k", k); err != nil {
			return choice, err
		}
	}
	choice = service.Choice{Form: f, K: int(cut.K)}
	if choice.Options.Label, err = query.integer("label", 1, constraint.MaxLabel); err != nil {
		return choice, err
	}
	choice.Options.Depth, err = query.integer("depth", 8, 16)
	return choice, err
}
