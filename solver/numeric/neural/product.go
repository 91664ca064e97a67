package neural

import "math"

// A product is computed a tile at a time.
const (
	tileRows    = 8
	tileColumns = 16
)

// layout says where a product's operands lie, in numbers.
type layout struct {
	rows        int // a multiple of tileRows
	runs, steps int // the sum has runs×steps terms, at least one
	// Term (run, step) of row i takes a[i*aRow+run*aRun+step*aStep] and row run*steps+step of b.
	aRow, aRun, aStep int
	columns           int // of dst and b; a multiple of tileColumns
	startRow          int // 0 where all rows start from the same values
	floor             float32
}

// noFloor lets every value pass.
const noFloor = -math.MaxFloat32

// product sets dst to max(floor, start + a·b). dst may be start.
func product(dst, start, a, b []float32, l layout) {
	last := l.rows - 1
	_, _ = dst[l.rows*l.columns-1], start[last*l.startRow+l.columns-1]
	_, _ = a[last*l.aRow+(l.runs-1)*l.aRun+(l.steps-1)*l.aStep], b[l.runs*l.steps*l.columns-1]
	for c := 0; c < l.columns; c += tileColumns {
		strip(dst[c:], start[c:], a, b[c:], l)
	}
}

// kernel computes the first tileColumns columns of a product.
type kernel func(dst, start, a, b []float32, l layout)

var strip = append(vectorKernels(), stripPortable)[0]

func stripPortable(dst, start, a, b []float32, l layout) {
	for i := range l.rows {
		for c := 0; c < tileColumns; c += 8 {
			s := start[i*l.startRow+c:][:8]
			s0, s1, s2, s3, s4, s5, s6, s7 := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
			at := c
			for run := range l.runs {
				from := i*l.aRow + run*l.aRun
				for range l.steps {
					v, w := a[from], b[at:at+8:at+8]
					s0, s1, s2, s3 = s0+v*w[0], s1+v*w[1], s2+v*w[2], s3+v*w[3]
					s4, s5, s6, s7 = s4+v*w[4], s5+v*w[5], s6+v*w[6], s7+v*w[7]
					from, at = from+l.aStep, at+l.columns
				}
			}
			for j, sum := range [8]float32{s0, s1, s2, s3, s4, s5, s6, s7} {
				dst[i*l.columns+c+j] = max(l.floor, sum)
			}
		}
	}
}
