package abi

import "unsafe"

// Cells holds the arguments of the networks' kernels, which work on Count rows. Distances are in bytes.
type Cells struct {
	Dst, Start, A, B unsafe.Pointer
	Count            int
	// DstRow, StartRow and ARow lead from one row to the next.
	DstRow, StartRow, ARow int
	// A product sums Runs×Steps terms, which lie ARun and AStep apart. The rows of B are DstRow apart.
	Runs, Steps, ARun, AStep int
	Floor, Scale             float32
}

// Raster is the operations on grids of cells and of pixels, for one instruction set.
type Raster struct {
	// Products covers 16 columns, then 32, and so on, as far as the registers reach.
	Products []func(Cells)
	// AddScaled covers Steps times 16 columns.
	AddScaled func(Cells)
	// InverseDCT and FromYCbCr are bound by loads and shuffles, so both sets use AVX2.
	InverseDCT, FromYCbCr Kernel
}
