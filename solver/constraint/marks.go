package constraint

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	"segmentd/solver/picture"
)

// Marks is a Set that fits its picture and does not contradict itself.
type Marks struct {
	Width, Height int
	// Labels holds each group's label, ascending. The groups of a box may have no run.
	Labels []uint16
	// Runs are the pixels of all groups, disjoint and in reading order.
	Runs         []Run
	Must, Cannot []Pair
	Box          *Box
	// Ends holds the points of pairs that are in no group, each as a run whose Group is its class.
	// A class is what must-links join: first the groups, then each further chain or lone point.
	Ends    []Run
	Classes int
}

// Run is the pixels from Left up to, but without, Right in row Y.
type Run struct {
	Y, Left, Right int32
	Group          int32
}

func compareRuns(a, b Run) int { return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.Left, b.Left)) }

func runAt(p Point, group int32) Run { return Run{int32(p[1]), int32(p[0]), int32(p[0] + 1), group} }

// Resolve checks the set against a picture's size and against itself, in O(m log m) for m marks.
// Any error is an *Error.
func (s Set) Resolve(width, height int) (*Marks, error) {
	if err := s.checkBounds(width, height); err != nil {
		return nil, err
	}
	m := &Marks{Width: width, Height: height, Must: s.MustLink, Cannot: s.CannotLink, Box: s.Box}
	m.Runs = s.labelledRuns(width, height)
	slices.SortFunc(m.Runs, compareRuns)
	if err := m.joinRuns(); err != nil {
		return nil, err
	}
	if err := m.numberGroups(); err != nil {
		return nil, err
	}
	if err := m.chainPairs(); err != nil {
		return nil, err
	}
	return m, nil
}

// Empty reports whether there is no constraint.
func (m *Marks) Empty() bool { return len(m.Labels) == 0 && len(m.Must) == 0 && len(m.Cannot) == 0 }

// All yields the groups' runs, then the Ends.
func (m *Marks) All() iter.Seq[Run] { return chain(m.Runs, m.Ends) }

func chain(lists ...[]Run) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		for _, runs := range lists {
			for _, run := range runs {
				if !yield(run) {
					return
				}
			}
		}
	}
}

// ClassAt is the class of a pixel, or -1 if no constraint names it.
func (m *Marks) ClassAt(p Point) int32 {
	return max(groupAt(m.Runs, p), groupAt(m.Ends, p))
}

func groupAt(runs []Run, p Point) int32 {
	i, found := slices.BinarySearchFunc(runs, runAt(p, 0), compareRuns)
	if !found {
		i--
	}
	if i < 0 || int(runs[i].Y) != p[1] || int(runs[i].Right) <= p[0] {
		return -1
	}
	return runs[i].Group
}

// labelledRuns lists every mark of a group, with the label itself in Group.
func (s Set) labelledRuns(width, height int) []Run {
	var runs []Run
	for _, group := range s.Groups {
		for _, p := range group.Points {
			runs = append(runs, runAt(p, int32(group.Label)))
		}
	}
	for y := range height {
		if s.Scribbles != nil {
			runs = appendStrokes(runs, int32(y), s.Scribbles.Pix[y*width:][:width])
		}
		if s.Box != nil {
			runs = s.Box.appendOutside(runs, y, width)
		}
	}
	return runs
}

func appendStrokes(runs []Run, y int32, row []uint16) []Run {
	for left := 0; left < len(row); {
		right := left + picture.RunLength(row[left:])
		if row[left] != 0 {
			runs = append(runs, Run{y, int32(left), int32(right), int32(row[left])})
		}
		left = right
	}
	return runs
}

func (b Box) appendOutside(runs []Run, y, width int) []Run {
	add := func(left, right int) {
		if left < right {
			runs = append(runs, Run{int32(y), int32(left), int32(right), OutsideLabel})
		}
	}
	if b.Contains(Point{b[0], y}) {
		add(0, b[0])
		add(b[0]+b[2], width)
	} else {
		add(0, width)
	}
	return runs
}

// joinRuns makes one run of those that overlap or touch, and refuses a pixel with two labels.
func (m *Marks) joinRuns() error {
	joined := m.Runs[:0]
	for _, run := range m.Runs {
		if n := len(joined); n > 0 && joined[n-1].Y == run.Y {
			last := &joined[n-1]
			if last.Group == run.Group && run.Left <= last.Right {
				last.Right = max(last.Right, run.Right)
				continue
			}
			if run.Left < last.Right {
				return m.twoLabels(Point{int(run.Left), int(run.Y)}, min(last.Group, run.Group), max(last.Group, run.Group))
			}
		}
		joined = append(joined, run)
	}
	m.Runs = joined
	return nil
}

func (m *Marks) twoLabels(p Point, a, b int32) error {
	if m.Box != nil && !m.Box.Contains(p) {
		if a == OutsideLabel {
			a = b
		}
		return refuse("the point %v has label %d, but lies outside the box %v, where all is label %d; widen the box or drop the mark",
			p, a, *m.Box, OutsideLabel)
	}
	return refuse("the point %v is in two groups, with labels %d and %d; keep it in one", p, a, b)
}

// numberGroups replaces each run's label by its index in Labels.
func (m *Marks) numberGroups() error {
	index := map[int32]int32{}
	if m.Box != nil {
		index[ObjectLabel], index[OutsideLabel] = 0, 0
	}
	for _, run := range m.Runs {
		index[run.Group] = 0
	}
	if len(index) > MaxGroups {
		return refuse("there are %d different labels, and the limit is %d", len(index), MaxGroups)
	}
	for group, label := range slices.Sorted(maps.Keys(index)) {
		index[label] = int32(group)
		m.Labels = append(m.Labels, uint16(label))
	}
	for i, run := range m.Runs {
		m.Runs[i].Group = index[run.Group]
	}
	return nil
}

// Describe names the first few groups, each with one of its points.
func (m *Marks) Describe() string {
	const shown = 8
	text := ""
	for group, label := range m.Labels[:min(shown, len(m.Labels))] {
		text += fmt.Sprintf(", label %d", label)
		if i := slices.IndexFunc(m.Runs, func(r Run) bool { return int(r.Group) == group }); i >= 0 {
			text += fmt.Sprintf(" at %v", Point{int(m.Runs[i].Left), int(m.Runs[i].Y)})
		}
	}
	if len(m.Labels) > shown {
		text += ", ..."
	}
	return text[min(2, len(text)):]
}

// Unmarked lists the groups that have no run.
func (m *Marks) Unmarked() (groups []int) {
	marked := make([]bool, len(m.Labels))
	for _, run := range m.Runs {
		marked[run.Group] = true
	}
	for group := range marked {
		if !marked[group] {
			groups = append(groups, group)
		}
	}
	return groups
}
