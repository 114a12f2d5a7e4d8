// Package datagram lends package node a UDP port of a card's link. Package link exports no way to get one.
package datagram

import "net/netip"

// A Datagram is a UDP payload that goes to another station, or has come from one.
type Datagram struct {
	IP      netip.Addr // of that station; when sending, the zero Addr means all on the Ethernet
	MAC     [6]byte    // of that station, or of the router to it
	Payload []byte     // when received, good until the call returns
}

// A Port sends datagrams to the same port of other stations. No call waits.
type Port interface {
	// Poll is the link's, and reports whether more frames may be waiting.
	Poll() (more bool, err error)
	// Send drops the datagram if the card has no room for it. Its error is about the card.
	Send(d Datagram) error
	// NextHop returns the MAC address that leads to ip, if that is known. If not, and ask is true, it asks once.
	NextHop(ip netip.Addr, ask bool) (mac [6]byte, known bool, err error)
}

// Listen has a *link.Link hand the datagrams for a port to take, whose error ends its Poll.
// Those sent get the DSCP. Package link sets it when it is loaded.
var Listen func(link any, port uint16, dscp int, take func(Datagram) error) Port
