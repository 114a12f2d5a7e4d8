package link

import (
	"slices"

	"github.com/gopacket/gopacket/layers"
)

// uec is the company ID of the Ultra Ethernet Consortium.
var uec = [3]byte{0xfa, 0x7a, 0xcb}

// The byte after the company ID is a subtype of 5 bits and a version of 3. The subtype of the options
// and all positions of bits are our own choice: docs/conformance.md has them.
const (
	subtypeOptions, subtypeCBFC = 0, 1
	versionBits                 = 3

	llrWanted  = 3 << 6 // LLR-W: in both directions
	llrEnabled = 1 << 5 // LLR-E
)

// Options are the outcome of negotiating the options of Ultra Ethernet's link layer.
type Options struct {
	LLR  Option // link-level retry
	CBFC Option // credit-based flow control; on if it is for any virtual channel, in either direction
}

// An Option is on or off.
type Option struct {
	On     bool
	Reason string // for people
}

// String gives the state and the reason.
func (o Option) String() string {
	if o.On {
		return "on: " + o.Reason
	}
	return "off: " + o.Reason
}

// Options returns the outcome as of the last poll. The MACs of our boards have neither option, so their cards offer neither.
func (l *Link) Options() Options {
	_, outcome := l.lldp.negotiate()
	return outcome
}

// abilities are what a port's MAC can do. The zero value is an ordinary MAC.
type abilities struct {
	llr  bool
	cbfc *creditAbilities
}

// An offer is what a port's UE TLVs say. The zero value is no TLV.
type offer struct {
	llrWanted, llrEnabled bool
	cbfc                  creditOffer
}

// readOffer takes later versions too, which only add to the first.
func readOffer(tlvs []OrgTLV) (o offer) {
	for _, t := range tlvs {
		switch subtype := t.Subtype >> versionBits; {
		case t.OUI != uec:
		case subtype == subtypeOptions && len(t.Info) > 0:
			o.llrWanted, o.llrEnabled = t.Info[0]&llrWanted == llrWanted, t.Info[0]&llrEnabled != 0
		case subtype == subtypeCBFC:
			o.cbfc = readCreditOffer(t.Info)
		}
	}
	return o
}

func (o offer) appendTo(tlvs []byte) []byte {
	add := func(subtype byte, info ...byte) {
		tlvs = appendTLV(tlvs, layers.LLDPTLVOrgSpecific, slices.Concat(uec[:], []byte{subtype << versionBits}, info)...)
	}
	switch {
	case o.llrEnabled:
		add(subtypeOptions, llrWanted|llrEnabled)
	case o.llrWanted:
		add(subtypeOptions, llrWanted)
	}
	if o.cbfc.present {
		add(subtypeCBFC, o.cbfc.encode()...)
	}
	return tlvs
}

// partner returns the offer of the port at the cable's other end, or else why there is no such thing.
func (a *agent) partner() (theirs offer, lack string) {
	switch {
	case a.off:
		return offer{}, "LLDP is off"
	case !a.up:
		return offer{}, ErrDown.Error()
	case len(a.entries) == 0:
		return offer{}, "no neighbour speaks LLDP"
	case len(a.entries) > 1:
		return offer{}, "the port has more than one neighbour"
	}
	return a.entries[0].offer, ""
}

// negotiate returns what the port should now advertise, and what is agreed. Nothing is on before the partner has been told.
func (a *agent) negotiate() (next offer, agreed Options) {
	theirs, lack := a.partner()
	next.llrWanted, next.llrEnabled = a.can.llr, a.can.llr && theirs.llrWanted
	switch {
	case !a.can.llr:
		agreed.LLR.Reason = "the port's MAC has no link-level retry"
	case lack != "":
		agreed.LLR.Reason = lack
	case !theirs.llrWanted:
		agreed.LLR.Reason = "the neighbour does not want it"
	case !theirs.llrEnabled || !a.offered.llrEnabled:
		agreed.LLR.Reason = "both ports want it, but one has yet to enable it"
	default:
		agreed.LLR = Option{On: true, Reason: "both ports have enabled it"}
	}

	if a.can.cbfc == nil {
		agreed.CBFC.Reason = "the port's MAC has no credit-based flow control"
		return next, agreed
	}
	next.cbfc = a.can.cbfc.answer(a.offered.cbfc, theirs.cbfc)
	if agreed.CBFC.Reason = lack; lack == "" {
		agreed.CBFC = creditOutcome(a.offered.cbfc, next.cbfc, theirs.cbfc)
	}
	return next, agreed
}
