package link

import (
	"net/netip"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
)

// readARP follows RFC 826, and answers the probes of RFC 5227 too.
func (s *station) readARP(packet []byte) (h hearing) {
	const ethernetAndIPv4 = "\x00\x01\x08\x00\x06\x04" // the kinds of address, and their lengths
	var arp layers.ARP
	if len(packet) < len(ethernetAndIPv4) || string(packet[:len(ethernetAndIPv4)]) != ethernetAndIPv4 ||
		!decodes(&arp, packet) || !isStation(arp.SourceHwAddress) {
		return h
	}
	sender, mac := addressOf(arp.SourceProtAddress), [6]byte(arp.SourceHwAddress)
	if isUnicast(sender) {
		h.ip, h.mac = sender, mac
	}
	if arp.Operation == layers.ARPRequest && addressOf(arp.DstProtAddress) == s.ip && sender != s.ip {
		h.reply = s.writeARP(layers.ARPReply, mac, mac, sender)
	}
	return h
}

func (s *station) writeARP(operation uint16, to, targetMAC [6]byte, target netip.Addr) []byte {
	return s.write(to, layers.EthernetTypeARP, &layers.ARP{
		AddrType: layers.LinkTypeEthernet, Protocol: layers.EthernetTypeIPv4, Operation: operation,
		SourceHwAddress: s.mac[:], SourceProtAddress: s.ip.AsSlice(), DstHwAddress: targetMAC[:], DstProtAddress: target.AsSlice(),
	})
}

// readIPv4 takes an echo request or a datagram that is whole in one packet.
func (s *station) readIPv4(from [6]byte, packet []byte) hearing {
	var ip layers.IPv4
	var echo layers.ICMPv4
	if !decodes(&ip, packet) || ip.Version != 4 || int(ip.Length) > len(packet) || !sumsRight(ip.Contents, 0) ||
		ip.Flags&layers.IPv4MoreFragments != 0 || ip.FragOffset != 0 {
		return hearing{}
	}
	if ip.Protocol == layers.IPProtocolUDP {
		return s.readUDP(from, addressOf(ip.SrcIP), addressOf(ip.DstIP), ip.Payload)
	}
	if ip.Protocol != layers.IPProtocolICMPv4 || addressOf(ip.DstIP) != s.ip || !isUnicast(addressOf(ip.SrcIP)) {
		return hearing{}
	}
	if !decodes(&echo, ip.Payload) || echo.TypeCode != layers.CreateICMPv4TypeCode(layers.ICMPv4TypeEchoRequest, 0) || !sumsRight(ip.Payload, 0) {
		return hearing{}
	}
	echo.TypeCode = layers.CreateICMPv4TypeCode(layers.ICMPv4TypeEchoReply, 0)
	back := &layers.IPv4{Version: 4, TOS: ip.TOS &^ ecnBits, Id: ip.Id, TTL: hopLimit, Protocol: ip.Protocol, SrcIP: ip.DstIP, DstIP: ip.SrcIP}
	return hearing{ping: true, reply: s.write(from, layers.EthernetTypeIPv4, back, &echo, gopacket.Payload(echo.Payload))}
}

const ecnBits = 3
