package mrc

import (
	"fmt"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/nscc"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/sack"
	"github.com/uetnic/uetnic/internal/units"
)

const (
	us       = engine.Microsecond
	mostTime = 10_000 * engine.Millisecond
	mostEVs  = 256 // in use, and as many spare

	// Bytes on the wire.
	writeBytes = 102 + 16 // RoCEv2 on IPv6, and RETH
	srv6Bytes  = 40       // an outer IPv6 header
)

// settings are the parameters mrc.*.
type settings struct {
	planes      int
	static      bool // SRv6
	evs, spares int  // of a queue pair, over all planes
	stagger     int  // paths between the first EVs of neighbouring planes

	overhead, sackBytes int
	sackEvery, psns     int
	sackDelay           engine.Time
	portQueue           int

	trims   bool
	queue   int
	marking engine.Marking
	tuning  *nscc.Tuning

	timeout, probeEvery, portDelay, giveUp engine.Time
	linear                                 uint8 // retries
}

func readPlanes(set param.Scope) int {
	return set.Int("planes", 8, 1, engine.MaxPlanes, param.Public, "among which each link's rate is divided; an 800G NIC has 8 or 4")
}

func readSettings(n *engine.Network, set param.Scope) (s settings, err error) {
	s.planes = n.Planes
	s.static = set.Choice("routing", []string{"srv6", "ecmp"}, param.Public, "whether an entropy value (EV) names a path that never reconverges, or is hashed") == "srv6"
	s.evs = set.Int("evs", mostEVs, 1, mostEVs, param.Public, "through which a queue pair rotates, in equal shares for the planes; 128 to 256")
	s.spares = set.Int("spares", mostEVs, 0, mostEVs, param.Assumed, "more EVs, which replace retired ones")
	if s.evs < s.planes {
		return s, fmt.Errorf("mrc.evs is %d; it must be at least mrc.planes, %d", s.evs, s.planes)
	}
	s.evs, s.spares = s.evs-s.evs%s.planes, s.spares-s.spares%s.planes
	if s.static {
		// Otherwise successive EVs would name one path in every plane, and a packet could spend all its resends on a spine that is dead in all.
		s.stagger = max(1, len(n.Switches[0].Uplinks)/s.planes)
	}
	s.readPackets(set)
	s.readSwitches(n, set)

	network, nics := n.RoundTrip(engine.MTU+s.overhead, s.sackBytes), 2*n.Endpoint.Receive+n.Endpoint.Write
	s.tuning = nscc.Read(set, param.Public, nscc.Path{
		Gbps: n.HostGbps(), RoundTrip: network, Cards: nics, Ports: nics, Packet: engine.MTU + s.overhead, Trims: s.trims,
	}, nscc.Departures{})
	s.readTimers(set, network+nics+s.sackDelay, engine.Time(8000*float64(s.queue*s.planes)/n.HostGbps()))
	return s, nil
}

func (s *settings) readPackets(set param.Scope) {
	s.overhead = writeBytes + set.Size("header_bytes", 8, 0, 256, param.Assumed, "of the message and timestamp headers")
	s.sackBytes = set.Size("sack_bytes", 140, 84, engine.MTU, param.Assumed, "of a SACK, NACK, probe or notice on the wire, without SRv6")
	if s.static {
		s.overhead, s.sackBytes = s.overhead+srv6Bytes, s.sackBytes+srv6Bytes
	}
	s.sackEvery = set.Int("sack_every", 4, 1, sack.Span, param.Assumed, "packets that earn a SACK")
	s.sackDelay = set.Time("sack_delay", 4*us, 0, engine.Millisecond, param.Assumed, "the longest that a packet waits for one")
	s.psns = set.Int("psns", 1024, 1, 1<<15, param.Assumed, "the most in flight, from the first that is missing")
	s.portQueue = set.Int("port_queue", 2, 1, 64, param.Assumed, "packets that may wait at each port of a NIC")
}

func (s *settings) readSwitches(n *engine.Network, set param.Scope) {
	const mostQueue = 512 * units.MiB
	size := func(name string, usual, least int, doc string) int {
		return set.Size(name, min(usual, mostQueue), least, mostQueue, param.Ours, doc)
	}
	usual := n.DefaultQueues()
	queue := usual.Dropping
	if s.trims = set.Choice("overflow", []string{"trim", "drop"}, param.Public, "what a switch does at a full queue") == "trim"; s.trims {
		queue = usual.Trimming
	}
	s.queue = size("queue", queue, 1, "the data queue of each switch port of a plane; the control queue holds twice as much")
	from := size("mark_from", usual.MarkFrom, 0, "the queue above which a switch begins to mark")
	s.marking = engine.Marking{
		From: from, To: size("mark_to", max(usual.MarkTo, from), max(from, 1), "the queue above which it marks all"), Most: 1,
		NotLastHop: !set.Bool("mark_last_hop", false, param.Public, "whether ports toward hosts mark too"),
	}
}

// readTimers takes the longest that an idle fabric leaves a packet unanswered, and what a full queue adds.
func (s *settings) readTimers(set param.Scope, trip, queueTime engine.Time) {
	const unit, usual, most, queuesOnPath = 1024 * engine.Nanosecond, 6, 24, 3
	exponent := usual
	for exponent < most && unit<<exponent < trip+queuesOnPath*queueTime {
		exponent++
	}
	s.timeout = unit << set.Int("timeout_exponent", exponent, 0, most, param.Assumed,
		"t: a packet is lost after 1.024us x 2^t; 6, or what outlasts a round trip through three full queues")
	s.linear = uint8(set.Int("linear_retries", 7, 0, 7, param.Public, "timeouts of a packet after which each is twice as long"))
	s.probeEvery = set.Time("probe_every", engine.Millisecond, 10*us, mostTime, param.Assumed, "between the probes of a retired EV")
	s.portDelay = set.Time("port_delay", 10*us, 0, mostTime, param.Assumed, "until a NIC knows that a port of its own has died or returned")
	s.giveUp = set.Time("give_up", min(100*max(s.timeout, s.probeEvery), 10*mostTime), us, 10*mostTime, param.Assumed,
		"without a packet acknowledged, before a queue pair fails")
}
