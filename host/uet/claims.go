package uet

import (
	"errors"
	"fmt"
	"net/netip"

	"github.com/uetnic/uetnic/driver"
)

const (
	maxMembers = 1 << 16 // addresses under one domain key
	allEpochs  = 1 << 16
)

// claims records, by source ID, the epochs that a domain key has given out.
type claims map[[4]byte]claimed

type claimed struct {
	holder netip.Addr
	count  uint32 // epochs 0 to count - 1 are taken
}

// take gives ip its next epoch.
func (c claims) take(ip netip.Addr) (uint16, error) {
	id := driver.SourceID(ip)
	switch last, known := c[id]; {
	case known && last.holder != ip:
		return 0, sameSource(ip, last.holder)
	case !known && len(c) >= maxMembers:
		return 0, fmt.Errorf("the key has opened %d addresses, which is the limit: give the domain a new key", maxMembers)
	case last.count >= allEpochs:
		return 0, fmt.Errorf("%v has used all %d epochs of its key: give the domain a new key", ip, allEpochs)
	default:
		c[id] = claimed{ip, last.count + 1}
		return uint16(last.count), nil
	}
}

// sameSource is the error for two addresses that have one source ID.
func sameSource(a, b netip.Addr) error {
	return fmt.Errorf("%v would have the same SSI, and so the same key, as %v: give one of them another address", a, b)
}

// checkSource refuses what is no address, and second spellings of one.
func checkSource(ip netip.Addr) error {
	switch {
	case !ip.IsValid():
		return errors.New("a member of a secure domain needs an IP address")
	case ip.Zone() != "":
		return fmt.Errorf("%q has a zone: write it as %v", ip, ip.WithZone(""))
	case ip.Is4In6():
		return fmt.Errorf("%v is an IPv4-mapped address: write it as %v", ip, ip.Unmap())
	}
	return nil
}
