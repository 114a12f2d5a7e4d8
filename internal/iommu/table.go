// Package iommu is the IOMMU of the simulated Buses. Its errors are the kernel's.
package iommu

import (
	"cmp"
	"fmt"
	"slices"
	"syscall"
)

const (
	// PageSize is the unit of mappings.
	PageSize = 4096
	// MaxMappings is how many mappings VFIO allows by default.
	MaxMappings = 65535
)

// Rights have the values of driver.Rights.
type Rights uint8

const (
	Read Rights = 1 << iota
	Write
)

// A Table is one card's mappings. Its zero value has none. It is not safe for concurrent use.
type Table struct {
	mappings []mapping // by address, none overlapping
}

type mapping struct {
	start  uint64
	length int
	rights Rights
}

func (m mapping) end() uint64 { return m.start + uint64(m.length) }

// search returns the index of the first mapping that ends after addr, and
// whether that begins before addr+n.
func (t *Table) search(addr uint64, n int) (i int, overlaps bool) {
	i, _ = slices.BinarySearchFunc(t.mappings, addr, func(m mapping, addr uint64) int { return cmp.Compare(m.end()-1, addr) })
	return i, i < len(t.mappings) && t.mappings[i].start < addr+uint64(n)
}

// Len counts the mappings.
func (t *Table) Len() int { return len(t.mappings) }

// Add maps memory of another process, which has checked it with [Table.AddOwn].
func (t *Table) Add(start uint64, length int, rights Rights) error {
	return t.add(mapping{start, length, rights}, false)
}

// AddOwn maps memory of this process, which must itself have the rights that it gives.
func (t *Table) AddOwn(start uint64, length int, rights Rights) error {
	return t.add(mapping{start, length, rights}, true)
}

func (t *Table) add(m mapping, own bool) error {
	refuse := func(why string, errno syscall.Errno) error {
		return fmt.Errorf("map %d bytes at %#x: %s: %w", m.length, m.start, why, errno)
	}
	i, overlaps := t.search(m.start, m.length)
	switch {
	case m.length <= 0 || m.length%PageSize != 0 || m.start%PageSize != 0 || m.end() < m.start:
		return refuse("not whole pages", syscall.EINVAL)
	case m.rights == 0 || m.rights&^(Read|Write) != 0:
		return refuse("rights must be read, write or both", syscall.EINVAL)
	case overlaps:
		return refuse("overlaps a mapping", syscall.EEXIST)
	case len(t.mappings) >= MaxMappings:
		return refuse(fmt.Sprintf("the card has %d mappings, which is the most", MaxMappings), syscall.ENOSPC)
	case own && !Survives(func() { touch(m.start, m.length) }):
		return refuse("the process cannot read this memory", syscall.EFAULT)
	case own && m.rights&Write != 0 && !writable(m.start, m.length):
		return refuse("the memory is read-only", syscall.EFAULT)
	}
	t.mappings = slices.Insert(t.mappings, i, m)
	return nil
}

// Remove ends one whole mapping.
func (t *Table) Remove(start uint64, length int) error {
	i, overlaps := t.search(start, length)
	if !overlaps {
		return fmt.Errorf("unmap %d bytes at %#x: not mapped: %w", length, start, syscall.ENOENT)
	}
	if m := t.mappings[i]; m.start != start || m.length != length {
		return fmt.Errorf("unmap %d bytes at %#x: the mapping is %d bytes at %#x: %w", length, start, m.length, m.start, syscall.EINVAL)
	}
	t.mappings = slices.Delete(t.mappings, i, i+1)
	return nil
}

// Allows reports whether the card has that right to the page of addr.
func (t *Table) Allows(addr uint64, right Rights) bool {
	i, mapped := t.search(addr, 1)
	return mapped && t.mappings[i].rights&right != 0
}
