package engine

import "golang.org/x/sys/unix"

// preferHugePages is only advice. Without it a run is slower, and no different.
func preferHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
