package link

import (
	"net"
	"net/netip"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/internal/datagram"
	"github.com/uetnic/uetnic/host/uet"
)

const hopLimit = 64

var broadcast = [6]byte{0xff, 0xff, 0xff, 0xff, 0xff, 0xff}

// A station reads and writes the card's frames. It keeps no state from one to the next.
type station struct {
	ip  netip.Addr
	mac [6]byte
	tag layers.Dot1Q
	out gopacket.SerializeBuffer
	udp *udpPort // nil if none is open
}

func newStation(ip netip.Addr, mac [6]byte, network uet.Network) station {
	tag := layers.Dot1Q{VLANIdentifier: uint16(network.VLAN), Priority: uint8(network.Priority)}
	return station{ip: ip, mac: mac, tag: tag, out: gopacket.NewSerializeBuffer()}
}

// A hearing is what a frame means to the card.
type hearing struct {
	ip     netip.Addr // unless zero, it is said to be at mac
	mac    [6]byte
	modest bool // that shall not replace what is known

	reply []byte // good until the station's next call
	ping  bool

	datagram datagram.Datagram // for the UDP port, unless its address is zero
}

func isUnicast(ip netip.Addr) bool { return driver.CheckAddress(ip, [6]byte{2}) == nil }

func isStation(mac []byte) bool { return len(mac) == 6 && mac[0]&1 == 0 && [6]byte(mac) != [6]byte{} }

func addressOf(b []byte) netip.Addr {
	ip, _ := netip.AddrFromSlice(b)
	return ip
}

func decodes(layer interface {
	DecodeFromBytes([]byte, gopacket.DecodeFeedback) error
}, data []byte,
) bool {
	return layer.DecodeFromBytes(data, gopacket.NilDecodeFeedback) == nil
}

func (s *station) read(frame []byte) hearing {
	var eth layers.Ethernet
	var tag layers.Dot1Q
	if !decodes(&eth, frame) || !isStation(eth.SrcMAC) {
		return hearing{}
	}
	from, kind, payload := [6]byte(eth.SrcMAC), eth.EthernetType, eth.Payload
	if kind == layers.EthernetTypeDot1Q && decodes(&tag, payload) {
		kind, payload = tag.Type, tag.Payload
	}
	switch {
	case tag.VLANIdentifier != s.tag.VLANIdentifier:
	case kind == layers.EthernetTypeARP && s.ip.Is4():
		return s.readARP(payload)
	case kind == layers.EthernetTypeIPv4 && s.ip.Is4():
		return s.readIPv4(from, payload)
	case kind == layers.EthernetTypeIPv6 && s.ip.Is6():
		return s.readIPv6(from, payload)
	}
	return hearing{}
}

// write returns nil for a frame that is too long to send.
func (s *station) write(to [6]byte, kind layers.EthernetType, parts ...gopacket.SerializableLayer) []byte {
	eth := &layers.Ethernet{SrcMAC: s.mac[:], DstMAC: net.HardwareAddr(to[:]), EthernetType: kind}
	head := []gopacket.SerializableLayer{eth}
	if tag := s.tag; tag.VLANIdentifier != 0 {
		eth.EthernetType, tag.Type = layers.EthernetTypeDot1Q, kind
		head = append(head, &tag)
	}
	err := gopacket.SerializeLayers(s.out, gopacket.SerializeOptions{FixLengths: true, ComputeChecksums: true}, append(head, parts...)...)
	if err != nil || len(s.out.Bytes()) > driver.MaxRawSend {
		return nil
	}
	return s.out.Bytes()
}

// question asks who has ip.
func (s *station) question(ip netip.Addr) []byte {
	if ip.Is4() {
		return s.writeARP(layers.ARPRequest, broadcast, [6]byte{}, ip)
	}
	return s.solicit(ip)
}

// announcement tells switches and neighbours where the card's address now is.
func (s *station) announcement() []byte {
	if s.ip.Is4() {
		return s.question(s.ip)
	}
	return s.advertiseToAll()
}

// sumsRight checks an Internet checksum. start is the sum of a pseudo-header.
func sumsRight(data []byte, start uint32) bool {
	return gopacket.FoldChecksum(gopacket.ComputeChecksum(data, start)) == 0
}
