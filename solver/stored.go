package solver

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"
)

// storedTree is what MarshalBinary writes. Stored results must stay readable: never rename or retype a field.
type storedTree struct {
	Width, Height int
	// Lengths and Leaves are the finest level in reading order, as runs. Leaves count from 1; 0 is transparent.
	Lengths []int32
	Leaves  []uint16
	// Finest is the number of leaves. Each of Joins makes the next coarser level from the segments of two leaves.
	Finest int
	Joins  [][2]uint16
	// Pinned holds each group's label after one of its leaves.
	Pinned [][2]uint16
}

const hierarchyVersion = 1

// MarshalBinary writes a version byte, then the levels.
func (h *Hierarchy) MarshalBinary() ([]byte, error) {
	buffer := bytes.NewBuffer([]byte{hierarchyVersion})
	err := gob.NewEncoder(buffer).Encode(h.tree)
	return buffer.Bytes(), err
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (h *Hierarchy) UnmarshalBinary(data []byte) error {
	if len(data) == 0 || data[0] != hierarchyVersion {
		return errors.New("the hierarchy is damaged, or from a later version")
	}
	var tree storedTree
	if err := gob.NewDecoder(bytes.NewReader(data[1:])).Decode(&tree); err != nil {
		return fmt.Errorf("the hierarchy is damaged: %w", err)
	}
	if !tree.consistent() {
		return errors.New("the hierarchy is damaged: its parts do not fit together")
	}
	h.tree = tree
	return nil
}

func (t *storedTree) consistent() bool {
	pixels := 0
	for _, length := range t.Lengths {
		pixels += int(length)
	}
	beyond := func(leaf uint16) bool { return int(leaf) > t.Finest }
	return pixels > 0 && pixels == t.Width*t.Height && slices.Min(t.Lengths) > 0 && len(t.Leaves) == len(t.Lengths) &&
		len(t.Joins) < t.Finest && t.Finest <= MaxK && !slices.ContainsFunc(t.Leaves, beyond) &&
		!slices.ContainsFunc(t.Joins, func(join [2]uint16) bool { return beyond(join[0]) || beyond(join[1]) }) &&
		!slices.ContainsFunc(t.Pinned, func(pin [2]uint16) bool { return beyond(pin[0]) })
}
