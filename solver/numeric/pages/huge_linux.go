package pages

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHuge spares a long array most of its page faults and address translations.
// It is only advice, so a refusal changes nothing.
func preferHuge(memory []byte) {
	const hugePage = 2 << 20
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(memory))) % hugePage)
	if whole := (len(memory) - skip) / hugePage * hugePage; whole > 0 {
		_ = unix.Madvise(memory[skip:skip+whole], unix.MADV_HUGEPAGE)
	}
}
