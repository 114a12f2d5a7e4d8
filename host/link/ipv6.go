package link

import (
	"net/netip"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
)

// Neighbour discovery, as in RFC 4861.
const (
	// unrouted is the hop limit of a packet that has passed no router.
	unrouted = 255

	flagSolicited, flagOverride = 0x40, 0x20
)

var allNodes = netip.IPv6LinkLocalAllNodes()

// groupMAC is the Ethernet address of a multicast group.
func groupMAC(group netip.Addr) [6]byte {
	return [6]byte(append([]byte{0x33, 0x33}, group.AsSlice()[12:]...))
}

// solicitedNode is the group in which the owner of ip listens for questions.
func solicitedNode(ip netip.Addr) netip.Addr {
	a := ip.As16()
	return netip.AddrFrom16([16]byte{0: 0xff, 1: 2, 11: 1, 12: 0xff, 13: a[13], 14: a[14], 15: a[15]})
}

// readIPv6 takes ICMP or UDP that directly follows the fixed header.
func (s *station) readIPv6(from [6]byte, packet []byte) hearing {
	const nextHeaderAt = 6
	var ip layers.IPv6
	var icmp layers.ICMPv6
	if len(packet) <= nextHeaderAt || packet[nextHeaderAt] != byte(layers.IPProtocolICMPv6) && packet[nextHeaderAt] != byte(layers.IPProtocolUDP) ||
		!decodes(&ip, packet) || ip.Version != 6 || int(ip.Length) != len(ip.Payload) {
		return hearing{}
	}
	source, to := addressOf(ip.SrcIP), addressOf(ip.DstIP)
	if ip.NextHeader == layers.IPProtocolUDP {
		return s.readUDP(from, source, to, ip.Payload)
	}
	pseudo := gopacket.ComputeChecksum(ip.DstIP, gopacket.ComputeChecksum(ip.SrcIP, uint32(ip.Length)+uint32(ip.NextHeader)))
	if !decodes(&icmp, ip.Payload) || icmp.TypeCode.Code() != 0 || !sumsRight(ip.Payload, pseudo) || to != s.ip && to != allNodes && to != solicitedNode(s.ip) {
		return hearing{}
	}
	switch kind := icmp.TypeCode.Type(); {
	case kind == layers.ICMPv6TypeEchoRequest && to == s.ip && isUnicast(source) && len(icmp.Payload) >= 4:
		back := &layers.IPv6{TrafficClass: ip.TrafficClass &^ ecnBits, HopLimit: hopLimit}
		return hearing{ping: true, reply: s.writeICMPv6(from, source, back, layers.ICMPv6TypeEchoReply, gopacket.Payload(icmp.Payload))}
	case ip.HopLimit != unrouted:
	case kind == layers.ICMPv6TypeNeighborSolicitation:
		return s.readSolicitation(from, source, icmp.Payload)
	case kind == layers.ICMPv6TypeNeighborAdvertisement:
		return readAdvertisement(to, icmp.Payload)
	}
	return hearing{}
}

func (s *station) readSolicitation(from [6]byte, source netip.Addr, body []byte) (h hearing) {
	var ask layers.ICMPv6NeighborSolicitation
	if !decodes(&ask, body) || addressOf(ask.TargetAddress) != s.ip {
		return h
	}
	switch mac, told := linkAddress(ask.Options, layers.ICMPv6OptSourceAddress); {
	case source.IsUnspecified() && !told: // somebody wants the address
		h.reply = s.advertiseToAll()
	case isUnicast(source):
		if told {
			h.ip, h.mac, from = source, mac, mac
		}
		h.reply = s.advertise(from, source, flagSolicited|flagOverride)
	}
	return h
}

func readAdvertisement(to netip.Addr, body []byte) hearing {
	var news layers.ICMPv6NeighborAdvertisement
	if !decodes(&news, body) || news.Solicited() && to.IsMulticast() {
		return hearing{}
	}
	if mac, told := linkAddress(news.Options, layers.ICMPv6OptTargetAddress); told && isUnicast(addressOf(news.TargetAddress)) {
		return hearing{ip: addressOf(news.TargetAddress), mac: mac, modest: !news.Override()}
	}
	return hearing{}
}

func linkAddress(options layers.ICMPv6Options, kind layers.ICMPv6Opt) (mac [6]byte, found bool) {
	for _, o := range options {
		if o.Type == kind && isStation(o.Data) {
			return [6]byte(o.Data), true
		}
	}
	return mac, false
}

func (s *station) solicit(ip netip.Addr) []byte {
	group := solicitedNode(ip)
	return s.writeICMPv6(groupMAC(group), group, &layers.IPv6{HopLimit: unrouted}, layers.ICMPv6TypeNeighborSolicitation,
		&layers.ICMPv6NeighborSolicitation{TargetAddress: ip.AsSlice(), Options: layers.ICMPv6Options{{Type: layers.ICMPv6OptSourceAddress, Data: s.mac[:]}}})
}

func (s *station) advertiseToAll() []byte {
	return s.advertise(groupMAC(allNodes), allNodes, flagOverride)
}

func (s *station) advertise(mac [6]byte, to netip.Addr, flags uint8) []byte {
	return s.writeICMPv6(mac, to, &layers.IPv6{HopLimit: unrouted}, layers.ICMPv6TypeNeighborAdvertisement,
		&layers.ICMPv6NeighborAdvertisement{Flags: flags, TargetAddress: s.ip.AsSlice(), Options: layers.ICMPv6Options{{Type: layers.ICMPv6OptTargetAddress, Data: s.mac[:]}}})
}

func (s *station) writeICMPv6(mac [6]byte, to netip.Addr, ip *layers.IPv6, kind uint8, body gopacket.SerializableLayer) []byte {
	ip.Version, ip.NextHeader, ip.SrcIP, ip.DstIP = 6, layers.IPProtocolICMPv6, s.ip.AsSlice(), to.AsSlice()
	icmp := &layers.ICMPv6{TypeCode: layers.CreateICMPv6TypeCode(kind, 0)}
	_ = icmp.SetNetworkLayerForChecksum(ip) // it refuses only what is not IP
	return s.write(mac, layers.EthernetTypeIPv6, ip, icmp, body)
}
