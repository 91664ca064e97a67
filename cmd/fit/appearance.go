package main

import (
	"context"
	"errors"
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"segmentd/solver/affinity/contour"
	"segmentd/solver/appearance"
	"segmentd/solver/numeric/neural"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/region"
)

const (
	tasksPerView   = 10
	regionsPerTask = 60
	// The shares of the further views that are drawings of a photo's truth, and scattered shapes.
	redrawnViews, repeatedViews = 0.05, 0.16

	stepsPerView = 1200
	cellsPerStep = 1024
	// judgeDecay is high because 200 photos are soon learnt by heart.
	judgeDecay = 0.2
)

// inGrabCut are the training photos that the GrabCut tasks use too. Leaving them out keeps those tasks a fair test.
var inGrabCut = []string{"153077", "181079", "388016"}

func (c command) refitAppearance(ctx context.Context, photos []photo) error {
	photos = slices.DeleteFunc(photos, func(p photo) bool { return slices.Contains(inGrabCut, p.id) })
	tasks, err := makeTasks(ctx, photos, max(1, c.Views))
	if err != nil {
		return err
	}
	model, err := fitAppearance(ctx, tasks, stepsPerView*max(1, c.Views))
	if err != nil {
		return err
	}
	return c.write("solver/appearance", model)
}

// makeTasks generates questions on several views of each photo, as the built-in models see them.
func makeTasks(ctx context.Context, photos []photo, views int) ([]*task, error) {
	tasks, failures := make([][]*task, views*len(photos)), make([]error, views*len(photos))
	parallel.Each(len(tasks), func(i int) {
		view, random, generate := photos[i%len(photos)], rand.New(rand.NewPCG(5, uint64(i))), newTask
		switch {
		case i < len(photos):
		case random.Float64() < repeatedViews:
			view, generate = repeats(view.Width, view.Height, random), newTaskOnKinds
		default:
			zoom := math.Exp(0.5*random.Float64() - 0.15)
			shown := func(side int) int { return int(float64(side) * min(1.15, zoom) * (1 - 0.15*random.Float64())) }
			view = vary(view, shown(view.Width), shown(view.Height), zoom, 0, redrawnViews, random)
		}
		tasks[i], failures[i] = tasksOn(ctx, view, generate, random)
	})
	return slices.Concat(tasks...), errors.Join(failures...)
}

func tasksOn(ctx context.Context, p photo, generate func(*region.Map, *things, *rand.Rand) *task, random *rand.Rand) (tasks []*task, err error) {
	cues, err := contour.Detect(ctx, p.Picture)
	if err != nil {
		return nil, err
	}
	m := region.Superpixels(p.Picture, cues)
	g := region.Describe(m, cues)
	view, err := appearance.Study(ctx, cues, m, g)
	var segments [][]int32
	for _, truth := range p.truths {
		segments = append(segments, majority(m, truth))
	}
	for range tasksPerView {
		if t := generate(m, newThings(g, segments[random.IntN(len(segments))]), random); t != nil {
			t.view, tasks = view, append(tasks, t)
		}
	}
	return tasks, err
}

// choice is one region of a task, with the features of each label.
type choice struct {
	features []float32
	answer   int
	weight   float32
}

// fitAppearance fits each round on the beliefs that the rounds before it give.
func fitAppearance(ctx context.Context, tasks []*task, steps int) (model appearance.Model, err error) {
	var earlier *appearance.Judge
	for round := range appearance.Rounds {
		choices, failures := make([][]choice, len(tasks)), make([]error, len(tasks))
		parallel.Each(len(tasks), func(i int) {
			choices[i], failures[i] = tasks[i].advance(ctx, earlier, rand.New(rand.NewPCG(uint64(round), uint64(i))))
		})
		if err := errors.Join(failures...); err != nil {
			return nil, err
		}
		judge, loss := fitJudge(slices.Concat(choices...), steps, rand.New(rand.NewPCG(6, uint64(round))))
		log.Printf("appearance: round %d of %d, %d tasks, cross-entropy %.4f", round+1, appearance.Rounds, len(tasks), loss)
		model, earlier = append(model, judge), &judge
	}
	return model, nil
}

// advance lets the last round's judge, if any, update the beliefs, and samples regions for the next.
func (t *task) advance(ctx context.Context, judge *appearance.Judge, random *rand.Rand) ([]choice, error) {
	q, err := t.view.Ask(ctx, t.Question)
	if err == nil && t.beliefs != nil {
		err = q.Revise(ctx, t.beliefs)
	}
	if err == nil && judge != nil {
		t.beliefs = judge.Believe(ctx, q)
		err = q.Revise(ctx, t.beliefs)
	}
	if err != nil {
		return nil, err
	}
	return t.sample(q, random), nil
}

// sample draws regions by their worth, and doubtful ones more often, at a lower weight.
// A region of a small group is worth more, as it is to the overlap that a user sees.
func (t *task) sample(q *appearance.Inquiry, random *rand.Rand) (choices []choice) {
	areas := make([]float64, len(t.Groups))
	for node, group := range t.answer {
		areas[group] += float64(t.regions.Nodes[node].Area) / float64(t.regions.Width*t.regions.Height)
	}
	doubt := func(node int32) float64 {
		if t.beliefs == nil {
			return 1
		}
		return 0.1 + math.Sqrt(1-float64(t.beliefs[t.answer[node]][node]))
	}
	running := make([]float64, len(q.Open))
	var total float64
	for i, node := range q.Open {
		worth := float64(t.regions.Nodes[node].Area) / float64(t.regions.Width*t.regions.Height) / math.Pow(areas[t.answer[node]], 0.2)
		total += worth * doubt(node)
		running[i] = total
	}
	for range regionsPerTask {
		i, _ := slices.BinarySearch(running, random.Float64()*total)
		node, features := q.Open[i], make([]float32, len(t.Groups)*appearance.Features)
		q.Describe(features, node)
		choices = append(choices, choice{features, int(t.answer[node]), float32(total / doubt(node) / math.Sqrt(slices.Min(areas)+0.1))})
	}
	return choices
}

// fitJudge minimizes the weighted cross-entropy, and returns its mean over the last tenth of the steps.
func fitJudge(choices []choice, steps int, random *rand.Rand) (appearance.Judge, float64) {
	judge := appearance.NewJudge()
	trainer := neural.NewTrainer(judge.Network, random)
	input := &trainer.Values[neural.Input]
	input.Resize(cellsPerStep, 1, appearance.Features)
	var loss, weights float64
	var batch []*choice
	for step := range steps {
		batch = batch[:0]
		for free, c := input.Row(0), &choices[random.IntN(len(choices))]; len(c.features) <= len(free); c = &choices[random.IntN(len(choices))] {
			free, batch = free[copy(free, c.features):], append(batch, c)
		}
		trainer.Forward()
		first := 0
		for _, c := range batch {
			shares := make([]float32, len(c.features)/appearance.Features)
			judge.Shares(shares, trainer.Values, first)
			if step >= steps*9/10 {
				loss, weights = loss-float64(c.weight)*math.Log(float64(shares[c.answer])+1e-9), weights+float64(c.weight)
			}
			shares[c.answer]--
			for g, miss := range shares {
				trainer.Slopes[judge.Score].At(first+g, 0)[0] = c.weight * miss
			}
			first += len(shares)
		}
		trainer.Backward()
		trainer.Step(learningRate(0.02, step, steps), judgeDecay)
	}
	return judge, loss / weights
}
