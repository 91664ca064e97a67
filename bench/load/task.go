package main

import (
	"bytes"
	"context"
	"fmt"
	"image/jpeg"
	"net/http"
	"net/url"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"segmentd/cmd/server/servertest"
	"segmentd/sample"
	"segmentd/service/codec"
	"segmentd/solver"
	"segmentd/solver/picture"
)

// task is one request.
type task struct {
	image []byte
	query string
}

func newTask(width, height int, seed uint64, query string) task {
	scene, _ := sample.Scene(width, height, seed)
	var data bytes.Buffer
	if err := jpeg.Encode(&data, scene, &jpeg.Options{Quality: 95}); err != nil {
		panic(err) // a buffer takes every write
	}
	return task{image: data.Bytes(), query: query}
}

// photos are default requests of the size of BSDS's pictures.
func photos(count int) (tasks []task) {
	for seed := range count {
		tasks = append(tasks, newTask(481, 321, uint64(seed), ""))
	}
	return tasks
}

// solve does the task with the library alone.
func (t task) solve() (*picture.Labels, error) {
	values, err := url.ParseQuery(t.query)
	if err != nil {
		return nil, err
	}
	var options solver.Options
	for name := range values {
		if err := options.Set(name, values.Get(name)); err != nil {
			return nil, err
		}
	}
	decoded, err := codec.Decode(t.image, codec.DefaultLimits)
	if err != nil {
		return nil, err
	}
	result, err := solver.Segment(context.Background(), decoded.Image, options)
	if err != nil {
		return nil, err
	}
	return result.Labels, nil
}

// serve does the task through a server that is not disturbed, from upload to downloaded labels.
func (t task) serve(server *servertest.Process) (servertest.Job, error) {
	answer, err := expect(server, http.StatusOK, "POST /v1/segment?wait=600&"+t.query, t.image)
	if err != nil {
		return servertest.Job{}, err
	}
	job := answer.Job()
	_, err = expect(server, http.StatusOK, "GET /v1/jobs/"+job.ID+"/labels.png", nil)
	return job, err
}

func expect(server *servertest.Process, status int, line string, body []byte) (servertest.Answer, error) {
	answer, err := server.Call(line, body)
	if err == nil && answer.Status != status {
		err = fmt.Errorf("%s: status %d: %s", line, answer.Status, answer.Body)
	}
	return answer, err
}

// timeAll calls do for 0 to count-1, from so many goroutines for each core.
func timeAll(count, perCore int, do func(i int) error) (time.Duration, error) {
	var group errgroup.Group
	group.SetLimit(perCore * runtime.GOMAXPROCS(0))
	start := time.Now()
	for i := range count {
		group.Go(func() error { return do(i) })
	}
	err := group.Wait()
	return time.Since(start), err
}
