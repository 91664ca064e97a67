package gpb

import "segmentd/solver/picture"

// nodeMap numbers a picture's visible pixels in order.
type nodeMap struct {
	width, height int
	// pixel is where each node lies.
	pixel []int32
	// nearest is each pixel's own node or, for a transparent one, the nearest.
	// Filters read through it, so they see the picture continued past its edges.
	nearest []int32
}

func newNodeMap(p *picture.Picture) *nodeMap {
	n := p.Width * p.Height
	m := &nodeMap{width: p.Width, height: p.Height, pixel: make([]int32, 0, n), nearest: make([]int32, n)}
	for i := range n {
		m.nearest[i] = -1
		if p.Visible(i) {
			m.nearest[i] = int32(len(m.pixel))
			m.pixel = append(m.pixel, int32(i))
		}
	}
	// The search's queue starts as the visible pixels, and grows into their spare capacity.
	for queue, head := m.pixel, 0; head < len(queue) && len(queue) < n; head++ {
		x, y := int(queue[head])%p.Width, int(queue[head])/p.Width
		for _, next := range [...]int{m.clamp(x-1, y), m.clamp(x+1, y), m.clamp(x, y-1), m.clamp(x, y+1)} {
			if m.nearest[next] < 0 {
				m.nearest[next] = m.nearest[queue[head]]
				queue = append(queue, int32(next))
			}
		}
	}
	return m
}

// clamp is the index of the pixel nearest to (x, y).
func (m *nodeMap) clamp(x, y int) int {
	return min(max(y, 0), m.height-1)*m.width + min(max(x, 0), m.width-1)
}

// node is the node nearest to (x, y), and source its pixel.
func (m *nodeMap) node(x, y int) int32   { return m.nearest[m.clamp(x, y)] }
func (m *nodeMap) source(x, y int) int32 { return m.pixel[m.node(x, y)] }

func (m *nodeMap) visible(i int) bool { return len(m.pixel) > 0 && int(m.pixel[m.nearest[i]]) == i }
