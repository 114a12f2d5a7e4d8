package uet

import (
	"fmt"
	"math"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/nscc"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
)

// Bytes on the wire, over IPv4.
const (
	aroundUDP    = 38 + 20 // Ethernet with its preamble and gap, and IP
	udpBytes     = 8
	tssBytes     = 12 + 16
	crcBytes     = 4
	requestBytes = 12 + 44 // PDS and SES
	demandBytes  = 4       // more, under credit
	ackBytes     = 32
	answerBytes  = 12 // SES's, in the ACK of a request
	shortBytes   = 16 // a NACK or a control packet
	trimmedBytes = aroundUDP + 64

	// nominalExtra is what a packet counts for in windows and credit, beyond its UDP length.
	nominalExtra = 40
	// fullPacket is the most that one may count for, under any settings.
	fullPacket = engine.MTU + requestBytes + demandBytes + udpBytes + nominalExtra + tssBytes + 4
)

// A spraying is a way to choose paths.
type spraying uint8

const (
	recycle spraying = iota
	oblivious
	single
)

// settings are those that the driver would give a card on this fabric.
type settings struct {
	adapts, heedsMarks, credited, trims bool
	spraying                            spraying
	tuning                              *nscc.Tuning

	overhead, nominalOverhead                  int // of a data packet
	fullAckBytes, bareAckBytes, shortWireBytes int

	prefetch, pdcWindow, ackEvery int
	byteTime                      float64 // picoseconds for each byte of payload; 0 is no limit
	creditTime                    float64 // picoseconds for each unit of credit
	datapathTime                  float64 // picoseconds for each byte through the core

	reorderTime, probeTime, retryTime engine.Time
	retries                           int
}

func readSettings(n *engine.Network, set param.Scope) (s settings, err error) {
	cc := set.Choice("cc", []string{"nscc", "rccc", "both", "fixed"}, param.Ours, "the congestion control")
	s.adapts, s.heedsMarks, s.credited = cc != "fixed", cc != "rccc", cc == "rccc" || cc == "both"
	s.spraying = map[string]spraying{"recycle": recycle, "oblivious": oblivious, "single": single}[set.Choice(
		"spray", []string{"recycle", "oblivious", "single"}, param.Ours, "how packets are spread over paths")]
	s.trims = set.Choice("overflow", []string{"trim", "drop"}, param.Ours, "what a switch does at a full queue") == "trim"
	s.sizeHeaders(set.Bool("tss", true, param.Ours, "whether packets have the header and ICV of TSS, or else a CRC"))

	const leastRate = 0.008 // as the card counts it
	if gbps := set.Float("rate", 0, 0, n.HostGbps(), param.Ours, "the most Gb/s of payload from each host to each other; 0 is no limit"); gbps >= leastRate {
		s.byteTime = 8000 / gbps
	} else if gbps > 0 {
		return s, fmt.Errorf("uet.rate is %v; it must be 0, or at least %v", gbps, leastRate)
	}
	s.sizeCore(n.HostGbps(), set)
	s.tune(n, set)
	return s, nil
}

func (s *settings) sizeHeaders(tss bool) {
	around := aroundUDP + udpBytes + crcBytes
	if tss {
		around += tssBytes - crcBytes
	}
	if s.overhead = around + requestBytes; s.credited {
		s.overhead += demandBytes
	}
	s.nominalOverhead = s.overhead - aroundUDP + nominalExtra
	s.bareAckBytes, s.fullAckBytes, s.shortWireBytes = around+ackBytes, around+ackBytes+answerBytes, around+shortBytes
}

// sizeCore takes the default core for links of up to 128 Gb/s, and for faster ones a core that is wider in all by a power of two.
func (s *settings) sizeCore(gbps float64, set param.Scope) {
	const (
		datapathGbps = 128
		lanePackets  = 7 // fit the 32 KiB that payload is read into
		cutPackets   = 7 // wait for room there
		pdcWindow    = 256
		mostWindow   = 1024
	)
	wider := 1 << max(0, int(math.Ceil(math.Log2(gbps/datapathGbps))))
	s.datapathTime = 8000 / float64(wider*datapathGbps)
	s.prefetch = set.Size("prefetch", (wider*lanePackets+cutPackets)*engine.MTU, 1, 64<<20, param.Ours, "the payload that a card may have cut and not yet sent")
	s.pdcWindow = set.Int("pdc_window", min(wider*pdcWindow, mostWindow), 1, 1<<15, param.Ours, "the most packets in flight on a connection")
	s.ackEvery = set.Size("ack_bytes", 16<<10, 1, 1<<20, param.Ours, "the bytes after which a receiver sends an ACK unasked")
}

// tune follows the driver.
func (s *settings) tune(n *engine.Network, set param.Scope) {
	const (
		usualGbps  = 100
		backToBack = 1200 * engine.Nanosecond
		longest    = 10_000 * engine.Millisecond
	)
	read := func(name string, usual, least engine.Time, doc string) engine.Time {
		return set.Time(name, usual, least, longest, param.Ours, doc)
	}
	gbps, network := n.HostGbps(), n.RoundTrip(engine.MTU+s.overhead, s.bareAckBytes)
	packetTime := engine.Time(8000 * engine.MTU / gbps)
	slower := max(0, packetTime-8000*engine.MTU/usualGbps)
	cards := read("card_delay", 2400*engine.Nanosecond+5*slower, 0, "what the driver takes two cards to add to a round trip")
	s.tuning = nscc.Read(set, param.Ours, nscc.Path{
		Gbps: gbps, RoundTrip: network, Cards: cards, Ports: min(cards, 800*engine.Nanosecond+2*slower), Packet: fullPacket, Trims: s.trims,
	}, nscc.Departures{
		LeastTarget: max(2*engine.Microsecond, 2*packetTime), MostWindow: 1<<24 - 1,
		WideGate: s.heedsMarks, Eager: !s.heedsMarks, Forgets: true, Spares: true, Excuses: true,
	})

	trip, probeTrips := network+cards, engine.Time(2)
	if !s.trims {
		probeTrips = 6 // a probe passes the data in a deep queue
	}
	s.reorderTime = read("reorder_time", 2*engine.Microsecond+2*max(0, network-backToBack), 0, "a packet is lost once one sent this much later is acknowledged")
	s.probeTime = read("probe_time", probeTrips*trip, engine.Microsecond, "the time without progress before each probe")
	s.retryTime = read("retry_time", 7*trip, engine.Microsecond, "the wait after the first timeout, which then doubles")
	s.retries = set.Int("retries", 12, 1, 255, param.Ours, "the timeouts in a row after which a connection fails")

	if s.credited {
		share := set.Float("credit_share", 0.995, 0.01, 2, param.Ours, "the share of its link that a receiver grants")
		s.creditTime = creditUnit * 8000 / (share * gbps) * float64(engine.MTU+s.overhead) / float64(engine.MTU+s.nominalOverhead)
	}
}

// payloadTime returns what so many bytes cost under the rate limit.
func (s *settings) payloadTime(bytes int) engine.Time {
	return engine.Time(math.Ceil(s.byteTime * float64(bytes)))
}

// coreTime returns how long the datapath takes for so many bytes.
func (s *settings) coreTime(bytes int) engine.Time {
	return engine.Time(s.datapathTime * float64(bytes))
}

// giveUp returns how long a card tries a silent peer.
func (s *settings) giveUp() engine.Time {
	wait := (mostProbes + 2) * s.probeTime
	for retry := range s.retries {
		wait += s.backOff(retry)
	}
	return wait
}

func (s *settings) backOff(retry int) engine.Time { return s.retryTime << min(retry, mostDoublings) }
