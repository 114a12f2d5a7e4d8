package link

import (
	"net/netip"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"

	"github.com/uetnic/uetnic/host/internal/datagram"
)

var allStations = netip.AddrFrom4([4]byte{255, 255, 255, 255})

// A udpPort is the one UDP port that a Link may have.
type udpPort struct {
	link         *Link
	number       layers.UDPPort
	trafficClass uint8
	take         func(datagram.Datagram) error
}

func init() {
	datagram.Listen = func(link any, port uint16, dscp int, take func(datagram.Datagram) error) datagram.Port {
		l := link.(*Link)
		l.udp = &udpPort{link: l, number: layers.UDPPort(port), trafficClass: uint8(dscp << 2), take: take}
		return l.udp
	}
}

// readUDP takes the payload of an IP packet whose header is sound. It insists on a checksum.
func (s *station) readUDP(from [6]byte, source, to netip.Addr, packet []byte) hearing {
	var udp layers.UDP
	pseudo := gopacket.ComputeChecksum(to.AsSlice(), gopacket.ComputeChecksum(source.AsSlice(), uint32(len(packet))+uint32(layers.IPProtocolUDP)))
	if s.udp == nil || to != s.ip && to != allStations && to != allNodes || !isUnicast(source) ||
		!decodes(&udp, packet) || udp.DstPort != s.udp.number || int(udp.Length) != len(packet) || !sumsRight(packet, pseudo) {
		return hearing{}
	}
	return hearing{datagram: datagram.Datagram{IP: source, MAC: from, Payload: udp.Payload}}
}

// Poll implements [datagram.Port].
func (p *udpPort) Poll() (more bool, err error) { return p.link.poll() }

// Send implements [datagram.Port].
func (p *udpPort) Send(d datagram.Datagram) error {
	l := p.link
	switch {
	case d.IP.IsValid():
	case l.ip.Is4():
		d.IP, d.MAC = allStations, broadcast
	default:
		d.IP, d.MAC = allNodes, groupMAC(allNodes)
	}
	var ip interface {
		gopacket.NetworkLayer
		gopacket.SerializableLayer
	}
	kind, from, to := layers.EthernetTypeIPv4, l.ip.AsSlice(), d.IP.AsSlice()
	if l.ip.Is4() {
		ip = &layers.IPv4{Version: 4, TOS: p.trafficClass, Flags: layers.IPv4DontFragment, TTL: hopLimit, Protocol: layers.IPProtocolUDP, SrcIP: from, DstIP: to}
	} else {
		kind, ip = layers.EthernetTypeIPv6, &layers.IPv6{Version: 6, TrafficClass: p.trafficClass, HopLimit: hopLimit, NextHeader: layers.IPProtocolUDP, SrcIP: from, DstIP: to}
	}
	udp := &layers.UDP{SrcPort: p.number, DstPort: p.number}
	_ = udp.SetNetworkLayerForChecksum(ip) // it refuses only what is not IP
	return l.send(l.write(d.MAC, kind, ip, udp, gopacket.Payload(d.Payload)))
}

// NextHop implements [datagram.Port].
func (p *udpPort) NextHop(ip netip.Addr, ask bool) (mac [6]byte, known bool, err error) {
	l := p.link
	hop, err := l.nextHop(ip)
	if err != nil {
		return mac, false, err
	}
	if n := l.neighbour(hop); l.port.Now() < n.expires {
		return n.mac, true, nil
	}
	if ask {
		l.stats.Asked++
		err = l.send(l.question(hop))
	}
	return mac, false, err
}
