//go:build !amd64 && !arm64

package vfio

// Open refuses to run here, so no register is ever reached.
const haveMMIO = false

func load32(*uint32) uint32   { return allOnes }
func store32(*uint32, uint32) {}
