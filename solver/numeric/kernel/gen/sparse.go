package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// laplacian feeds the terms of (A x)ᵢ = shiftᵢ xᵢ + Σ w (xᵢ - xⱼ) to accumulate, and returns xᵢ.
func (g sparse) laplacian(s strip, x, own reg.Register, sum row, accumulate func(sum, a, b row)) row {
	xi := s.load(s.at(x, own))
	shift := argument("Shift")
	asm.TESTQ(shift, shift)
	asm.JZ(operand.LabelRef("shifted"))
	accumulate(sum, s.widen(element(shift, g.node)), xi)
	asm.Label("shifted")
	g.eachEdge(4, func(entry byEdge, other reg.Register) {
		accumulate(sum, s.widen(entry(g.weight)), s.minus(xi, s.at(x, other)))
	})
	return xi
}

func apply(s strip) {
	g, dst, x := newSparse(), stripOf("Dst"), stripOf("X")
	ahead := aheadOf("X")
	g.eachNode(func(own reg.Register) {
		s.prefetch(ahead, own)
		product := s.zeros()
		g.laplacian(s, x, own, product, s.addProduct)
		s.move(product, s.at(dst, nil))
		asm.ADDQ(g.stride, dst)
	})
}

func sweep(s strip) {
	g, x, rhs := newSparse(), stripOf("X"), stripOf("Y")
	g.eachListed(s, x, rhs, func(own reg.Register) {
		residual := s.load(s.at(rhs, own))
		xi := g.laplacian(s, x, own, residual, s.subProduct)
		s.addProduct(xi, s.widen(element(argument("Scale"), g.node)), residual)
		s.move(xi, s.at(x, own))
	})
}

func restrict(s strip) {
	g, x, rhs := newSparse(), stripOf("X"), stripOf("Y")
	g.eachListed(s, x, rhs, func(own reg.Register) {
		residual := s.load(s.at(rhs, own))
		g.laplacian(s, x, own, residual, s.subProduct)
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
