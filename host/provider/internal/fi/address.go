package fi

import (
	"encoding/binary"
	"fmt"
	"net/netip"
)

// Sizes in bytes. docs/conformance.md gives the layouts.
const (
	AddressSize = 32
	AuthKeySize = 4
)

const (
	addressMark    = "UE"
	addressVersion = 1
	maxPID         = 1<<12 - 1
	maxJobID       = 1<<24 - 1

	// NoMemory is the MemoryPID of an endpoint that serves no RMA or atomics.
	NoMemory = 0xffff
)

// An Address names an endpoint. It holds no secret, and nothing that a restart changes.
type Address struct {
	IP        netip.Addr // of its card
	PID       uint16     // takes its messages
	MemoryPID uint16     // has its domain's regions
	Rank      uint32     // in all that it sends; no other endpoint on its card has the same
	Plane     uint32
}

// Bytes returns the form that fi_getname gives.
func (a Address) Bytes() []byte {
	ip := a.IP.As16()
	b := append(append([]byte(addressMark), addressVersion, 0), ip[:]...)
	b = binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16(b, a.PID), a.MemoryPID)
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(b, a.Rank), a.Plane)
}

// ParseAddress undoes Bytes.
func ParseAddress(b []byte) (Address, error) {
	switch {
	case len(b) != AddressSize || string(b[:2]) != addressMark:
		return Address{}, EINVAL.Errorf("the address is not one that fi_getname gave under this provider")
	case b[2] != addressVersion || b[3] != 0:
		return Address{}, EINVAL.Errorf("the address has version %d, and this provider knows %d: use one release on all hosts", b[2], addressVersion)
	}
	be := binary.BigEndian
	a := Address{netip.AddrFrom16([16]byte(b[4:])).Unmap(), be.Uint16(b[20:]), be.Uint16(b[22:]), be.Uint32(b[24:]), be.Uint32(b[28:])}
	if a.IP.IsUnspecified() || a.IP.IsMulticast() || a.PID > maxPID || a.MemoryPID > maxPID && a.MemoryPID != NoMemory {
		return Address{}, EINVAL.Errorf("the address %v is damaged", a)
	}
	return a, nil
}

func (a Address) String() string {
	s := fmt.Sprintf("uetnic://%v?plane=%d&rank=%d", netip.AddrPortFrom(a.IP, a.PID), a.Plane, a.Rank)
	if a.MemoryPID != NoMemory {
		s += fmt.Sprint("&memory=", a.MemoryPID)
	}
	return s
}

// JobID returns the job ID in an auth_key, or without one, fallback.
func JobID(authKey []byte, fallback uint32) (uint32, error) {
	if len(authKey) == 0 {
		return fallback, nil
	}
	if len(authKey) != AuthKeySize || binary.NativeEndian.Uint32(authKey) > maxJobID {
		return 0, EINVAL.Errorf("an auth_key must be a uint32_t that holds a job ID from 0 to %d", maxJobID)
	}
	return binary.NativeEndian.Uint32(authKey), nil
}
