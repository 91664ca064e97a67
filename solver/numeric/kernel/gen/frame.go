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
