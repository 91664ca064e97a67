package region

import (
	"slices"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/disjoint"
	"segmentd/solver/numeric/parallel"
)

// connected makes a region of each old region's largest piece, and of other pieces of at least the given area.
// The remaining crumbs join a neighbour. Those without one, islands, become regions too while there is room.
func (m *Map) connected(area int) *Map {
	pieceOf, pieces := m.pieces()
	largest := slices.Repeat([]int32{None}, m.Count)
	for i, p := range pieces {
		if best := largest[p.region]; best == None || p.area > pieces[best].area {
			largest[p.region] = int32(i)
		}
	}
	regions, count, room := slices.Repeat([]int32{None}, len(pieces)), int32(0), mostIslands
	admit := func(piece int32) {
		regions[piece] = count
		count++
	}
	for i, p := range pieces {
		if largest[p.region] == int32(i) {
			admit(int32(i))
		} else if int(p.area) >= area && room > 0 {
			admit(int32(i))
			room--
		}
	}
	joined := m.joinCrumbs(pieceOf, regions)
	for i, p := range pieces {
		root := joined.Find(int32(i))
		if regions[root] == None {
			if room--; room >= 0 {
				admit(root)
			} else {
				regions[root] = regions[joined.Find(largest[p.region])]
			}
		}
		regions[i] = regions[root]
	}
	return assemble(m.Width, m.Height, int(count), inBands(m.Height, func(top, bottom int32) rowWriter {
		w := rowWriter{runs: make([]Run, 0, m.start[bottom]-m.start[top])}
		for y := top; y < bottom; y++ {
			w.beginRow()
			for i := m.start[y]; i < m.start[y+1]; i++ {
				run := m.runs[i]
				if run.Region != None {
					run.Region = regions[pieceOf[i]]
				}
				w.extend(run.End, run.Region)
			}
		}
		return w
	})...)
}

// piece is a connected part of a region.
type piece struct{ region, area int32 }

// pieces lists them in reading order, and tells that of each visible run.
func (m *Map) pieces() (pieceOf []int32, pieces []piece) {
	sets := disjoint.New(len(m.runs))
	seams := inBands(m.Height, func(top, bottom int32) (seam []contact) {
		for c := range m.contacts(top, bottom) {
			switch {
			case m.runs[c.a].Region != m.runs[c.b].Region:
			case c.y == top: // The run above is another thread's.
				seam = append(seam, c)
			default:
				sets.Join(sets.Find(c.a), sets.Find(c.b))
			}
		}
		return seam
	})
	for _, c := range slices.Concat(seams...) {
		sets.Join(sets.Find(c.a), sets.Find(c.b))
	}
	pieceOf, roots := make([]int32, len(m.runs)), make([]int32, len(m.runs))
	parallel.Ranges(len(roots), graph.Grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			pieceOf[i], roots[i] = None, sets.Root(int32(i))
		}
	})
	for s := range m.spans {
		root := roots[s.index]
		if pieceOf[root] == None {
			pieceOf[root], pieces = int32(len(pieces)), append(pieces, piece{region: s.Region})
		}
		pieceOf[s.index] = pieceOf[root]
		pieces[pieceOf[root]].area += s.End - s.from
	}
	return pieceOf, pieces
}

// joinCrumbs unites each piece that has no region with the first that it touches. A union's root gets its region.
func (m *Map) joinCrumbs(pieceOf, regions []int32) disjoint.Sets {
	joined := disjoint.New(len(regions))
	for _, touches := range inBands(m.Height, func(top, bottom int32) (touches [][2]int32) {
		for c := range m.contacts(top, bottom) {
			if a, b := pieceOf[c.a], pieceOf[c.b]; regions[a] == None || regions[b] == None {
				touches = append(touches, [2]int32{a, b})
			}
		}
		return touches
	}) {
		for _, ends := range touches {
			if a, b := joined.Find(ends[0]), joined.Find(ends[1]); regions[a] == None || regions[b] == None {
				region := max(regions[a], regions[b])
				regions[joined.Join(a, b)] = region
			}
		}
	}
	return joined
}
