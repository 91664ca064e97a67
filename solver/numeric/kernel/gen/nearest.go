package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// nearest reads centres in groups of one vector: Step coordinates, then the centres' numbers.
// A number replaces the low bits of its squared distance, so that one minimum finds both.
func nearest(s strip) {
	dst, point, dims := argument("Dst"), argument("X"), argument("Step")
	keep := s.widen(field("Alpha"))
	countRows(func() {
		best, centres, groups := s.register(), argument("A"), argument("First")
		asm.VBROADCASTSS(field("Beta"), best)
		asm.Label("group")
		distance, d := s.zeros(), asm.GP64()
		asm.XORQ(d, d)
		asm.Label("coordinate")
		gap := s.minus(s.broadcast(element(point, d)), s.at(centres, nil))
		s.addProduct(distance, gap, gap)
		asm.ADDQ(operand.Imm(uint64(s.vector)), centres)
		asm.INCQ(d)
		asm.CMPQ(d, dims)
		asm.JLT(operand.LabelRef("coordinate"))
		asm.VANDPS(keep[0], distance[0], distance[0])
		asm.VORPS(operand.Mem{Base: centres}, distance[0], distance[0])
		asm.VPMINUD(distance[0], best, best)
		asm.ADDQ(operand.Imm(uint64(s.vector)), centres)
		asm.DECQ(groups)
		asm.JNZ(operand.LabelRef("group"))
		asm.VMOVSS(fold(best, asm.VPMINUD), operand.Mem{Base: dst})
		asm.ADDQ(operand.Imm(4), dst)
		asm.ADDQ(field("Stride"), point)
	})
}
