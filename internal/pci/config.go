package pci

import (
	"encoding/binary"
	"os"
)

// A Config is the start of a device's configuration space.
type Config []byte

// The IDs of capabilities.
const (
	CapExpress = 0x10
	CapMSIX    = 0x11
)

// Config reads as much configuration space as the user may: only root gets more than 64 bytes.
func (d Device) Config() (Config, error) { return os.ReadFile(d.Path("config")) }

// Uint32 returns the word at an offset, or zero beyond the end.
func (c Config) Uint32(offset int) uint32 {
	if offset+4 > len(c) {
		return 0
	}
	return binary.LittleEndian.Uint32(c[offset:])
}

// Capability returns the offset of a capability in the first 256 bytes.
func (c Config) Capability(id uint8) (offset int, ok bool) {
	const (
		commandAndStatus = 0x04
		hasList          = 1 << 20
		listPointer      = 0x34
		headerBytes      = 0x40
	)
	if c.Uint32(commandAndStatus)&hasList == 0 {
		return 0, false
	}
	offset = int(c.Uint32(listPointer) & 0xfc)
	for left := (256 - headerBytes) / 4; left > 0 && offset >= headerBytes; left-- {
		head := c.Uint32(offset)
		if uint8(head) == id {
			return offset, true
		}
		offset = int(head >> 8 & 0xfc)
	}
	return 0, false
}
