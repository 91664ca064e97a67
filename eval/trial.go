package eval

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"hash/crc32"
	"time"

	"segmentd/solver"
	"segmentd/solver/picture"
	"segmentd/solver/score"
)

// Outcome is what a measure found on one task. Each measure fills its own fields.
type Outcome struct {
	Scores score.Scores `json:"scores,omitzero"`
	Dice   float64      `json:"dice,omitzero"`
	IoU    float64      `json:"iou,omitzero"`
	Clicks int          `json:"clicks,omitzero"`
	// K is the number of segments, and Seconds the time that they took.
	K       int     `json:"k,omitzero"`
	Seconds float64 `json:"seconds,omitzero"`
}

// Trial is the work on one task. Its measures share the prepared picture, hierarchies and labels.
type Trial struct {
	task     Task
	inputs   *Inputs
	digest   string
	journal  *Journal
	prepared *solver.Prepared
	// solved is keyed by the request, and hierarchies by the request without its k.
	solved      map[string]solved
	hierarchies map[string]*solver.Result
}

type solved struct {
	labels  *picture.Labels
	seconds float64
}

func newTrial(task Task, journal *Journal) (*Trial, error) {
	inputs, err := task.Load()
	if err != nil {
		return nil, err
	}
	return &Trial{
		task: task, inputs: inputs, digest: inputs.digest(), journal: journal, prepared: solver.Prepare(inputs.Image),
		solved: map[string]solved{}, hierarchies: map[string]*solver.Result{},
	}, nil
}

func (in *Inputs) digest() string {
	sum := crc32.NewIEEE()
	sum.Write(in.Image.Pix)
	for _, labels := range append([]*picture.Labels{in.Scribbles}, in.Truths...) {
		if labels != nil {
			_ = binary.Write(sum, binary.LittleEndian, labels.Pix) // A hash takes all that it is given.
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// describe is a request's parameters as text.
func describe(o solver.Options) string {
	text, err := json.Marshal(o)
	if err != nil {
		panic(err) // Options hold nothing that JSON cannot, once Set has checked their ranges.
	}
	return string(text)
}

func (t *Trial) once(measure, request string, compute func() (Outcome, error)) (Outcome, error) {
	return t.journal.once(key{Task: t.task.Name, Files: t.digest, Measure: measure, Request: request}, compute)
}

// segment answers a request without constraints, by a recut where an earlier answer has a hierarchy.
func (t *Trial) segment(ctx context.Context, o solver.Options) (solved, error) {
	request, start := describe(o), time.Now()
	if known, ok := t.solved[request]; ok {
		return known, nil
	}
	anyK := o
	anyK.K = 0
	var labels *picture.Labels
	var err error
	if r, k := t.hierarchies[describe(anyK)], int(o.K); r != nil && k >= r.Summary.Hierarchy.MinK && k <= r.Summary.Hierarchy.MaxK {
		labels, err = r.Hierarchy.Cut(k)
	} else if r, err = t.prepared.Segment(ctx, o); err == nil {
		if labels = r.Labels; r.Hierarchy != nil {
			t.hierarchies[describe(anyK)] = r
		}
	}
	if err != nil {
		return solved{}, err
	}
	t.solved[request] = solved{labels, time.Since(start).Seconds()}
	return t.solved[request], nil
}

// Score compares the answer to a request with the truths.
func (t *Trial) Score(ctx context.Context, o solver.Options) (Outcome, error) {
	return t.once("score", describe(o), func() (Outcome, error) {
		s, err := t.segment(ctx, o)
		if err != nil {
			return Outcome{}, err
		}
		return Outcome{Scores: t.inputs.Compare(s.labels), K: score.Segments(s.labels.Pix), Seconds: s.seconds}, nil
	})
}

// Compare scores labels against the truths.
func (in *Inputs) Compare(labels *picture.Labels) score.Scores {
	truths := make([][]uint16, len(in.Truths))
	for i, truth := range in.Truths {
		truths[i] = truth.Pix
	}
	return score.Compare(labels.Pix, truths)
}

// Agreement scores the answer to one request against the answer to another.
func (t *Trial) Agreement(ctx context.Context, a, b solver.Options) (Outcome, error) {
	return t.once("agreement", describe(a)+describe(b), func() (Outcome, error) {
		first, err := t.segment(ctx, a)
		if err != nil {
			return Outcome{}, err
		}
		second, err := t.segment(ctx, b)
		if err != nil {
			return Outcome{}, err
		}
		return Outcome{Scores: score.Compare(first.labels.Pix, [][]uint16{second.labels.Pix})}, nil
	})
}

// TimeEmbedding times a request's embedding, with nothing reused.
func (t *Trial) TimeEmbedding(ctx context.Context, o solver.Options) (Outcome, error) {
	return t.once("embedding time", describe(o), func() (Outcome, error) {
		result, err := solver.Segment(ctx, t.inputs.Image, o)
		if err != nil {
			return Outcome{}, err
		}
		return Outcome{Seconds: result.Summary.Seconds.Embedding}, nil
	})
}
