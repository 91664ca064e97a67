package kernel

import (
	"golang.org/x/sys/cpu"

	"segmentd/solver/numeric/kernel/abi"
)

// supported lists the instruction sets that this processor runs, the best last.
func supported() []*abi.Set {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return nil
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL:
		return []*abi.Set{&avx2, &avx512}
	}
	return []*abi.Set{&avx2}
}
