package measure

import (
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/wire"
)

// Overheads is perf.Overheads.
func Overheads(network uet.Network, ipv6 bool, protection uet.Protection, algorithm uet.Algorithm) (write, ack int) {
	e := encapsulation(network, ipv6, protection)
	return e.LinkBytes(0, requestHeader(algorithm), wire.StandardRequest{}), e.LinkBytes(0, wire.AckCC{})
}

func requestHeader(algorithm uet.Algorithm) any {
	if algorithm.UsesCredit() {
		return wire.RequestCC{}
	}
	return wire.Request{}
}

func encapsulation(network uet.Network, ipv6 bool, protection uet.Protection) wire.Encapsulation {
	e := wire.Encapsulation{VLAN: network.VLAN != 0, IPv6: ipv6}
	switch protection {
	case uet.TSS:
		e.Protection = wire.ProtectTSS
	case uet.Unprotected:
		e.Protection = wire.ProtectNone
	}
	return e
}

func (c Config) ceilingOn(card *uet.Card) float64 {
	return c.ceiling(encapsulation(card.Network(), card.IPv6(), card.Protection()), card.Network().MTU, card.Congestion().Algorithm)
}

// ceiling is the share of a link's rate that is payload, when the link is full of the run's
// messages. It counts no ACK, since one may cover any number of packets.
func (c Config) ceiling(e wire.Encapsulation, mtu int, algorithm uet.Algorithm) float64 {
	pds := requestHeader(algorithm)
	if c.Mode == uet.RUDI {
		pds = wire.RUDI{}
	}
	switch {
	case c.Size == 0:
		return 0
	case c.Op == Atomic:
		return e.Ceiling(1, c.Size, mtu, pds, wire.StandardRequest{}, wire.AtomicExtension{})
	case c.Op != Read && !c.rendezvous():
		return e.Ceiling(1, c.Size, mtu, pds, wire.StandardRequest{})
	}
	// These are the link bytes for each byte of payload. Each packet of data has a request, which goes the other way.
	data := 1 / e.Ceiling(1, c.Size, mtu, pds, wire.ResponseWithData{})
	requests := float64(divideUp(c.Size, mtu)*e.LinkBytes(0, pds, wire.StandardRequest{})) / float64(c.Size)
	if c.Bidir {
		return 1 / (data + requests)
	}
	return 1 / max(data, requests)
}
