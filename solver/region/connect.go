package region

import "segmentd/solver/numeric/disjoint"

// connected makes a region of each old region's largest piece, and of other pieces of at least the given area.
// The remaining crumbs join a neighbour. Those without one, islands, become regions too while there is room.
func (m *Map) connected(area int) *Map {
	pieces := disjoint.New(len(m.runs))
	for c := range m.contacts {
		if m.runs[c.a].Region == m.runs[c.b].Region {
			pieces.Join(pieces.Find(c.a), pieces.Find(c.b))
		}
	}
	areas, largest := make([]int32, len(m.runs)), make([]int32, m.Count)
	fill(largest, None)
	for s := range m.spans {
		piece := pieces.Find(s.index)
		areas[piece] += s.End - s.from
		if best := largest[s.Region]; best == None || areas[piece] > areas[best] {
			largest[s.Region] = piece
		}
	}

	regions, count, room := make([]int32, len(m.runs)), int32(0), mostIslands
	fill(regions, None)
	admit := func(piece int32) {
		regions[piece] = count
		count++
	}
	for piece, size := range areas {
		switch {
		case size == 0:
		case largest[m.runs[piece].Region] == int32(piece):
			admit(int32(piece))
		case int(size) >= area && room > 0:
			admit(int32(piece))
			room--
		}
	}
	for c := range m.contacts {
		if a, b := pieces.Find(c.a), pieces.Find(c.b); regions[a] == None || regions[b] == None {
			region := max(regions[a], regions[b])
			regions[pieces.Join(a, b)] = region
		}
	}

	w := rowWriter{runs: make([]Run, 0, len(m.runs))}
	for y := range m.Height {
		w.beginRow()
		for i := m.start[y]; i < m.start[y+1]; i++ {
			run, piece := m.runs[i], pieces.Find(i)
			if run.Region != None && regions[piece] == None {
				if room--; room >= 0 {
					admit(piece)
				} else {
					regions[piece] = regions[pieces.Find(largest[run.Region])]
				}
			}
			w.extend(run.End, regions[piece])
		}
	}
	return assemble(m.Width, m.Height, int(count), w)
}
