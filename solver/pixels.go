package solver

import (
	"context"

	"segmentd/solver/embedding/gmm"
	"segmentd/solver/lattice"
)

// pixelNodes are the picture's pixels, or the cells that downsampling makes of them.
type pixelNodes struct{ *lattice.Lattice }

func (j *job) pixelGraph(ctx context.Context) error {
	var cells *lattice.Lattice
	j.layOut(func() nodes {
		cells = lattice.New(j.source.picture, j.options.Downsample)
		cells.Split(j.marks)
		return pixelNodes{cells}
	})
	g, err := affinities[j.options.Affinity].pixels(j, ctx, cells.Small)
	if err == nil {
		j.graph, j.speck = cells.Extend(g), speckAmong(cells.Nodes())
	}
	return err
}

func (n pixelNodes) working() (width, height int) { return n.Small.Width, n.Small.Height }

func (n pixelNodes) under(x, y int) int32 { return n.Cell(x, y) }

func (n pixelNodes) colours() [][3]float32 {
	lab := n.Small.Lab()
	colours := gmm.Smooth([3][]float32{lab.L, lab.A, lab.B}, lab.Width, n.Small.Mask())
	for _, parent := range n.Parents() {
		colours = append(colours, colours[parent])
	}
	return colours
}
