package doctor

import (
	"cmp"
	"fmt"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/monitor"
	"github.com/uetnic/uetnic/wire"
)

// The MTU of an Ethernet without jumbo frames, which every path carries.
const plainMTU = 1500

// packetBytes is the length of the IP packet that holds a full payload: what a switch's MTU must allow.
func packetBytes(s monitor.Settings) int {
	const ethernetHeader = 14
	e := wire.Encapsulation{IPv6: s.IP.Is6(),
		Protection: map[string]wire.Protection{"crc": wire.ProtectCRC, "tss": wire.ProtectTSS, "none": wire.ProtectNone}[s.Protection]}
	var request any = wire.Request{}
	if s.RCCC {
		request = wire.RequestCC{}
	}
	return e.FrameBytes(s.MTU, request, wire.StandardRequest{}) - ethernetHeader
}

// mtuRemedy names the largest payload that fits a path.
func mtuRemedy(s monitor.Settings, path int) string {
	remedy := fmt.Sprintf("Raise the MTU of every switch port on the path to at least %d", packetBytes(s))
	for s.MTU /= 2; s.MTU >= abi.MinMTU; s.MTU /= 2 {
		if packetBytes(s) <= path {
			return fmt.Sprintf("%s, or give all cards --mtu %d.", remedy, s.MTU)
		}
	}
	return remedy + "."
}

// checkMTU compares a card's packets with what the user says of the path, which no register knows.
func (e *exam) checkMTU(set *monitor.Settings) {
	s, makes := monitor.Settings{MTU: cmp.Or(e.MTU, driver.DefaultMTU), Protection: "tss"}, "under TSS and IPv4 would make"
	if set != nil {
		s, makes = *set, "makes"
	}
	if need := packetBytes(s); e.PathMTU != 0 && need > e.PathMTU {
		e.find(Error, "mtu-too-large", fmt.Sprintf("a payload of %d bytes %s an IP packet of %d, and the path carries %d", s.MTU, makes, need, e.PathMTU),
			mtuRemedy(s, e.PathMTU))
	}
}

// blackHole describes counts in which data vanishes while small frames get through, or else returns nothing.
func blackHole(n map[string]uint64) string {
	const fewest = 8
	sent, lost := n["requests_sent"]+n["responses_sent"], n["resends_loss"]+n["resends_timeout"]
	small := n["acks_received"] + n["nacks_received"] + n["raw_received"]
	if lost < fewest || lost < sent/2 || small == 0 {
		return ""
	}
	return fmt.Sprintf("it has resent %d lost packets beside %d new ones, while %d ACKs, NACKs and raw frames arrived", lost, sent, small)
}

func (e *exam) checkLosses(s monitor.Settings, symptom string) {
	if symptom != "" && e.PathMTU == 0 && packetBytes(s) > plainMTU {
		e.find(Warning, "mtu-suspect", fmt.Sprintf("%s: the path may drop its packets of %d bytes", symptom, packetBytes(s)),
			mtuRemedy(s, plainMTU)+" A dead peer or heavy loss looks the same; --path-mtu settles it.")
	}
}
