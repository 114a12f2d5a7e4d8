package driver

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"net/netip"
)

// CheckAddress refuses what cannot be the address of one card.
func CheckAddress(ip netip.Addr, mac [6]byte) error {
	if !ip.IsValid() || ip.IsUnspecified() || ip.IsMulticast() || ip.Is4In6() || ip.Zone() != "" ||
		ip == netip.AddrFrom4([4]byte{255, 255, 255, 255}) {
		return fmt.Errorf("IP is %v; it must be a unicast IPv4 address, or an IPv6 one that has no zone and is not IPv4-mapped", ip)
	}
	if mac == [6]byte{} || mac[0]&1 != 0 {
		return fmt.Errorf("MAC is %x; it must be a unicast Ethernet address", mac)
	}
	return nil
}

// SourceID is what names the card at ip in a secure domain: its IPv4 address, or over IPv6 its SSI.
// That is the CRC-32 of the address, so two that differ only within four adjacent bytes never share one.
func SourceID(ip netip.Addr) (id [4]byte) {
	if ip.Is4() {
		return ip.As4()
	}
	binary.BigEndian.PutUint32(id[:], crc32.ChecksumIEEE(ip.AsSlice()))
	return id
}

// ipField is an address as the card holds it.
func ipField(ip netip.Addr) (field [16]byte) {
	copy(field[:], ip.AsSlice())
	return field
}

// checkVersion refuses an address that the card cannot reach.
func (c *Card) checkVersion(ip netip.Addr) error {
	if ip.BitLen() != c.ip.BitLen() {
		return fmt.Errorf("%v and this card's %v are not both IPv4 or both IPv6", ip, c.ip)
	}
	return nil
}
