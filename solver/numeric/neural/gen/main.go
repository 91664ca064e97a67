// Command gen writes the vector twins of neural's stripPortable.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	build.ConstraintExpr("!purego")
	// Eight sums in flight keep two multiply-add units with a latency of four busy.
	strip("stripAVX512", 8, 1, build.ZMM)
	strip("stripAVX2", 4, 2, build.YMM)
	build.Generate()
}

// strip emits a kernel whose tile is rows high and vectors registers wide.
func strip(name string, rows, vectors int, vector func() reg.VecVirtual) {
	build.TEXT(name, build.NOSPLIT,
		"func(dst, start, a, b *float32, rows, runs, steps, aRow, aRun, aStep, columns, startRow int, floor float32)")
	build.Pragma("noescape")
	aRow, aStep, columns := stride("aRow"), stride("aStep"), stride("columns")
	threeRows := build.GP64()
	build.LEAQ(operand.Mem{Base: aRow, Index: aRow, Scale: 2}, threeRows)
	dst, start, a, rowsLeft := spill(load("dst")), spill(load("start")), spill(load("a")), spill(load("rows"))
	floor := vector()
	build.VBROADCASTSS(build.Load(build.Param("floor"), build.XMM()), floor)
	sums := make([]reg.VecVirtual, rows*vectors)
	for i := range sums {
		sums[i] = vector()
	}
	eachSum := func(pointer operand.Mem, stride reg.Register, emit func(sum reg.VecVirtual, at operand.Mem)) {
		row := build.GP64()
		build.MOVQ(pointer, row)
		for i, sum := range sums {
			emit(sum, operand.Mem{Base: row, Disp: 32 * (i % vectors)})
			if i%vectors == vectors-1 {
				build.ADDQ(stride, row)
			}
		}
		build.MOVQ(row, pointer)
	}

	build.Label("tile")
	eachSum(start, stride("startRow"), func(sum reg.VecVirtual, at operand.Mem) { build.VMOVUPS(at, sum) })
	b, runsLeft, run := load("b"), load("runs"), build.GP64()
	build.MOVQ(a, run)

	build.Label("run")
	stepsLeft := load("steps")
	quads := []reg.Register{build.GP64(), build.GP64()}[:rows/4]
	build.MOVQ(run, quads[0])
	if rows == 8 {
		build.LEAQ(operand.Mem{Base: run, Index: aRow, Scale: 4}, quads[1])
	}

	build.Label("step")
	weights := make([]reg.VecVirtual, vectors)
	for v := range weights {
		weights[v] = vector()
		build.VMOVUPS(operand.Mem{Base: b, Disp: 32 * v}, weights[v])
	}
	for q, quad := range quads {
		for r, at := range []operand.Mem{
			{Base: quad}, {Base: quad, Index: aRow, Scale: 1},
			{Base: quad, Index: aRow, Scale: 2}, {Base: quad, Index: threeRows, Scale: 1},
		} {
			value := vector()
			build.VBROADCASTSS(at, value)
			for v, w := range weights {
				build.VFMADD231PS(value, w, sums[(4*q+r)*vectors+v])
			}
		}
		build.ADDQ(aStep, quad)
	}
	build.ADDQ(columns, b)
	build.DECQ(stepsLeft)
	build.JNZ(operand.LabelRef("step"))

	build.ADDQ(stride("aRun"), run)
	build.DECQ(runsLeft)
	build.JNZ(operand.LabelRef("run"))

	eachSum(dst, columns, func(sum reg.VecVirtual, at operand.Mem) {
		build.VMAXPS(floor, sum, sum)
		build.VMOVUPS(sum, at)
	})
	advance := build.GP64()
	build.IMUL3Q(operand.U32(rows), aRow, advance)
	build.ADDQ(advance, a)
	build.SUBQ(operand.U8(rows), rowsLeft)
	build.JG(operand.LabelRef("tile"))
	build.VZEROUPPER()
	build.RET()
}

func load(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// stride loads a distance between numbers as one between bytes.
func stride(name string) reg.Register {
	r := load(name)
	build.SHLQ(operand.U8(2), r)
	return r
}

// spill moves a value that changes once a tile to the stack, since registers are short.
func spill(r reg.Register) operand.Mem {
	slot := build.AllocLocal(8)
	build.MOVQ(r, slot)
	return slot
}
