package solver

import (
	"context"
	"slices"
)

func (j *job) applyAppearance(context.Context) error {
	for g := range j.links.Groups {
		for node := int32(0); len(j.links.Groups[g]) == 0; node++ {
			if !slices.Contains(slices.Concat(j.links.Groups...), node) {
				j.links.Groups[g] = []int32{node}
			}
		}
	}
	return nil
}
