//go:build !amd64

package kernel

import "segmentd/solver/numeric/kernel/abi"

func supported() []*abi.Set { return nil }
