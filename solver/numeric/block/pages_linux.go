package block

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages spares a large block most of its page faults and address translations.
// It is only advice, so a refusal changes nothing.
func preferHugePages(memory []byte) {
	const hugePage = 2 << 20
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(memory))) % hugePage)
	if whole := (len(memory) - skip) / hugePage * hugePage; whole > 0 {
		_ = unix.Madvise(memory[skip:skip+whole], unix.MADV_HUGEPAGE)
	}
}
