package main

import (
	"fmt"
	"slices"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sparse walks the rows of any graph.
type sparse struct {
	nodes
	start, adj, weight reg.Register
}

func newSparse() sparse {
	return sparse{newNodes(), argument("Start"), argument("Adj"), argument("Weight")}
}

func (g sparse) eachInAnyOrder(s strip, x, rhs reg.Register, body func(own reg.Register)) {
	eachListed(g, s, x, rhs, body)
}

func (g sparse) eachNeighbour(s strip, x, _ reg.Register, body func(weight operand.Mem, other row)) {
	g.eachEdge(4, func(entry byEdge, other reg.Register) { body(entry(g.weight), s.at(x, other)) })
}

// prefetchEdges supposes four edges for each node between the two.
func (g sparse) prefetchEdges(near, ahead reg.Register) {
	edge, gap := asm.GP64(), asm.GP64()
	asm.MOVL(element(g.start, near), edge.As32())
	asm.MOVQ(ahead, gap)
	asm.SUBQ(near, gap)
	asm.LEAQ(operand.Mem{Base: edge, Index: gap, Scale: 4}, edge)
	asm.PREFETCHT1(element(g.adj, edge))
	asm.PREFETCHT1(element(g.weight, edge))
}

// byEdge addresses the current edge's entry in an array of four-byte entries.
type byEdge func(array reg.Register) operand.Mem

// eachEdge runs body on the node's edges, with the offset of the neighbour's row.
// It takes them in runs of unroll while it can, since short loops are bound by their branches.
func (g sparse) eachEdge(unroll int, body func(entry byEdge, other reg.Register)) {
	edge, left := asm.GP64(), asm.GP64()
	asm.MOVL(element(g.start, g.node), edge.As32())
	asm.MOVL(element(g.start, g.node).Offset(4), left.As32())
	asm.SUBQ(edge, left)
	for _, run := range slices.Compact([]int{unroll, 1}) {
		again, done := fmt.Sprint("edges", run), fmt.Sprint("edgesDone", run)
		asm.CMPQ(left, operand.Imm(uint64(run)))
		asm.JLT(operand.LabelRef(done))
		asm.Label(again)
		for n := range run {
			entry := func(array reg.Register) operand.Mem { return element(array, edge).Offset(4 * n) }
			body(entry, rowOffset(entry(g.adj), g.stride))
		}
		asm.ADDQ(operand.Imm(uint64(run)), edge)
		asm.SUBQ(operand.Imm(uint64(run)), left)
		asm.CMPQ(left, operand.Imm(uint64(run)))
		asm.JGE(operand.LabelRef(again))
		asm.Label(done)
	}
}
