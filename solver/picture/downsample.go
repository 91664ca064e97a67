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
		sums := make([]colourSum, small.Width)
		for y := top; y < bottom; y++ {
			clear(sums)
			for row := y * factor; row < min(p.Height, (y+1)*factor); row++ {
				addRow(sums, p.Pix[4*row*p.Width:][:4*p.Width], factor)
			}
			for x, sum := range sums {
				sum.writeMean(small.Pix[4*(y*small.Width+x):][:4])
			}
		}
	})
	if p.Hidden > 0 {
		small.countHidden()
	}
	return small
}

type colourSum struct{ red, green, blue, visible uint64 }

func addRow(sums []colourSum, row []uint8, factor int) {
	for x := range sums {
		sum := sums[x]
		for cell := row[4*x*factor : min(len(row), 4*(x+1)*factor)]; len(cell) >= 4; cell = cell[4:] {
			sum.red += uint64(cell[0])
			sum.green += uint64(cell[1])
			sum.blue += uint64(cell[2])
			sum.visible += (uint64(cell[3]) + 255) >> 8
		}
		sums[x] = sum
	}
}

func (s colourSum) writeMean(pixel []uint8) {
	if s.visible == 0 {
		return
	}
	mean := func(sum uint64) uint8 { return uint8((sum + s.visible/2) / s.visible) }
	pixel[0], pixel[1], pixel[2], pixel[3] = mean(s.red), mean(s.green), mean(s.blue), 255
}
