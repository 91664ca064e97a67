package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// strip is the part of a row that a kernel holds in registers: count vectors of size-byte numbers.
type strip struct{ size, vector, count int }

// row is a strip's worth of operands, in registers or in memory.
type row []operand.Op

func (s strip) register() reg.VecVirtual {
	switch s.vector {
	case 16:
		return asm.XMM()
	case 32:
		return asm.YMM()
	}
	return asm.ZMM()
}

func (s strip) registers() row {
	r := make(row, s.count)
	for v := range r {
		r[v] = s.register()
	}
	return r
}

func (s strip) zeros() row {
	r := s.registers()
	for _, v := range r {
		asm.VXORPS(v, v, v)
	}
	return r
}

// at is the strip in memory at base, plus an offset in bytes unless that is nil.
func (s strip) at(base, offset reg.Register) row {
	r := make(row, s.count)
	for v := range r {
		r[v] = operand.Mem{Base: base, Index: offset, Scale: 1, Disp: v * s.vector}
	}
	return r
}

func (s strip) repeat(v operand.Op) row {
	r := make(row, s.count)
	for i := range r {
		r[i] = v
	}
	return r
}

func (s strip) load(from row) row {
	r := s.registers()
	s.move(from, r)
	return r
}

func (strip) move(from, to row) {
	for v := range from {
		asm.VMOVUPS(from[v], to[v])
	}
}

type instruction func(...operand.Op)

// each applies an instruction to every vector. Operands are in Go's order: dst = b ∘ a.
func (s strip) each(single, double instruction, a, b, dst row) row {
	op := single
	if s.size == 8 {
		op = double
	}
	for v := range dst {
		op(a[v], b[v], dst[v])
	}
	return dst
}

// In these, only b may be in memory.
func (s strip) plus(a, b row) row  { return s.each(asm.VADDPS, asm.VADDPD, b, a, s.registers()) }
func (s strip) minus(a, b row) row { return s.each(asm.VSUBPS, asm.VSUBPD, b, a, s.registers()) }
func (s strip) times(a, b row) row { return s.each(asm.VMULPS, asm.VMULPD, b, a, s.registers()) }

// addProduct is sum += a·b, and subProduct is sum -= a·b.
func (s strip) addProduct(sum, a, b row) { s.each(asm.VFMADD231PS, asm.VFMADD231PD, b, a, sum) }
func (s strip) subProduct(sum, a, b row) { s.each(asm.VFNMADD231PS, asm.VFNMADD231PD, b, a, sum) }

// addTo adds a to the strip in memory, and uses a up.
func (s strip) addTo(memory, a row) {
	s.move(s.each(asm.VADDPS, asm.VADDPD, memory, a, a), memory)
}

// broadcast fills a row with one number of the strip's own precision.
func (s strip) broadcast(m operand.Mem) row {
	v := s.register()
	switch {
	case s.size == 4:
		asm.VBROADCASTSS(m, v)
	case s.vector == 16:
		asm.VMOVDDUP(m, v)
	default:
		asm.VBROADCASTSD(m, v)
	}
	return s.repeat(v)
}

// widen fills a row with one float32, whatever the strip's precision.
func (s strip) widen(m operand.Mem) row {
	if s.size == 4 {
		return s.broadcast(m)
	}
	half, v := strip{vector: max(16, s.vector/2)}.register(), s.register()
	asm.VBROADCASTSS(m, half)
	asm.VCVTPS2PD(half, v)
	return s.repeat(v)
}

// prefetch asks for a strip that is needed soon. Any address will do: it never faults.
func (s strip) prefetch(base, offset reg.Register) {
	for line := 0; line < s.vector*s.count; line += 64 {
		asm.PREFETCHT1(operand.Mem{Base: base, Index: offset, Scale: 1, Disp: line})
	}
}
