package main

import (
	"log"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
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

// eachNode runs body on nodes First, First+Step, and so on, with the offset of the node's row.
func (g sparse) eachNode(body func(own reg.Register)) {
	countRows(func() {
		own := asm.GP64()
		asm.MOVQ(g.node, own)
		asm.IMULQ(g.stride, own)
		body(own)
		asm.ADDQ(field("Step"), g.node)
	})
}

// eachEdge runs body on the node's edges, with the edge's number and the offset of the neighbour's row.
func (g sparse) eachEdge(body func(edge, other reg.Register)) {
	edge, end := asm.GP64(), asm.GP64()
	asm.MOVL(element(g.start, g.node), edge.As32())
	asm.MOVL(element(g.start, g.node).Offset(4), end.As32())
	asm.CMPQ(edge, end)
	asm.JGE(operand.LabelRef("edgesDone"))
	asm.Label("edge")
	body(edge, rowOffset(element(g.adj, edge), g.stride))
	asm.INCQ(edge)
	asm.CMPQ(edge, end)
	asm.JLT(operand.LabelRef("edge"))
	asm.Label("edgesDone")
}
