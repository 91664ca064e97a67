package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"segmentd/eval"
	"segmentd/service/codec"
	"segmentd/solver"
	"segmentd/solver/constraint"
)

type measure = func(*eval.Trial, context.Context, solver.Options) (eval.Outcome, error)

// quality scores the default request on whole data sets, beside OpenCV.
func (s *session) quality(ctx context.Context, r *report) error {
	if err := s.unguidedQuality(ctx, r); err != nil {
		return err
	}
	rows := r.table("With marks", "Task", "Ours", "Peer", "Peer's figure")
	for _, c := range []struct {
		name, set, peer string
		ours            measure
		figure          eval.Figure
		box             bool
		target          float64
	}{
		{"Graz scribbles, Dice", "graz", "watershed", (*eval.Trial).Scribbles, eval.Dice, false, 0.91},
		{"GrabCut scribbles, IoU", "grabcut", "grabcut", (*eval.Trial).Scribbles, eval.IoU, false, 0.80},
		{"GrabCut box alone, IoU", "grabcut", "grabcut", (*eval.Trial).Box, eval.IoU, true, 0},
	} {
		ours, err := s.evaluate(ctx, c.set, c.ours)
		if err != nil {
			return err
		}
		theirs, err := s.evaluatePeer(ctx, c.set, c.peer, c.box)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("%s, %d tasks", c.name, len(ours))
		rows.Add(name, decimals(eval.Mean(ours, c.figure.Of)), "OpenCV "+c.peer, decimals(eval.Mean(theirs, c.figure.Of)))
		if c.target > 0 {
			r.atLeast(name, eval.Mean(ours, c.figure.Of), c.target, decimals)
		}
	}
	clicks, err := s.evaluate(ctx, "grabcut", (*eval.Trial).Clicks)
	if err == nil {
		rows.Add(fmt.Sprintf("GrabCut, clicks to IoU %g (%d at most)", eval.TargetIoU, eval.MaxClicks), number("%.1f", eval.Mean(clicks, eval.Clicks.Of)), "", "")
	}
	return err
}

func (s *session) unguidedQuality(ctx context.Context, r *report) error {
	dynamic, err := s.evaluate(ctx, validation, (*eval.Trial).Dynamic)
	if err != nil {
		return err
	}
	auto, err := s.evaluate(ctx, validation, (*eval.Trial).Score)
	if err != nil {
		return err
	}
	name, best := fmt.Sprintf("BSDS500 val, %d photos, ", len(auto)), eval.MeanScores(dynamic)
	r.atLeast(name+"dynamic covering", best.Covering, 0.635, decimals)
	r.atLeast(name+"dynamic PRI", best.PRI, 0.825, decimals)
	r.atMost(name+"dynamic VI", best.VI, 1.52, decimals)
	r.atLeast(name+"covering with k=auto", eval.MeanScores(auto).Covering, 0.57, decimals)
	return nil
}

func (s *session) evaluate(ctx context.Context, set string, m measure) ([]eval.Outcome, error) {
	tasks, err := s.tasks(set, s.Tasks)
	if err != nil {
		return nil, err
	}
	return eval.Each(ctx, eval.Runner{Tasks: tasks}, func(ctx context.Context, t *eval.Trial) (eval.Outcome, error) {
		return m(t, ctx, solver.Options{})
	})
}

func (s *session) evaluatePeer(ctx context.Context, set, peer string, box bool) ([]eval.Outcome, error) {
	tasks, err := s.tasks(set, s.Tasks)
	outcomes := make([]eval.Outcome, len(tasks))
	for i := 0; i < len(tasks) && err == nil; i++ {
		outcomes[i], err = s.scorePeer(ctx, tasks[i], peer, box)
	}
	return outcomes, err
}

func (s *session) scorePeer(ctx context.Context, t eval.Task, peer string, box bool) (eval.Outcome, error) {
	inputs, err := t.Load()
	if err != nil {
		return eval.Outcome{}, err
	}
	theirs := task{Peer: peer, Image: t.Image, Marks: t.Scribbles, Output: filepath.Join(s.scratch, "labels.png")}
	if box {
		theirs.Marks, theirs.Box = "", new(constraint.Box)
		if *theirs.Box, err = inputs.Box(); err != nil {
			return eval.Outcome{}, err
		}
	}
	if _, err := s.ask(ctx, theirs); err != nil {
		return eval.Outcome{}, err
	}
	file, err := os.ReadFile(theirs.Output)
	if err != nil {
		return eval.Outcome{}, err
	}
	labels, err := codec.DecodeLabels(file)
	if err != nil {
		return eval.Outcome{}, err
	}
	return inputs.Match(labels), nil
}
