//go:build !purego

package neural

import "golang.org/x/sys/cpu"

//go:generate go run ./gen -out product_amd64.s -stubs product_amd64.go -pkg neural

// vectorKernels lists those that the processor can run, widest first. They agree to the bit.
func vectorKernels() []kernel {
	var kernels []kernel
	if cpu.X86.HasAVX512F {
		kernels = append(kernels, func(dst, start, a, b []float32, l layout) {
			stripAVX512(&dst[0], &start[0], &a[0], &b[0], l.rows, l.runs, l.steps, l.aRow, l.aRun, l.aStep, l.columns, l.startRow, l.floor)
		})
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		kernels = append(kernels, func(dst, start, a, b []float32, l layout) {
			stripAVX2(&dst[0], &start[0], &a[0], &b[0], l.rows, l.runs, l.steps, l.aRow, l.aRun, l.aStep, l.columns, l.startRow, l.floor)
		})
	}
	return kernels
}
