package main

import (
	"fmt"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// nearest reads centres in groups of one vector: Step coordinates, then the centres' numbers.
// A number replaces the low bits of its squared distance, so that one minimum finds both.
// It takes four points at once while it can, since one point's sum would wait on each addition.
func nearest(s strip) {
	dst, first, stride, left := argument("Dst"), argument("X"), argument("Stride"), argument("Count")
	keep := s.widen(field("Alpha"))
	for _, count := range []int{4, 1} {
		label := func(name string) operand.LabelRef { return operand.LabelRef(fmt.Sprint(name, count)) }
		asm.Label(string(label("points")))
		asm.CMPQ(left, operand.Imm(uint64(count)))
		asm.JLT(label("done"))
		points, best := make([]reg.Register, count), make([]reg.VecVirtual, count)
		for p := range points {
			points[p], best[p] = asm.GP64(), s.register()
			asm.MOVQ(first, points[p])
			asm.ADDQ(stride, first)
			asm.VBROADCASTSS(field("Beta"), best[p])
		}
		centres, groups := argument("A"), argument("First")
		asm.Label(string(label("group")))
		for p, distance := range squaredDistances(s, points, centres, label("coordinate")) {
			asm.VANDPS(keep[0], distance[0], distance[0])
			asm.VORPS(operand.Mem{Base: centres}, distance[0], distance[0])
			asm.VPMINUD(distance[0], best[p], best[p])
		}
		asm.ADDQ(operand.Imm(uint64(s.vector)), centres)
		asm.DECQ(groups)
		asm.JNZ(label("group"))
		for _, match := range best {
			asm.VMOVSS(fold(match, asm.VPMINUD), operand.Mem{Base: dst})
			asm.ADDQ(operand.Imm(4), dst)
		}
		asm.SUBQ(operand.Imm(uint64(count)), left)
		asm.JMP(label("points"))
		asm.Label(string(label("done")))
	}
}

// squaredDistances measures each point against a group of centres, and moves centres on to the group's numbers.
func squaredDistances(s strip, points []reg.Register, centres reg.Register, loop operand.LabelRef) []row {
	sums, d := make([]row, len(points)), asm.GP64()
	for p := range sums {
		sums[p] = s.zeros()
	}
	asm.XORQ(d, d)
	asm.Label(string(loop))
	coordinates := s.load(s.at(centres, nil))
	for p, point := range points {
		gap := s.minus(s.broadcast(element(point, d)), coordinates)
		s.addProduct(sums[p], gap, gap)
	}
	asm.ADDQ(operand.Imm(uint64(s.vector)), centres)
	asm.INCQ(d)
	asm.CMPQ(d, field("Step"))
	asm.JLT(loop)
	return sums
}
