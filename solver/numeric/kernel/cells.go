package kernel

import "segmentd/solver/numeric/kernel/abi"

// A Product is computed a tile at a time.
const (
	TileRows    = 8
	TileColumns = 16
)

// Layout says where a Product's operands lie, in numbers.
type Layout struct {
	Rows        int // a multiple of TileRows
	Runs, Steps int // the sum has Runs×Steps terms, at least one
	// Term (run, step) of row i takes a[i*ARow+run*ARun+step*AStep] and row run*Steps+step of b.
	ARow, ARun, AStep int
	Columns           int // of dst and b; a multiple of TileColumns
	StartRow          int // 0 where all rows start from the same values
	Floor             float32
}

// Product sets dst to max(Floor, start + a·b). dst may be start. AVX2 and AVX-512 agree to the bit.
func Product(dst, start, a, b []float32, l Layout) {
	if vector == nil {
		productPortable(dst, start, a, b, l)
		return
	}
	last := l.Rows - 1
	for c := 0; c < l.Columns; c += len(vector.Products) * TileColumns {
		groups := min(len(vector.Products), (l.Columns-c)/TileColumns)
		vector.Products[groups-1](abi.Cells{
			Dst: address(dst[c:], l.Rows*l.Columns-c), Start: address(start[c:], last*l.StartRow+l.Columns-c),
			A: address(a, last*l.ARow+(l.Runs-1)*l.ARun+(l.Steps-1)*l.AStep+1), B: address(b[c:], l.Runs*l.Steps*l.Columns-c),
			Count: l.Rows, DstRow: 4 * l.Columns, StartRow: 4 * l.StartRow, ARow: 4 * l.ARow,
			Runs: l.Runs, Steps: l.Steps, ARun: 4 * l.ARun, AStep: 4 * l.AStep, Floor: l.Floor,
		})
	}
}

func productPortable(dst, start, a, b []float32, l Layout) {
	for i := range l.Rows {
		for c := 0; c < l.Columns; c += 8 {
			s := start[i*l.StartRow+c:][:8]
			s0, s1, s2, s3, s4, s5, s6, s7 := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
			at := c
			for run := range l.Runs {
				from := i*l.ARow + run*l.ARun
				for range l.Steps {
					v, w := a[from], b[at:at+8:at+8]
					s0, s1, s2, s3 = s0+v*w[0], s1+v*w[1], s2+v*w[2], s3+v*w[3]
					s4, s5, s6, s7 = s4+v*w[4], s5+v*w[5], s6+v*w[6], s7+v*w[7]
					from, at = from+l.AStep, at+l.Columns
				}
			}
			for j, sum := range [8]float32{s0, s1, s2, s3, s4, s5, s6, s7} {
				dst[i*l.Columns+c+j] = max(l.Floor, sum)
			}
		}
	}
}

// Strided is rows of numbers that begin Stride apart.
type Strided struct {
	Data   []float32
	Stride int
}

// AddScaled sets at least one row of dst to start + scale·a. dst may be start, and columns is a multiple of TileColumns.
func AddScaled(dst, start Strided, scale float32, a Strided, rows, columns int) {
	if vector != nil {
		extent := func(s Strided) int { return (rows-1)*s.Stride + columns }
		vector.AddScaled(abi.Cells{
			Dst: address(dst.Data, extent(dst)), Start: address(start.Data, extent(start)), A: address(a.Data, extent(a)),
			Count: rows, DstRow: 4 * dst.Stride, StartRow: 4 * start.Stride, ARow: 4 * a.Stride, Steps: columns / TileColumns, Scale: scale,
		})
		return
	}
	for i := range rows {
		out, from := dst.Data[i*dst.Stride:][:columns], start.Data[i*start.Stride:][:columns]
		for c, v := range a.Data[i*a.Stride:][:columns] {
			out[c] = from[c] + scale*v
		}
	}
}
