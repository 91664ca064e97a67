package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// grid walks a run of nodes inside a grid. Their four neighbours are at fixed distances, so it reads no indices.
type grid struct {
	nodes
	// weight is where the weights of node 0 would be, if the run began there.
	weight reg.Register
	// neighbours point into x, at the rows above, left of, right of and below node 0.
	neighbours [4]reg.Register
}

func newGrid() walker {
	weight, before := asm.GP64(), argument("First")
	g := grid{nodes: newNodes(), weight: weight}
	asm.MOVL(element(argument("Start"), g.node), weight.As32())
	asm.SHLQ(operand.Imm(2), before)
	asm.SUBQ(before, weight)
	asm.LEAQ(element(argument("Weight"), weight), weight)
	for n, distance := range []string{"Below", "Stride", "Stride", "Below"} {
		g.neighbours[n] = stripOf("X")
		if n < 2 {
			asm.SUBQ(field(distance), g.neighbours[n])
		} else {
			asm.ADDQ(field(distance), g.neighbours[n])
		}
	}
	return g
}

func (g grid) weights(node reg.Register) operand.Mem {
	twice := asm.GP64()
	asm.LEAQ(operand.Mem{Base: node, Index: node, Scale: 1}, twice)
	return operand.Mem{Base: g.weight, Index: twice, Scale: 8}
}

func (g grid) eachNeighbour(s strip, _, own reg.Register, body func(weight operand.Mem, other row)) {
	weights := g.weights(g.node)
	for n, base := range g.neighbours {
		body(weights.Offset(4*n), s.at(base, own))
	}
}

func (g grid) prefetchEdges(_, ahead reg.Register) { asm.PREFETCHT1(g.weights(ahead)) }

// eachInAnyOrder takes the nodes as they lie, since a grid has no branches that a tour could make foreseeable.
func (g grid) eachInAnyOrder(s strip, _, rhs reg.Register, body func(own reg.Register)) {
	g.eachNode(func(own reg.Register) {
		ahead := asm.GP64()
		asm.LEAQ(operand.Mem{Base: own, Disp: nextTile / 4}, ahead)
		s.prefetch(g.neighbours[3], ahead)
		s.prefetch(rhs, ahead)
		body(own)
	})
}
