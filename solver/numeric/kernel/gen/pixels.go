package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These kernels work on eight 32-bit integers at a time.

// integers applies an instruction into a new register. Operands are in Go's order: the result is b ∘ a.
func integers(op instruction, a, b operand.Op) reg.VecVirtual {
	dst := asm.YMM()
	op(a, b, dst)
	return dst
}

func constant(value int32) reg.VecVirtual {
	word, v := asm.GP32(), asm.YMM()
	asm.MOVL(operand.I32(value), word)
	asm.VMOVD(word, v.AsX())
	asm.VPBROADCASTD(v.AsX(), v)
	return v
}

// inverseDCT multiplies each block by the basis from both sides, two 16-bit terms to an instruction.
// A holds the basis in pairs: entry (u, x) is beside (u+1, x), for even u.
func inverseDCT() {
	dst, block, basis, stride := argument("Dst"), argument("X"), argument("A"), argument("Stride")
	acrossBias, downBias := constant(1<<10), constant(1<<18+128<<19)
	// dot sums the products of four pairs, of which those at scalars are the same in all lanes.
	dot := func(bias reg.VecVirtual, scalars operand.Mem, step int, vectors func(pair int) operand.Op, shift uint64) reg.VecVirtual {
		sum := bias
		for pair := range 4 {
			term := asm.YMM()
			asm.VPBROADCASTD(scalars.Offset(pair*step), term)
			sum = integers(asm.VPADDD, sum, integers(asm.VPMADDWD, vectors(pair), term))
		}
		return integers(asm.VPSRAD, operand.Imm(shift), sum)
	}
	across := func(v int) reg.VecVirtual {
		return dot(acrossBias, operand.Mem{Base: block, Disp: 16 * v}, 4,
			func(pair int) operand.Op { return operand.Mem{Base: basis, Disp: 32 * pair} }, 11)
	}
	repeat("Count", func() {
		var rows [4]reg.VecVirtual
		for pair := range rows {
			rows[pair] = asm.YMM()
			asm.VPBLENDW(operand.U8(0xaa), integers(asm.VPSLLD, operand.Imm(16), across(2*pair+1)), across(2*pair), rows[pair])
		}
		out := asm.GP64()
		asm.MOVQ(dst, out)
		for y := range 8 {
			samples := dot(downBias, operand.Mem{Base: basis, Disp: 4 * y}, 32, func(pair int) operand.Op { return rows[pair] }, 19)
			packed := asm.XMM()
			asm.VEXTRACTI128(operand.U8(1), samples, packed)
			asm.VPACKSSDW(packed, samples.AsX(), packed)
			asm.VPACKUSWB(packed, packed, packed)
			asm.VMOVQ(packed, operand.Mem{Base: out})
			asm.ADDQ(stride, out)
		}
		asm.ADDQ(operand.U8(8), dst)
		asm.ADDQ(operand.U32(128), block)
	})
}

// fromYCbCr has the arithmetic of image/color.YCbCrToRGB. The planes are at X, A and B.
func fromYCbCr() {
	dst, planes := argument("Dst"), []reg.Register{argument("X"), argument("A"), argument("B")}
	zero, full, middle, opaque := constant(0), constant(255), constant(128), constant(-1<<24)
	luma, redOfCr, greenOfCb, greenOfCr, blueOfCb := constant(0x10101), constant(91881), constant(-22554), constant(-46802), constant(116130)
	repeat("Count", func() {
		var samples [3]reg.VecVirtual
		for i, plane := range planes {
			samples[i] = asm.YMM()
			asm.VPMOVZXBD(operand.Mem{Base: plane}, samples[i])
			asm.ADDQ(operand.U8(8), plane)
		}
		y, cb, cr := integers(asm.VPMULLD, luma, samples[0]), integers(asm.VPSUBD, middle, samples[1]), integers(asm.VPSUBD, middle, samples[2])
		pixels := opaque
		for channel, terms := range [][][2]reg.VecVirtual{{{redOfCr, cr}}, {{greenOfCb, cb}, {greenOfCr, cr}}, {{blueOfCb, cb}}} {
			sum := y
			for _, term := range terms {
				sum = integers(asm.VPADDD, sum, integers(asm.VPMULLD, term[0], term[1]))
			}
			clamped := integers(asm.VPMINSD, full, integers(asm.VPMAXSD, zero, integers(asm.VPSRAD, operand.Imm(16), sum)))
			pixels = integers(asm.VPADDD, pixels, integers(asm.VPSLLD, operand.Imm(uint64(8*channel)), clamped))
		}
		asm.VMOVDQU(pixels, operand.Mem{Base: dst})
		asm.ADDQ(operand.U8(32), dst)
	})
}
