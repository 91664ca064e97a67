package constraint

import (
	"iter"
	"slices"

	"segmentd/solver/graph"
	"segmentd/solver/picture"
)

// Layout says which node each visible pixel belongs to. No node holds pixels of two classes.
type Layout interface {
	Nodes() int
	At(x, y int) int32
	// Span calls visit for each stretch of one node from left up to right in row y.
	Span(y, left, right int, visit func(node int32, pixels int))
}

// Links carries the marks over to nodes. A group without runs has no nodes.
func (m *Marks) Links(layout Layout) graph.Links {
	if m.Empty() {
		return graph.Links{}
	}
	groups := make([][]int32, len(m.Labels))
	taken := make([]bool, layout.Nodes())
	for _, run := range m.Runs {
		layout.Span(int(run.Y), int(run.Left), int(run.Right), func(node int32, _ int) {
			if !taken[node] {
				taken[node], groups[run.Group] = true, append(groups[run.Group], node)
			}
		})
	}
	return graph.Links{Groups: groups, Must: nodePairs(layout, m.Must), Cannot: nodePairs(layout, m.Cannot)}
}

func nodePairs(layout Layout, pairs []Pair) (links [][2]int32) {
	for _, pair := range pairs {
		if a, b := layout.At(pair[0][0], pair[0][1]), layout.At(pair[1][0], pair[1][1]); a != b {
			links = append(links, [2]int32{a, b})
		}
	}
	return links
}

// Violations lists every cannot-link whose points have one label.
func (m *Marks) Violations(labels *picture.Labels) []Pair {
	broken := []Pair{}
	for _, pair := range m.Cannot {
		if labels.At(pair[0][0], pair[0][1]) == labels.At(pair[1][0], pair[1][1]) {
			broken = append(broken, pair)
		}
	}
	return broken
}

// Room is the most segments that the given number of visible pixels can form.
func (m *Marks) Room(pixels int) int {
	classes := map[int32]bool{}
	for run := range m.All() {
		pixels -= int(run.Right - run.Left)
		classes[run.Group] = true
	}
	return pixels + len(classes)
}

// Trim drops the marks of groups from transparent pixels, which always have label 0.
// It refuses a pair that ends on one, and a group that has nothing else.
func (m *Marks) Trim(pic *picture.Picture) error {
	if pic.Hidden == 0 {
		return nil
	}
	for _, pair := range slices.Concat(m.Must, m.Cannot) {
		for _, p := range pair {
			if !pic.Visible(p[1]*m.Width + p[0]) {
				return refuse("the pair %v-%v ends at %v, a transparent pixel, which always has label 0; move or drop it", pair[0], pair[1], p)
			}
		}
	}
	var kept []Run
	seen := make([]bool, len(m.Labels))
	for _, run := range m.Runs {
		kept = appendVisible(kept, run, pic)
		if len(kept) > 0 {
			seen[kept[len(kept)-1].Group] = true
		}
	}
	for _, run := range m.Runs {
		if label := m.Labels[run.Group]; !seen[run.Group] && (m.Box == nil || label > OutsideLabel) {
			return refuse("label %d marks only transparent pixels, such as %v, which always have label 0; move or drop its marks",
				label, Point{int(run.Left), int(run.Y)})
		}
	}
	m.Runs = kept
	return nil
}

func appendVisible(runs []Run, run Run, pic *picture.Picture) []Run {
	row := int(run.Y) * pic.Width
	for x := run.Left; x < run.Right; x++ {
		left := x
		for x < run.Right && pic.Visible(row+int(x)) {
			x++
		}
		if x > left {
			runs = append(runs, Run{run.Y, left, x, run.Group})
		}
	}
	return runs
}

// Reserve gives up to count visible, unmarked pixels a class each, which binds them to nothing.
// A layout that keeps classes apart then has that many nodes free for further segments.
func (m *Marks) Reserve(pic *picture.Picture, count int) {
	var reserved []Run
	for i := 0; i < m.Width*m.Height && len(reserved) < count; i++ {
		if p := (Point{i % m.Width, i / m.Width}); pic.Visible(i) && m.ClassAt(p) < 0 {
			reserved = append(reserved, runAt(p, int32(m.Classes)))
			m.Classes++
		}
	}
	m.Ends = append(m.Ends, reserved...)
	slices.SortFunc(m.Ends, compareRuns)
}

// Dividing yields the runs whose classes no node may mix: all marks, and then the inner edge of the box
// as a class of its own, so that nodes are cut along the box.
func (m *Marks) Dividing() iter.Seq[Run] {
	var edge []Run
	if b := m.Box; b != nil {
		left, top, right, bottom := int32(b[0]), int32(b[1]), int32(b[0]+b[2]), int32(b[1]+b[3])
		class := int32(m.Classes)
		edge = append(edge, Run{top, left, right, class}, Run{bottom - 1, left, right, class})
		for y := top + 1; y < bottom-1; y++ {
			edge = append(edge, Run{y, left, left + 1, class}, Run{y, right - 1, right, class})
		}
	}
	return chain(m.Runs, m.Ends, edge)
}

// AddRest adds a group without runs, for all that is not the one object marked. It gets the lowest free label.
func (m *Marks) AddRest() error {
	m.Labels = append(m.Labels, Spare(m.Labels, 1)...)
	return m.chainPairs()
}

// Add marks pixels that are in no group yet.
func (m *Marks) Add(runs []Run) error {
	m.Runs = append(m.Runs, runs...)
	slices.SortFunc(m.Runs, compareRuns)
	return m.chainPairs()
}

// Spare returns the count lowest labels that are not taken.
func Spare(taken []uint16, count int) (labels []uint16) {
	for label := uint16(1); len(labels) < count; label++ {
		if !slices.Contains(taken, label) {
			labels = append(labels, label)
		}
	}
	return labels
}
