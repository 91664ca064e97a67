package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func onAny(write func(walker, strip)) func(strip)  { return func(s strip) { write(newSparse(), s) } }
func onGrid(write func(walker, strip)) func(strip) { return func(s strip) { write(newGrid(), s) } }

// laplacian feeds the terms of (A x)ᵢ = shiftᵢ xᵢ + Σ w (xᵢ - xⱼ) to accumulate, and returns xᵢ.
func laplacian(w walker, s strip, x, own reg.Register, sum row, accumulate func(sum, a, b row)) row {
	xi := s.load(s.at(x, own))
	shift := argument("Shift")
	asm.TESTQ(shift, shift)
	asm.JZ(operand.LabelRef("shifted"))
	accumulate(sum, s.widen(element(shift, w.registers().node)), xi)
	asm.Label("shifted")
	w.eachNeighbour(s, x, own, func(weight operand.Mem, other row) {
		accumulate(sum, s.widen(weight), s.minus(xi, other))
	})
	return xi
}

func apply(w walker, s strip) {
	dst, x, ahead := stripOf("Dst"), stripOf("X"), aheadOf("X")
	w.eachNode(func(own reg.Register) {
		s.prefetch(ahead, own)
		product := s.zeros()
		laplacian(w, s, x, own, product, s.addProduct)
		s.move(product, s.at(dst, nil))
		asm.ADDQ(w.registers().stride, dst)
	})
}

func sweep(w walker, s strip) {
	x, rhs := stripOf("X"), stripOf("Y")
	eachListed(w, s, x, rhs, func(own reg.Register) {
		residual := s.load(s.at(rhs, own))
		xi := laplacian(w, s, x, own, residual, s.subProduct)
		s.addProduct(xi, s.widen(element(argument("Scale"), w.registers().node)), residual)
		s.move(xi, s.at(x, own))
	})
}

func restrict(w walker, s strip) {
	g, x, rhs := w.registers(), stripOf("X"), stripOf("Y")
	w.eachInAnyOrder(s, x, rhs, func(own reg.Register) {
		residual := s.load(s.at(rhs, own))
		laplacian(w, s, x, own, residual, s.subProduct)
		parent := rowOffset(element(argument("Parent"), g.node), g.stride)
		s.addTo(s.at(stripOf("Dst"), parent), residual)
	})
}

func prolong(s strip) {
	dst, coarse, parents := stripOf("Dst"), stripOf("X"), argument("Parent")
	alpha := s.widen(field("Alpha"))
	eachRow(func(i, own reg.Register) {
		xi := s.load(s.at(dst, own))
		s.addProduct(xi, alpha, s.at(coarse, rowOffset(element(parents, i), field("Stride"))))
		s.move(xi, s.at(dst, own))
	})
}
