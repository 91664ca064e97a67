package main

import (
	"fmt"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func scaleRows(s strip) {
	dst, x, scale := stripOf("Dst"), stripOf("X"), argument("Scale")
	eachRow(func(i, own reg.Register) {
		s.move(s.times(s.widen(element(scale, i)), s.at(x, own)), s.at(dst, own))
	})
}

func mix(s strip) {
	dst, x, y := stripOf("Dst"), stripOf("X"), stripOf("Y")
	a, b, c := s.load(s.at(stripOf("A"), nil)), s.load(s.at(stripOf("B"), nil)), stripOf("C")
	eachRow(func(_, own reg.Register) {
		out := s.load(s.at(c, nil))
		s.addProduct(out, a, s.at(x, own))
		s.addProduct(out, b, s.at(y, own))
		s.move(out, s.at(dst, own))
	})
}

func sum(s strip) {
	x, scale, total := stripOf("X"), argument("Scale"), s.zeros()
	eachRow(func(i, own reg.Register) {
		s.addProduct(total, s.widen(element(scale, i)), s.at(x, own))
	})
	s.addTo(s.at(stripOf("Dst"), nil), total)
}

// accumulators is how many vectors a matrix product can sum in at once:
// enough to hide the latency of two multiply-add units, within the register file.
func (s strip) accumulators() int {
	if s.vector == 64 {
		return 16
	}
	return 8
}

// nextTile is how many bytes ahead the matrix products fetch. They take their rows in bursts, a tile at a time,
// which leaves the processor's own fetching idle between them.
const nextTile = 8192

func gram(s strip) {
	// Rows are 16 bytes or a multiple of 32, so this many columns always divide one.
	columns := min(s.accumulators()/s.count, min(32, s.vector)/s.size)
	dst, first, stride := stripOf("Dst"), argument("X"), argument("Stride")
	end := argument("X")
	asm.ADDQ(stride, end)
	asm.Label("columns")
	sums := make([]row, columns)
	for c := range sums {
		sums[c] = s.zeros()
	}
	x, y := asm.GP64(), stripOf("Y")
	asm.MOVQ(first, x)
	countRows(func() {
		yi := s.load(s.at(y, nil))
		asm.PREFETCHT1(operand.Mem{Base: x, Disp: nextTile})
		for c, total := range sums {
			s.addProduct(total, s.broadcast(operand.Mem{Base: x, Disp: c * s.size}), yi)
		}
		asm.ADDQ(stride, x)
		asm.ADDQ(stride, y)
	})
	for _, total := range sums {
		s.addTo(s.at(dst, nil), total)
		asm.ADDQ(stride, dst)
	}
	asm.ADDQ(operand.Imm(uint64(columns*s.size)), first)
	asm.CMPQ(first, end)
	asm.JLT(operand.LabelRef("columns"))
}

func multiply(s strip) {
	dst, x, stride, left := stripOf("Dst"), argument("X"), argument("Stride"), argument("Count")
	thrice := asm.GP64()
	asm.LEAQ(operand.Mem{Base: stride, Index: stride, Scale: 2}, thrice)
	ahead := argument("X")
	for _, rows := range []int{min(8, s.accumulators()/s.count), 1} {
		label := func(name string) string { return fmt.Sprintf("%s%d", name, rows) }
		asm.Label(label("rows"))
		asm.CMPQ(left, operand.Imm(uint64(rows)))
		asm.JLT(operand.LabelRef(label("done")))
		sums := make([]row, rows)
		for r := range sums {
			sums[r] = s.zeros()
		}
		matrix, end, fifth := stripOf("A"), asm.GP64(), asm.GP64()
		asm.LEAQ(operand.Mem{Base: x, Index: stride, Scale: 1}, end)
		asm.Label(label("column"))
		asm.LEAQ(operand.Mem{Base: x, Index: stride, Scale: 4}, fifth)
		asm.PREFETCHT1(operand.Mem{Base: ahead, Disp: nextTile})
		asm.ADDQ(operand.Imm(uint64(rows*s.size)), ahead)
		coefficients := s.load(s.at(matrix, nil))
		for r, total := range sums {
			base := []reg.Register{x, fifth}[r/4]
			entry := []operand.Mem{
				{Base: base}, {Base: base, Index: stride, Scale: 1},
				{Base: base, Index: stride, Scale: 2}, {Base: base, Index: thrice, Scale: 1},
			}[r%4]
			s.addProduct(total, s.broadcast(entry), coefficients)
		}
		asm.ADDQ(stride, matrix)
		asm.ADDQ(operand.Imm(uint64(s.size)), x)
		asm.CMPQ(x, end)
		asm.JLT(operand.LabelRef(label("column")))
		for r, total := range sums {
			s.addTo(s.at(dst, nil), total)
			asm.ADDQ(stride, dst)
			if r > 0 {
				asm.ADDQ(stride, x)
			}
		}
		asm.SUBQ(operand.Imm(uint64(rows)), left)
		asm.JMP(operand.LabelRef(label("rows")))
		asm.Label(label("done"))
	}
}
