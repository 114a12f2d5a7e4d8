package driver

import (
	"math"

	"github.com/uetnic/uetnic/hw/abi"
)

// Times here are in nanoseconds.
const (
	// NSCC's gains are stated for 100 Gb/s and a round trip of 12 us, and scale with the bandwidth-delay product.
	referenceBDP    = 150_000
	referenceTarget = 12_000
	alphaGain       = 4
	fairGain        = 5
	etaGain         = 0.15
	fastGain        = 0.25

	trimmedTarget = 0.75 // of the network's round trip
	leastTarget   = 2000
	quickTargets  = 4
	// quickGate lets quick adapt fire below a quarter of the greatest window. With an eighth it misses an incast of four,
	// whose flows then keep for long whatever shares the first trims left them.
	quickGate = 2

	// deepProbeTrips outlasts the queue of a switch that drops, which holds up to five round trips. A probe
	// passes that queue, so an earlier one would have all that waits there sent twice.
	deepProbeTrips = 6

	// portDelay is the part of CardDelay that lies within the round trip that a card
	// measures, at 100 Gb/s. In it the ports hold a full packet twice.
	portDelay   = 800
	portPackets = 2

	// creditShare leaves the receiver's link a little room for ACKs and for packets that had no credit.
	creditShare = 0.995

	gainOne       = 1 << 12 // of Alpha and FastGain
	windowGainOne = 16
)

// tune works out the parameters of congestion control, whichever algorithm is in force.
// The timing and the network have their defaults and have been checked.
func tune(s *abi.Settings, t Timing, n Network, c Congestion, clockMHz uint16) {
	ghz, bytesPerNS, mtu := float64(clockMHz)/1000, t.LinkGbps/8, float64(n.MTU)
	network, cards := float64(t.NetworkRoundTrip), float64(t.CardDelay)
	packetTime := mtu / bytesPerNS

	ports := min(cards, portDelay+portPackets*max(0, packetTime-8*DefaultMTU/float64(defaultLinkGbps)))
	s.BaseTime = fit("BaseTime", (network+ports)*ghz)
	// The ports' delay depends on the protection and the MTU. Counting it twice keeps the window whole on the longest path.
	s.CardTime = uint16(fit("CardTime", cards*ghz))
	// The gain makes up for a CardTime that did not fit.
	covered := float64(s.BaseTime) + float64(s.CardTime)
	s.WindowGain = uint16(fit("WindowGain", windowGainOne*windowTrips*bytesPerNS*max(1/ghz, (network+cards)/covered)))

	// Jitter, or a wait behind a packet or two, is not congestion.
	least, target := max(leastTarget, 2*packetTime), network
	if !c.NoTrim {
		target *= trimmedTarget
	}
	target = max(target, least)
	s.TargetTime, s.QuickTime = fit("TargetTime", target*ghz), fit("QuickTime", quickTargets*target*ghz)
	s.CalmTime, s.QuickGate = uint16(fit("CalmTime", least/2*ghz)), quickGate

	// On a path too long for the greatest window, the gains are those of that window,
	// and no round trip adds more than all of it.
	window := float64(t.Window())
	scale := window / windowTrips / referenceBDP
	s.Alpha = fit("Alpha", gainOne*min(alphaGain*scale*mtu/referenceTarget, window/target)/ghz)
	s.FairGain, s.Eta = fit("FairGain", fairGain*scale*mtu), fit("Eta", etaGain*scale*mtu)
	s.FastGain = fit("FastGain", gainOne*fastGain*scale)

	if c.NoTrim {
		s.ProbeTime = fit("ProbeTime", deepProbeTrips*(network+cards)*ghz)
	}
	if c.Algorithm == RCCC {
		// The window is only a backstop, so it yields later and grows back sooner.
		s.QuickGate, s.Alpha, s.FairGain = quickGate+1, fit("Alpha", 2*float64(s.Alpha)), fit("FairGain", 2*float64(s.FairGain))
	}
	s.CreditRate = fit("CreditRate", creditShare*float64(s.LinkRate)*nominalShare(n, s.IPv6))
}

// nominalShare is the nominal size of a full packet, its UDP length and 40, over the bytes that it takes on the wire.
// The trailer of CRC or TSS changes it by less than 0.1%.
func nominalShare(n Network, ipv6 bool) float64 {
	const (
		udp, pds, ses, crc, nominalExtra = 8, 16, 44, 4, 40
		ethernet, tag                    = 8 + 14 + 4 + 12, 4 // preamble, header, FCS and gap
		ip4, ip6                         = 20, 40
	)
	datagram, around := udp+pds+ses+n.MTU+crc, ethernet+ip4
	if ipv6 {
		around = ethernet + ip6
	}
	if n.VLAN != 0 {
		around += tag
	}
	return float64(datagram+nominalExtra) / float64(datagram+around)
}

// fit rounds a value to what a field of the settings holds, and never to zero.
func fit(field string, value float64) uint32 {
	return uint32(min(max(1, math.Round(value)), float64(fieldMax[abi.Settings](field))))
}
