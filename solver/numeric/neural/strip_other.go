//go:build !amd64 || purego

package neural

func vectorKernels() []kernel { return nil }
