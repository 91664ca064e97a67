package api

import (
	"net/http"
	"path"
	"strings"

	"github.com/go-chi/chi/v5"

	"segmentd/service"
)

type jobDocument struct {
	service.Job
	Error *problem          `json:"error"`
	Links map[string]string `json:"links"`
}

func jobPath(id string) string { return "/v1/jobs/" + id }

func documentOf(job service.Job) jobDocument {
	self := jobPath(job.ID)
	links := map[string]string{"self": self, "events": self + "/events"}
	for _, form := range job.Forms {
		// "labels" for labels.png, and then "labels_npy".
		name := strings.TrimSuffix(form.Name, path.Ext(form.Name))
		if links[name] != "" {
			name = strings.ReplaceAll(form.Name, ".", "_")
		}
		links[name] = self + "/" + form.Name
	}
	return jobDocument{Job: job, Error: problemOf(job.Failure), Links: links}
}

func writeJob(w http.ResponseWriter, status int, job service.Job) error {
	return writeJSON(w, status, "application/json", documentOf(job))
}

func (s *server) get(w http.ResponseWriter, r *http.Request) error {
	query, err := readQuery(r, "wait")
	if err != nil {
		return err
	}
	wait, err := query.wait(r)
	if err != nil {
		return err
	}
	job, err := s.service.Get(r.Context(), visitOf(r).owner, chi.URLParam(r, "id"))
	if err != nil {
		return err
	}
	if job, err = s.service.Wait(r.Context(), job, visitOf(r).owner, wait); err != nil {
		return err
	}
	return writeJob(w, http.StatusOK, job)
}

func (s *server) cancel(w http.ResponseWriter, r *http.Request) error {
	if _, err := readQuery(r); err != nil {
		return err
	}
	job, err := s.service.Cancel(r.Context(), visitOf(r).owner, chi.URLParam(r, "id"))
	if err != nil {
		return err
	}
	return writeJob(w, http.StatusOK, job)
}

func (s *server) delete(w http.ResponseWriter, r *http.Request) error {
	if _, err := readQuery(r); err != nil {
		return err
	}
	if err := s.service.Delete(r.Context(), visitOf(r).owner, chi.URLParam(r, "id")); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}
