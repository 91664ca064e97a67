package picture

// Reduced is a side's length after Downsample.
func Reduced(side, factor int) int { return (side + factor - 1) / factor }

// Downsample averages the visible pixels of each factor×factor cell, so pixel (x, y) lands on
// (x/factor, y/factor). Cells at the right and bottom edges may be smaller. A cell is transparent
// only if all its pixels are. With a factor of 1 it returns p itself.
func (p *Picture) Downsample(factor int) *Picture {
	if factor == 1 {
		return p
	}
	small := &Picture{Width: Reduced(p.Width, factor), Height: Reduced(p.Height, factor)}
	small.Pix = make([]uint8, 4*small.Width*small.Height)
	Rows(p.Width*factor, small.Height, func(top, bottom int) {
		sums := make([]Sum, small.Width)
		for y := top; y < bottom; y++ {
			clear(sums)
			for row := y * factor; row < min(p.Height, (y+1)*factor); row++ {
				pix := p.Pix[4*row*p.Width:][:4*p.Width]
				for x := range sums {
					sums[x].AddPixels(pix[4*x*factor : min(len(pix), 4*(x+1)*factor)])
				}
			}
			for x := range sums {
				*(*[4]uint8)(small.Pix[4*(y*small.Width+x):]) = sums[x].Mean()
			}
		}
	})
	if p.Hidden > 0 {
		small.countHidden()
	}
	return small
}
