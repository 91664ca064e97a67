package main

import (
	"fmt"
	"strings"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// raster writes the kernels of an abi.Raster, and returns the literal that lists them.
func (l *listing) raster(widest int) string {
	const columnGroup = 64 // bytes
	// AVX-512 has the registers for 8 rows of three groups, and AVX2 for 4 rows of one.
	rows, groups := widest/8, map[int]int{32: 1, 64: 3}[widest]
	var products []string
	for n := 1; n <= groups; n++ {
		s := strip{size: 4, vector: widest, count: n * columnGroup / widest}
		products = append(products, l.function(fmt.Sprintf("product%dx%d", rows, 16*n), "Cells", func() { product(s, rows) }))
	}
	group := strip{size: 4, vector: widest, count: columnGroup / widest}
	return fmt.Sprintf("abi.Raster{\nProducts: []func(abi.Cells){%s},\nAddScaled: %s,\nInverseDCT: %s,\nFromYCbCr: %s,\n}",
		strings.Join(products, ", "), l.function(fmt.Sprint("addScaledx", widest/4), "Cells", func() { addScaled(group) }),
		l.function("inverseDCT", "Call", inverseDCT), l.function("fromYCbCr", "Call", fromYCbCr))
}

// product holds a tile of sums in registers, so that each load serves several multiplications.
// General registers are short, so the pointers that move once a tile stay in the argument.
func product(s strip, rows int) {
	aRow, aStep, dstRow, threeRows := argument("ARow"), argument("AStep"), argument("DstRow"), asm.GP64()
	asm.LEAQ(operand.Mem{Base: aRow, Index: aRow, Scale: 2}, threeRows)
	floor, sums := s.broadcast(field("Floor")), make([]row, rows)
	eachSum := func(pointer string, stride operand.Op, visit func(i int, memory row)) {
		at := argument(pointer)
		for i := range sums {
			visit(i, s.at(at, nil))
			asm.ADDQ(stride, at)
		}
		asm.MOVQ(at, field(pointer))
	}

	asm.Label("tile")
	eachSum("Start", field("StartRow"), func(i int, memory row) { sums[i] = s.load(memory) })
	b, run := argument("B"), argument("A")
	repeat("Runs", func() {
		quads := []reg.Register{asm.GP64(), asm.GP64()}[:rows/4]
		asm.MOVQ(run, quads[0])
		if rows == 8 {
			asm.LEAQ(operand.Mem{Base: run, Index: aRow, Scale: 4}, quads[1])
		}
		repeat("Steps", func() {
			weights := s.load(s.at(b, nil))
			for q, quad := range quads {
				for r, term := range []operand.Mem{
					{Base: quad}, {Base: quad, Index: aRow, Scale: 1},
					{Base: quad, Index: aRow, Scale: 2}, {Base: quad, Index: threeRows, Scale: 1},
				} {
					s.addProduct(sums[4*q+r], s.broadcast(term), weights)
				}
				asm.ADDQ(aStep, quad)
			}
			asm.ADDQ(dstRow, b)
		})
		asm.ADDQ(field("ARun"), run)
	})
	eachSum("Dst", dstRow, func(i int, memory row) { s.move(s.each(asm.VMAXPS, asm.VMAXPD, floor, sums[i], sums[i]), memory) })
	advance := asm.GP64()
	asm.IMUL3Q(operand.U32(rows), aRow, advance)
	asm.ADDQ(advance, field("A"))
	asm.SUBQ(operand.U8(rows), field("Count"))
	asm.JG(operand.LabelRef("tile"))
}

func addScaled(s strip) {
	dst, start, a, scale := argument("Dst"), argument("Start"), argument("A"), s.broadcast(field("Scale"))
	repeat("Count", func() {
		offset := asm.GP64()
		asm.XORQ(offset, offset)
		repeat("Steps", func() {
			sum := s.load(s.at(start, offset))
			s.addProduct(sum, scale, s.at(a, offset))
			s.move(sum, s.at(dst, offset))
			asm.ADDQ(operand.U8(s.vector*s.count), offset)
		})
		asm.ADDQ(field("DstRow"), dst)
		asm.ADDQ(field("StartRow"), start)
		asm.ADDQ(field("ARow"), a)
	})
}

// repeat runs body as often as a field of the argument says, which is at least once.
func repeat(times string, body func()) {
	left, label := argument(times), "each"+times
	asm.Label(label)
	body()
	asm.DECQ(left)
	asm.JNZ(operand.LabelRef(label))
}
