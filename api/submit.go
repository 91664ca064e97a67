package api

import (
	"context"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"

	"segmentd/service"
	"segmentd/solver"
)

const maxIdempotencyKey = 255

var submitParams = func() []string {
	names := []string{"wait"}
	for _, parameter := range solver.Parameters() {
		names = append(names, parameter.Name)
	}
	return names
}()

func (s *server) submit(w http.ResponseWriter, r *http.Request) error {
	return s.accept(w, r, false, s.service.Submit)
}

func (s *server) refine(w http.ResponseWriter, r *http.Request) error {
	return s.accept(w, r, true, func(ctx context.Context, request service.Request) (service.Job, error) {
		return s.service.Refine(ctx, chi.URLParam(r, "id"), request)
	})
}

type creator func(context.Context, service.Request) (service.Job, error)

func (s *server) accept(w http.ResponseWriter, r *http.Request, refining bool, create creator) error {
	job, wait, err := s.receive(w, r, refining, create)
	if err != nil {
		return err
	}
	visitOf(r).job = job.ID
	w.Header().Set("Location", jobPath(job.ID))
	// The job is safe, and its caller must learn its id even if the wait fails.
	if later, err := s.service.Wait(r.Context(), job, visitOf(r).owner, wait); err == nil {
		job = later
	}
	if wait > 0 && !job.Status.Active() {
		return writeJob(w, http.StatusOK, job)
	}
	return writeJob(w, http.StatusAccepted, job)
}

// receive is a function of its own so that the upload is freed before the wait.
func (s *server) receive(w http.ResponseWriter, r *http.Request, refining bool, create creator) (job service.Job, wait time.Duration, err error) {
	claim := s.service.Claim()
	defer claim.Release()
	// The body comes first: many clients cannot hear an answer until they have sent all of it.
	sent := body{params: params{known: submitParams, values: map[string]string{}}, limits: s.Limits, refining: refining}
	if err := sent.read(r, s.pace(w, r, claim)); err != nil {
		return job, 0, err
	}
	if err := sent.params.addEncoded(r.URL.RawQuery); err != nil {
		return job, 0, err
	}
	if wait, err = sent.params.wait(r); err != nil {
		return job, 0, err
	}
	delete(sent.params.values, "wait")
	key := r.Header.Get("Idempotency-Key")
	if len(key) > maxIdempotencyKey {
		return job, 0, service.Refuse(service.Malformed, "Idempotency-Key: it is longer than %d bytes; a UUID is enough", maxIdempotencyKey)
	}
	job, err = create(r.Context(), service.Request{
		Owner: visitOf(r).owner, IdempotencyKey: key, Params: sent.params.values, Upload: sent.Upload,
		// Browsers send Origin with every POST.
		Attended: wait > 0 || refining || r.Header.Get("Origin") != "",
	})
	return job, wait, err
}
