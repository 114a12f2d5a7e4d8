package link

import (
	"bytes"
	"encoding/binary"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gopacket/gopacket/layers"
)

// nearestBridge is the group address that no switch forwards.
var nearestBridge = [6]byte{0x01, 0x80, 0xc2, 0, 0, 0x0e}

const (
	maxText     = 255 // bytes in an ID, a name or a description
	stationOnly = 0x80
)

// A Neighbour is a port at the other end of the cable, as it describes itself over LLDP. None of this is authenticated.
// Its strings are safe to print: a backslash, and whatever is not a printable character, is escaped as in Go.
type Neighbour struct {
	MAC               [6]byte       // the source of its frames
	ChassisID, PortID string        // each a MAC address, an IP address or a name
	TTL               time.Duration // how long each of its frames holds

	SystemName, SystemDescription, PortDescription string

	Addresses []netip.Addr // for its management
	TLVs      []OrgTLV
}

// An OrgTLV is an LLDP TLV of type 127, whose meaning is up to an organisation.
type OrgTLV struct {
	OUI     [3]byte
	Subtype uint8
	Info    []byte
}

// An identity is the values of the chassis and port TLVs, subtypes included. It tells one agent from another.
type identity struct{ chassis, port string }

// lldpPayload returns the TLVs of a frame for the nearest bridge, or nil. LLDP belongs to no VLAN, whichever the card is in.
func lldpPayload(frame []byte) []byte {
	if len(frame) < 18 || [6]byte(frame) != nearestBridge || !isStation(frame[6:12]) {
		return nil
	}
	rest := frame[12:]
	if kindOf(rest) == layers.EthernetTypeDot1Q && binary.BigEndian.Uint16(rest[2:])&0xfff == 0 { // a priority alone
		rest = rest[4:]
	}
	if kindOf(rest) != layers.EthernetTypeLinkLayerDiscovery {
		return nil
	}
	return rest[2:]
}

func kindOf(b []byte) layers.EthernetType { return layers.EthernetType(binary.BigEndian.Uint16(b)) }

// readLLDP keeps no part of frame. A bad optional TLV costs only itself, unless it runs past the frame's end.
//
// The decoder of gopacket will not do: it takes the first three TLVs in any order and any number of times,
// insists on the End TLV, which is optional, and refuses a whole frame for one short optional TLV.
func readLLDP(frame []byte) (id identity, n Neighbour, ok bool) {
	rest, count := lldpPayload(frame), 0
	for ; len(rest) >= 2 && layers.LLDPTLVType(rest[0]>>1) != layers.LLDPTLVEnd; count++ {
		kind, length := layers.LLDPTLVType(rest[0]>>1), int(binary.BigEndian.Uint16(rest)&0x1ff)
		// Types 1, 2 and 3 come first, in that order, and never again.
		if length > len(rest)-2 || (count < 3 || kind <= layers.LLDPTLVTTL) && (int(kind) != count+1 || length < 2 || length > 1+maxText) {
			return identity{}, Neighbour{}, false
		}
		value := rest[2 : 2+length]
		rest = rest[2+length:]
		switch kind {
		case layers.LLDPTLVChassisID:
			id.chassis, n.ChassisID = string(value), showID(value, byte(layers.LLDPChassisIDSubTypeMACAddr), byte(layers.LLDPChassisIDSubTypeNetworkAddr))
		case layers.LLDPTLVPortID:
			id.port, n.PortID = string(value), showID(value, byte(layers.LLDPPortIDSubtypeMACAddr), byte(layers.LLDPPortIDSubtypeNetworkAddr))
		case layers.LLDPTLVTTL:
			n.MAC, n.TTL = [6]byte(frame[6:]), time.Duration(binary.BigEndian.Uint16(value))*time.Second
		default:
			n.note(kind, value)
		}
	}
	return id, n, count >= 3
}

func (n *Neighbour) note(kind layers.LLDPTLVType, value []byte) {
	switch {
	case kind == layers.LLDPTLVPortDescription:
		n.PortDescription = printable(value)
	case kind == layers.LLDPTLVSysName:
		n.SystemName = printable(value)
	case kind == layers.LLDPTLVSysDescription:
		n.SystemDescription = printable(value)
	case kind == layers.LLDPTLVMgmtAddress && len(value) > 0 && int(value[0]) < len(value):
		if ip := familyAddress(value[1 : 1+int(value[0])]); ip.IsValid() {
			n.Addresses = append(n.Addresses, ip)
		}
	case kind == layers.LLDPTLVOrgSpecific && len(value) >= 4:
		n.TLVs = append(n.TLVs, OrgTLV{OUI: [3]byte(value), Subtype: value[3], Info: slices.Clone(value[4:])})
	}
}

// showID is given the subtypes that mean addresses, which differ between chassis and port.
func showID(value []byte, mac, network byte) string {
	subtype, id := value[0], value[1:]
	if subtype == mac && len(id) == 6 {
		return net.HardwareAddr(id).String()
	}
	if ip := familyAddress(id); subtype == network && ip.IsValid() {
		return ip.String()
	}
	return printable(id)
}

// familyAddress reads an IP address that follows the number of its family.
func familyAddress(b []byte) netip.Addr {
	if len(b) == 0 || familyOf(addressOf(b[1:])) != b[0] {
		return netip.Addr{}
	}
	return addressOf(b[1:])
}

func familyOf(ip netip.Addr) byte {
	if ip.Is4() {
		return byte(layers.IANAAddressFamilyIPV4)
	}
	return byte(layers.IANAAddressFamilyIPV6)
}

// printable drops the NUL with which some agents end a string.
func printable(text []byte) string {
	quoted := strconv.Quote(string(bytes.TrimSuffix(text, []byte{0})))
	return strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
}

func appendTLV(frame []byte, kind layers.LLDPTLVType, value ...byte) []byte {
	return append(binary.BigEndian.AppendUint16(frame, uint16(kind)<<9|uint16(len(value))), value...)
}

// writeLLDP returns a frame in which mac names both chassis and port. The optional TLVs are already encoded.
func writeLLDP(mac [6]byte, ttl time.Duration, optional []byte) []byte {
	frame := binary.BigEndian.AppendUint16(slices.Concat(nearestBridge[:], mac[:]), uint16(layers.EthernetTypeLinkLayerDiscovery))
	frame = appendTLV(frame, layers.LLDPTLVChassisID, append([]byte{byte(layers.LLDPChassisIDSubTypeMACAddr)}, mac[:]...)...)
	frame = appendTLV(frame, layers.LLDPTLVPortID, append([]byte{byte(layers.LLDPPortIDSubtypeMACAddr)}, mac[:]...)...)
	frame = appendTLV(frame, layers.LLDPTLVTTL, binary.BigEndian.AppendUint16(nil, uint16(ttl/time.Second))...)
	return appendTLV(append(frame, optional...), layers.LLDPTLVEnd)
}

// describe returns the optional TLVs that say what the card is.
func describe(name string, ip netip.Addr) (tlvs []byte) {
	if name != "" {
		tlvs = appendTLV(tlvs, layers.LLDPTLVSysName, []byte(name)...)
	}
	tlvs = appendTLV(tlvs, layers.LLDPTLVSysDescription, []byte("uetnic Ultra Ethernet card")...)
	tlvs = appendTLV(tlvs, layers.LLDPTLVSysCapabilities, 0, stationOnly, 0, stationOnly) // has, and uses
	address := append([]byte{byte(1 + ip.BitLen()/8), familyOf(ip)}, ip.AsSlice()...)
	// The interface has no number, and there is no OID.
	return appendTLV(tlvs, layers.LLDPTLVMgmtAddress, append(address, byte(layers.LLDPInterfaceSubtypeUnknown), 0, 0, 0, 0, 0)...)
}
