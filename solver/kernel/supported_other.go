//go:build !amd64

package kernel

import "segmentd/solver/kernel/abi"

func supported() []*abi.Set { return nil }
