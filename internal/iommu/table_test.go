package iommu

import (
	"errors"
	"syscall"
	"testing"
)

// Package bustest has the other refusals.
func TestTableHasTheKernelsLimits(t *testing.T) {
	var table Table
	if err := table.Add(1<<64-PageSize, 2*PageSize, Read); !errors.Is(err, syscall.EINVAL) {
		t.Errorf("a range that wraps gave %v", err)
	}
	var err error
	for page := uint64(0); err == nil && page < 1<<17; page++ {
		err = table.Add(page*PageSize, PageSize, Write)
	}
	if !errors.Is(err, syscall.ENOSPC) || table.Len() != 65535 {
		t.Errorf("after %d mappings came %v", table.Len(), err)
	}
	const end = 65535 * PageSize
	if !table.Allows(end-1, Write) || table.Allows(end-1, Read) || table.Allows(end, Write) {
		t.Error("the card may not write the last byte, or may read it, or may write the next")
	}
}
