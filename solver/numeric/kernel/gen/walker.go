package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"segmentd/solver/numeric/kernel/abi"
)

// walker is a way through the nodes of a call, and to their neighbours. Its loops give body the offset of the node's row.
type walker interface {
	// registers hold the current node and the bytes in a row.
	registers() nodes
	eachNode(body func(own reg.Register))
	eachInAnyOrder(s strip, x, rhs reg.Register, body func(own reg.Register))
	// eachNeighbour runs body on the edges of the current node.
	eachNeighbour(s strip, x, own reg.Register, body func(weight operand.Mem, other row))
	// prefetchEdges asks for the edges of a node ahead, which may be past the last. near is not.
	prefetchEdges(near, ahead reg.Register)
}

// nodes is the part of a walker that steps from node to node.
type nodes struct{ node, stride reg.Register }

func newNodes() nodes { return nodes{argument("First"), argument("Stride")} }

func (g nodes) registers() nodes { return g }

func (g nodes) ownOffset() reg.Register {
	own := asm.GP64()
	asm.MOVQ(g.node, own)
	asm.IMULQ(g.stride, own)
	return own
}

// eachNode takes the nodes from First on.
func (g nodes) eachNode(body func(own reg.Register)) {
	countRows(func() {
		body(g.ownOffset())
		asm.INCQ(g.node)
	})
}

// eachListed takes the nodes that Order lists at First, First+Step, and so on. The processor cannot foresee that
// order, so it asks for the edges, and the rows of x and rhs, that the next tile will be the first to need.
func eachListed(w walker, s strip, x, rhs reg.Register, body func(own reg.Register)) {
	position, g := argument("First"), w.registers()
	countRows(func() {
		asm.MOVL(element(argument("Order"), position), g.node.(reg.GPVirtual).As32())
		ahead := argument("Step")
		asm.SHLQ(operand.Imm(abi.TileBits), ahead)
		asm.ADDQ(position, ahead)
		w.prefetchEdges(position, ahead)
		asm.IMULQ(g.stride, ahead)
		s.prefetch(rhs, ahead)
		asm.ADDQ(field("Lead"), ahead)
		s.prefetch(x, ahead)
		body(g.ownOffset())
		asm.ADDQ(field("Step"), position)
	})
}
