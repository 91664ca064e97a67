package appearance

import (
	"image"

	"segmentd/solver/cue"
	"segmentd/solver/numeric/neural"
	"segmentd/solver/picture"
	"segmentd/solver/region"
)

// bags holds a sparse histogram of words for each region: that of region i is entries[start[i]:start[i+1]].
type bags struct {
	start   []int32
	entries []entry
	// overall is each word's share of the picture.
	overall [words]float32
}

type entry struct {
	word  int32
	share float32
}

// countWords samples the words under each region. One that no sample falls in takes those at its anchor.
func (s *scene) countWords(m *region.Map, anchors []image.Point) (colours, textures [][words]uint16) {
	colours, textures = make([][words]uint16, m.Count), make([][words]uint16, m.Count)
	columns, rows := s.samples()
	step, textureColumns := pitch*s.cues.Factor, picture.Reduced(s.cues.Width, cue.TextureCell)
	sampled := make([]bool, m.Count)
	count := func(node int32, column, row int) {
		colours[node][s.colours[row*columns+column]]++
		textures[node][s.textures[row*pitch/cue.TextureCell*textureColumns+column*pitch/cue.TextureCell]]++
		sampled[node] = true
	}
	for row := range rows {
		runs := m.Row(min(m.Height-1, row*step+s.cues.Factor/2))
		for column := range columns {
			for x := min(m.Width-1, column*step+s.cues.Factor/2); int(runs[0].End) <= x; {
				runs = runs[1:]
			}
			if runs[0].Region != region.None {
				count(runs[0].Region, column, row)
			}
		}
	}
	for node, p := range anchors {
		if !sampled[node] {
			count(int32(node), p.X/step, p.Y/step)
		}
	}
	return colours, textures
}

func newBags(counts [][words]uint16, areas []float32) bags {
	b := bags{start: make([]int32, 1, len(counts)+1), entries: make([]entry, 0, 8*len(counts))}
	for i := range counts {
		var total float32
		for word, n := range &counts[i] {
			if n > 0 {
				b.entries, total = append(b.entries, entry{int32(word), float32(n)}), total+float32(n)
			}
		}
		own := b.entries[b.start[i]:]
		for e := range own {
			own[e].share /= total
			b.overall[own[e].word] += own[e].share * areas[i]
		}
		b.start = append(b.start, int32(len(b.entries)))
	}
	return b
}

func (b *bags) of(node int) []entry { return b.entries[b.start[node]:b.start[node+1]] }

// likeness is, for each region, the mean log of how much more common its words are under the mass than overall.
func (b *bags) likeness(dst column, mass []float32) {
	var histogram [words]float32
	total := float32(tiny)
	for node, m := range mass {
		if total += m; m > 0 {
			for _, e := range b.of(node) {
				histogram[e.word] += m * e.share
			}
		}
	}
	for word, count := range histogram {
		histogram[word] = neural.Log2(0.03+count/total/(b.overall[word]+tiny)) / 3
	}
	for node := range mass {
		var sum float32
		for _, e := range b.of(node) {
			sum += e.share * histogram[e.word]
		}
		dst.set(node, sum)
	}
}
