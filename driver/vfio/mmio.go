//go:build amd64 || arm64

package vfio

const haveMMIO = true

// load32 is one 32-bit load, done before any later access to memory.
//
//go:noescape
func load32(register *uint32) uint32

// store32 is one 32-bit store, done after all earlier accesses to memory.
// Package atomic would not do: on amd64 its store also reads.
//
//go:noescape
func store32(register *uint32, value uint32)
