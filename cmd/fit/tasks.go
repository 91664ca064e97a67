package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"segmentd/solver/appearance"
	"segmentd/solver/constraint"
	"segmentd/solver/region"
)

// task is a question as a user might put it, generated from a truth.
type task struct {
	appearance.Question
	view *appearance.View
	// answer is each region's true group.
	answer  []int32
	regions *region.Graph
	beliefs appearance.Beliefs
}

// pen draws the marks of one task.
type pen struct {
	*task
	at     *region.Map
	random *rand.Rand
}

// newTask returns nil if the truth has nothing that suits the kind of task drawn.
func newTask(m *region.Map, t *things, random *rand.Rand) *task {
	p := pen{&task{regions: t.regions, answer: make([]int32, m.Count)}, m, random}
	t.joinTwins()
	parts := newThings(t.regions, t.segment)
	if random.Float64() < 0.8 {
		t.joinParts()
	}
	if random.Float64() < 0.4 {
		t.reduceTo([]int{2, 2, 3, 3, 3, 4, 4, 5, 6, 9}[random.IntN(10)], random)
		return p.manyLabels(t, parts, 0.15)
	}
	object, found := t.pickObject(random)
	if !found {
		return nil
	}
	for node := range int32(m.Count) {
		if t.of(node) != object {
			p.answer[node] = 1
		}
	}
	p.Groups = make([][]int32, 2)
	return p.oneObject(&t.nodes[object])
}

// newTaskOnKinds labels each true segment as it is, however many pieces it has.
func newTaskOnKinds(m *region.Map, t *things, random *rand.Rand) *task {
	return pen{&task{regions: t.regions, answer: make([]int32, m.Count)}, m, random}.manyLabels(t, t, 0.5)
}

func (p pen) manyLabels(t, parts *things, clickShare float64) *task {
	roots := t.roots()
	p.Groups = make([][]int32, len(roots))
	for node := range p.answer {
		p.answer[node] = int32(slices.Index(roots, t.of(int32(node))))
	}
	clicks, thorough := p.random.Float64() < clickShare, p.random.Float64()
	for group := range int32(len(roots)) {
		if clicks {
			p.click(group, 1+p.random.IntN(3))
		} else {
			p.stroke(group, p.holds(group), 2+p.random.IntN(10), 0.3+1.5*p.random.Float64(), 0.25)
		}
	}
	// A careful user also marks each large part that the first strokes missed.
	for _, part := range parts.roots() {
		within := func(node int32) bool { return parts.of(node) == part }
		group := p.answer[slices.Index(t.segment, part)]
		if !clicks && parts.share(part) > 0.04 && p.random.Float64() < 2*thorough && !slices.ContainsFunc(p.Groups[group], within) {
			p.stroke(group, within, 3, 0.5, 0.2)
		}
	}
	return p.complete(len(roots))
}

func (p pen) oneObject(bounds *region.Node) *task {
	switch chance := p.random.Float64(); {
	case chance < 0.4:
		bend := 0.2 * float64(p.random.IntN(2))
		for range 1 + p.random.IntN(2)*p.random.IntN(3) {
			p.stroke(0, p.holds(0), 2+p.random.IntN(8), 0.15+0.6*p.random.Float64(), bend)
		}
		for range 1 + min(3, p.random.IntN(4)+p.random.IntN(2)) {
			p.stroke(1, p.holds(1), 2, 0.15+0.5*p.random.Float64(), bend)
		}
	case chance < 0.6:
		p.click(0, 1+p.random.IntN(1+p.random.IntN(8)))
		p.click(1, 1+p.random.IntN(1+p.random.IntN(8)))
	case chance < 0.7:
		if p.random.IntN(2) == 0 {
			p.click(0, 1+p.random.IntN(2))
		} else {
			p.stroke(0, p.holds(0), 5, 0.5, 0.2)
		}
		return p.complete(1)
	default:
		p.box(bounds)
		if p.random.IntN(3) == 0 {
			p.click(0, p.random.IntN(3))
			p.click(1, p.random.IntN(4))
		}
		return p.complete(0)
	}
	return p.complete(2)
}

// complete returns the task if it has two groups or more, an open region, and marks in so many first groups.
func (p pen) complete(marked int) *task {
	for g, nodes := range p.Groups {
		slices.Sort(nodes)
		p.Groups[g] = slices.Compact(nodes)
	}
	if len(p.Groups) < 2 || len(slices.Concat(p.Groups...)) == len(p.answer) ||
		slices.ContainsFunc(p.Groups[:marked], func(nodes []int32) bool { return len(nodes) == 0 }) {
		return nil
	}
	return p.task
}

func (p pen) holds(group int32) func(node int32) bool {
	return func(node int32) bool { return p.answer[node] == group }
}

func (p pen) box(object *region.Node) {
	slack := 0.2 * p.random.Float64()
	margin := func(side int32) int { return int(slack * float64(side) * (0.3 + 0.7*p.random.Float64())) }
	width, height := object.Right-object.Left, object.Bottom-object.Top
	left, top := max(0, int(object.Left)-margin(width)), max(0, int(object.Top)-margin(height))
	right, bottom := min(p.at.Width, int(object.Right)+margin(width)), min(p.at.Height, int(object.Bottom)+margin(height))
	p.Box = &constraint.Box{left, top, right - left, bottom - top}
	for node := range p.regions.Nodes {
		if x, y := p.regions.Nodes[node].Centre(); !p.Box.Contains(constraint.Point{int(x), int(y)}) {
			p.Groups[1] = append(p.Groups[1], int32(node))
		}
	}
}

// clear reports whether a point, and four round it at some distance, are in the picture and within a thing.
func (p pen) clear(x, y, distance float64, within func(node int32) bool) bool {
	for _, d := range [][2]float64{{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
		u, v := int(math.Floor(x+d[0]*distance)), int(math.Floor(y+d[1]*distance))
		if u < 0 || v < 0 || u >= p.at.Width || v >= p.at.Height || !within(p.at.At(u, v)) {
			return false
		}
	}
	return true
}

// spot draws a point that is well within a thing, or less so if it finds none.
func (p pen) spot(distance float64, within func(node int32) bool) (x, y, clearance float64, found bool) {
	for ; distance >= 1; distance *= 0.997 {
		if x, y = p.random.Float64()*float64(p.at.Width), p.random.Float64()*float64(p.at.Height); p.clear(x, y, distance, within) {
			return x, y, distance, true
		}
	}
	return 0, 0, 0, false
}

// click puts the first click deep in the group. Further ones correct mistakes, which lie near its edge.
func (p pen) click(group int32, count int) {
	for i := range count {
		x, y, _, found := p.spot(10+40*p.random.Float64(), p.holds(group))
		for tries := 0; (i > 0 || group > 0 && p.random.IntN(2) == 0) && tries < 6 && p.clear(x, y, 30, p.holds(group)); tries++ {
			x, y, _, found = p.spot(6, p.holds(group))
		}
		if found {
			p.Groups[group] = append(p.Groups[group], p.at.At(int(x), int(y)))
		}
	}
}

// stroke draws the widest-reaching of some random strokes within a thing. The length is a share of the
// picture's side, and the bend is in radians a step.
func (p pen) stroke(group int32, within func(node int32) bool, tries int, length, bend float64) {
	const step = 5
	var best []int32
	var widest float64
	for range tries {
		x, y, clearance, found := p.spot(4+12*p.random.Float64(), within)
		if !found {
			continue
		}
		heading, turning, nodes, reach := 2*math.Pi*p.random.Float64(), 0.0, []int32{p.at.At(int(x), int(y))}, 0.0
		startX, startY := x, y
		for left := length * math.Sqrt(float64(p.at.Width*p.at.Height)); left > 0; left -= step {
			turning = 0.8*turning + 0.3*bend*p.random.NormFloat64()
			swerves := []float64{turning, 2 * bend, -2 * bend, 5 * bend, -5 * bend}
			i := slices.IndexFunc(swerves, func(swerve float64) bool {
				return p.clear(x+step*math.Cos(heading+swerve), y+step*math.Sin(heading+swerve), clearance, within)
			})
			if i < 0 {
				break
			}
			heading += swerves[i]
			x, y = x+step*math.Cos(heading), y+step*math.Sin(heading)
			nodes, reach = append(nodes, p.at.At(int(x), int(y))), max(reach, math.Hypot(x-startX, y-startY))
		}
		if best == nil || reach > widest {
			best, widest = nodes, reach
		}
	}
	p.Groups[group] = append(p.Groups[group], best...)
}
