package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// addMagnitude adds the absolute values of a to one vector.
func (s strip) addMagnitude(total, zero operand.Op, a row) {
	for _, v := range a {
		t := s.register()
		asm.VSUBPS(v, zero, t)
		asm.VMAXPS(v, t, t)
		asm.VADDPS(t, total, total)
	}
}

// one is a strip of a single vector, for work that would not fit the registers otherwise.
func (s strip) one() strip { return strip{size: s.size, vector: s.vector, count: 1} }

// fold reduces a vector to its first lane with a commutative instruction.
func fold(v reg.VecVirtual, op instruction) reg.Register {
	t := asm.XMM()
	if v.Size() == 64 {
		half := asm.YMM()
		asm.VEXTRACTF64X4(operand.Imm(1), v, half)
		op(half, v.AsY(), v.AsY())
	}
	if v.Size() >= 32 {
		asm.VEXTRACTF128(operand.Imm(1), v.AsY(), t)
		op(t, v.AsX(), v.AsX())
	}
	for _, order := range []uint64{0b01001110, 0b10110001} {
		asm.VPERMILPS(operand.Imm(order), v.AsX(), t)
		op(t, v.AsX(), v.AsX())
	}
	return v.AsX()
}

// addScalar adds the sum of v's lanes to the float32 at m.
func addScalar(m operand.Mem, v reg.VecVirtual) {
	total := fold(v, asm.VADDPS)
	asm.VADDSS(m, total, total)
	asm.VMOVSS(total, m)
}

func shrink(s strip) {
	g, dst, y := newSparse(), stripOf("Dst"), stripOf("X")
	state := rowOffset(element(g.start, g.node), g.stride)
	asm.ADDQ(stripOf("Y"), state)
	aheadOfY, aheadOfDst := aheadOf("X"), aheadOf("Dst")
	v := s.one()
	zero, limit := v.zeros(), v.widen(field("Alpha"))
	lowest := v.minus(zero, limit)
	total := v.register()
	asm.VXORPS(total, total, total)
	g.eachNode(func(own reg.Register) {
		s.prefetch(aheadOfY, own)
		s.prefetch(aheadOfDst, own)
		flow := s.zeros()
		g.eachEdge(2, func(entry byEdge, other reg.Register) {
			w := v.widen(entry(g.weight))
			pull := v.times(w, v.widen(field("Beta")))
			for c := range s.count {
				b, rhs := s.at(state, nil)[c:c+1], s.at(dst, other)[c:c+1]
				jump := v.times(w, v.minus(v.load(s.at(y, own)[c:c+1]), s.at(y, other)[c:c+1]))
				v.addMagnitude(total, zero[0], jump)
				u := v.plus(jump, b)
				clamped := v.each(asm.VMINPS, nil, limit, u, v.registers())
				v.move(v.each(asm.VMAXPS, nil, lowest, clamped, clamped), b)
				q := v.minus(v.minus(u, clamped), clamped)
				v.addProduct(flow[c:c+1], pull, q)
				far := v.load(rhs)
				v.subProduct(far, pull, q)
				v.move(far, rhs)
			}
			asm.PREFETCHT1(operand.Mem{Base: state, Disp: nextTile})
			asm.ADDQ(g.stride, state)
		})
		s.addTo(s.at(dst, own), flow)
	})
	addScalar(operand.Mem{Base: argument("A")}, total)
}

func distances(s strip) {
	g, dst, y, mask := newSparse(), argument("Dst"), stripOf("X"), stripOf("B")
	v := s.one()
	zero, total := v.zeros(), v.register()
	asm.VXORPS(total, total, total)
	g.eachNode(func(own reg.Register) {
		yi := s.load(s.at(y, own))
		g.eachEdge(2, func(entry byEdge, other reg.Register) {
			gap := s.times(s.minus(yi, s.at(y, other)), s.at(mask, nil))
			squares, length := v.register(), v.zeros()
			asm.VXORPS(squares, squares, squares)
			for _, part := range gap {
				asm.VFMADD231PS(part, part, squares)
			}
			addScalar(entry(dst), squares)
			s.addMagnitude(length[0], zero[0], gap)
			v.addProduct(row{total}, v.widen(entry(g.weight)), length)
		})
	})
	addScalar(operand.Mem{Base: argument("A")}, total)
}
