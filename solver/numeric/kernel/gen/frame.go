package main

import (
	"fmt"
	"log"
	"slices"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"segmentd/solver/numeric/kernel/abi"
)

// field is where a field of the kernel's abi.Call lies.
func field(name string) operand.Mem {
	basic, err := asm.Param("c").Field(name).Resolve()
	if err != nil {
		log.Fatal(err)
	}
	return basic.Addr
}

func argument(name string) reg.Register {
	r := asm.GP64()
	asm.MOVQ(field(name), r)
	return r
}

// stripOf points at the strip in the first row of a block.
func stripOf(name string) reg.Register {
	r := argument(name)
	asm.ADDQ(field("Offset"), r)
	return r
}

// aheadOf points into a block a tile beyond the farthest row that node 0 would read.
func aheadOf(name string) reg.Register {
	r := stripOf(name)
	asm.ADDQ(field("Lead"), r)
	asm.ADDQ(operand.U32(nextTile), r)
	return r
}

// element addresses a four-byte entry of an array.
func element(array, index reg.Register) operand.Mem {
	return operand.Mem{Base: array, Index: index, Scale: 4}
}

// rowOffset turns the node number at m into the offset of its row.
func rowOffset(m operand.Mem, stride operand.Op) reg.Register {
	r := asm.GP64()
	asm.MOVL(m, r.As32())
	asm.IMULQ(stride, r)
	return r
}

// countRows repeats body Count times, which is at least once.
func countRows(body func()) {
	left := argument("Count")
	asm.Label("row")
	body()
	asm.DECQ(left)
	asm.JNZ(operand.LabelRef("row"))
}

// eachRow runs body on consecutive rows, with the row's number and its offset in bytes.
func eachRow(body func(i, offset reg.Register)) {
	i, offset, stride := asm.GP64(), asm.GP64(), argument("Stride")
	asm.XORQ(i, i)
	asm.XORQ(offset, offset)
	countRows(func() {
		body(i, offset)
		asm.INCQ(i)
		asm.ADDQ(stride, offset)
	})
}

// sparse walks the rows of a graph.
type sparse struct{ node, stride, start, adj, weight reg.Register }

func newSparse() sparse {
	return sparse{argument("First"), argument("Stride"), argument("Start"), argument("Adj"), argument("Weight")}
}

func (g sparse) ownOffset() reg.Register {
	own := asm.GP64()
	asm.MOVQ(g.node, own)
	asm.IMULQ(g.stride, own)
	return own
}

// eachNode runs body on the nodes from First on, with the offset of the node's row.
func (g sparse) eachNode(body func(own reg.Register)) {
	countRows(func() {
		body(g.ownOffset())
		asm.INCQ(g.node)
	})
}

// eachListed runs body on the nodes that Order lists at First, First+Step, and so on. The processor cannot
// foresee that order, so it asks for the rows of x and rhs that the next tile will be the first to need.
func (g sparse) eachListed(s strip, x, rhs reg.Register, body func(own reg.Register)) {
	position := argument("First")
	countRows(func() {
		asm.MOVL(element(argument("Order"), position), g.node.(reg.GPVirtual).As32())
		ahead := argument("Step")
		asm.SHLQ(operand.Imm(abi.TileBits), ahead)
		// The edges of the next tile are about four times as far off.
		edge := asm.GP64()
		asm.MOVL(element(g.start, position), edge.As32())
		asm.LEAQ(operand.Mem{Base: edge, Index: ahead, Scale: 4}, edge)
		asm.PREFETCHT1(element(g.adj, edge))
		asm.PREFETCHT1(element(g.weight, edge))
		asm.ADDQ(position, ahead)
		asm.IMULQ(g.stride, ahead)
		s.prefetch(rhs, ahead)
		asm.ADDQ(field("Lead"), ahead)
		s.prefetch(x, ahead)
		body(g.ownOffset())
		asm.ADDQ(field("Step"), position)
	})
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
