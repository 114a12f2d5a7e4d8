package falcon

import (
	"math"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/internal/units"
)

const (
	us       = engine.Microsecond
	mostTime = 10_000 * engine.Millisecond
)

// settings are the parameters falcon.*. Windows are in packets.
type settings struct {
	swift

	baseRTT   engine.Time // of the idle fabric, with the NICs
	queue     int
	queueTime engine.Time

	nicStart  float64
	drain     float64
	nicBuffer int
	nicTarget int

	span, ackBytes, ackEvery int
	ackDelay                 engine.Time
	askShare, askBelow       float64
	askLast, acksFirst       bool
	ackLate                  bool

	rack, probe            bool
	reorder                float64
	probeRTTs, timeoutRTTs float64
	probeAfter, timeout    engine.Time
	retries                int
	flows                  int
	mostOpen               bool
	leastShare             float64
	plb, repathOnTimeout   bool
	plbOver, plbShare      float64
	plbRounds              int
}

func readSettings(n *engine.Network, set param.Scope) (s settings) {
	s.readAcks(set)
	s.queue = set.Size("queue", n.DefaultQueues().Dropping, 2*engine.MTU, units.GiB, param.Ours, "at each port of a switch")
	s.queueTime = fabric.Serialize(s.queue, n.HostGbps())
	fabricRTT := n.RoundTrip(engine.MTU+overhead, s.ackBytes)
	s.baseRTT = fabricRTT + 2*n.Endpoint.Receive + n.Endpoint.Write
	s.readSwift(set, fabricRTT, fabric.Serialize(engine.MTU+overhead, n.HostGbps()))
	s.readNIC(set)
	s.readLoss(set)
	s.readPaths(set)
	return s
}

func (s *settings) readAcks(set param.Scope) {
	s.span = set.Int("bitmap", usualWindow, 1, maxSpan, param.Public, "packets that an ACK tells of, and so the most in flight; 128, 256 and 512 by generation")
	s.ackBytes = set.Size("ack_bytes", overhead, 84, engine.MTU, param.Assumed, "of an ACK on the wire")
	s.ackEvery = set.Int("ack_every", 10, 1, maxSpan, param.Public, "packets of one flow that earn an ACK")
	s.ackDelay = set.Time("ack_delay", 8*us, 0, engine.Millisecond, param.Public, "the longest that a packet waits for one")
	s.askShare = set.Float("ask_share", 0.1, 0, 1, param.Public, "of packets that ask for an ACK at once")
	s.askBelow = set.Float("ask_window", 2, 0, maxSpan, param.Public, "up to which all do")
	s.askLast = set.Bool("ask_last", true, param.Public, "whether a message's last packet does; off in Isekai")
	s.ackLate = set.Bool("ack_late", true, param.Assumed, "whether a packet that was resent, or overtaken in its flow, is acknowledged at once")
	s.acksFirst = set.Bool("acks_first", true, param.Assumed, "whether ACKs have a class of their own, ahead of data")
}

func (s *settings) readSwift(set param.Scope, fabricRTT, packetTime engine.Time) {
	s.mostWindow = set.Float("most_window", usualWindow, 1, maxSpan, param.Public, "of a flow, of a connection and of the NIC")
	base, start, scaling := max(25*us, fabricRTT), 32.0, 100*us
	if set.Bool("fit_base", false, param.Assumed, "whether falcon.base defaults to the idle fabric's round trip") {
		base = fabricRTT
	}
	if set.Bool("fit_start", false, param.Assumed, "whether falcon.start defaults to a window that fills the link, as a connection in use has") {
		start = min(s.mostWindow, math.Ceil(float64(s.baseRTT)/float64(packetTime))+float64(2*s.ackEvery))
	}
	if set.Bool("fit_scaling", false, param.Assumed, "whether falcon.scaling defaults to half of what a queue holds") {
		scaling = min(scaling, s.queueTime/2)
	}
	s.base = set.Time("base", base, 0, mostTime, param.Public, "of the target delay; the idle fabric's round trip if that is longer")
	s.perHop = set.Time("per_hop", us, 0, mostTime, param.Public, "added to the target for each switch")
	s.scaling = set.Time("scaling", scaling, 0, mostTime, param.Public, "the most that a small window adds to the target")
	s.start = set.Float("start", start, 0.01, maxSpan, param.Public, "a connection's first window, which its flows share")
	s.leastWindow = set.Float("least_window", 0.01, 0.001, 1, param.Public, "of a flow")
	s.increase = set.Float("increase", 1, 0.001, maxSpan, param.Public, "of a flow's window in a round trip under the target")
	s.decrease = set.Float("decrease", 0.8, 0, 1, param.Public, "of a window, for the share of the delay that is over the target")
	s.mostDecrease = set.Float("most_decrease", 0.5, 0, 0.99, param.Public, "of a window in a round trip, and at a first timeout")
	s.collapseAfter = set.Int("collapse_after", 3, 1, 1000, param.Public, "timeouts in a row that leave a flow the least window")
	s.smoothing = set.Float("smoothing", 0.75, 0, 0.99, param.Public, "the share of its old value that the smoothed round trip keeps")
}

func (s *settings) readNIC(set param.Scope) {
	s.nicStart = set.Float("nic_start", s.mostWindow, 1, maxSpan, param.Assumed, "the first NIC window; Isekai's 64 soon grows to this if hosts never stall")
	s.drain = set.Float("drain", 1, 0.01, 1, param.Ours, "the share of the link's rate at which a host takes data; 1 as in every other fabric")
	s.nicBuffer = set.Size("nic_buffer", units.MiB, 16*engine.MTU, 64*units.MiB, param.Assumed, "for what a slow host has yet to take")
	s.nicTarget = set.Int("nic_target", 15, 1, levels-1, param.Public, "the level of that buffer, in 32nds, above which the NIC window shrinks")
}

func (s *settings) readLoss(set param.Scope) {
	s.rack = set.Bool("rack", true, param.Public, "whether a packet is resent once a later one of its flow has arrived; off in Isekai")
	s.reorder = set.Float("reorder", 0.25, 0, 10, param.Public, "round trips for which RACK lets a packet be late")
	s.probe = set.Bool("tlp", true, param.Public, "whether silence resends the first missing packet; off in Isekai")
	s.probeAfter = set.Time("tlp_after", 50*us, 0, mostTime, param.Public, "the least such silence")
	s.probeRTTs = set.Float("tlp_rtts", 2, 1, 100, param.Public, "round trips that it lasts at least")
	s.timeout = set.Time("timeout", 250*us, us, mostTime, param.Public, "the least age at which a packet is resent regardless")
	s.timeoutRTTs = set.Float("timeout_rtts", 2, 1, 100, param.Public, "round trips that the timeout lasts at least")
	s.retries = set.Int("retries", 100, 0, 1000, param.Assumed, "timeouts of a flow in a row before its connection fails")
}

func (s *settings) readPaths(set param.Scope) {
	s.flows = set.Int("flows", maxFlows, 1, maxFlows, param.Public, "of a connection, each with its own label and window")
	s.mostOpen = set.Choice("schedule", []string{"weighted", "open"}, param.Public,
		"whether packets go round robin, weighted by the flows' windows, or to the flow with the most window open") == "open"
	s.leastShare = 1 / float64(set.Int("weights", 15, 1, 1000, param.Public, "a flow's weight is at least one in so many"))
	s.plb = set.Bool("plb", true, param.Public, "whether a congested flow takes a new label; off in Isekai")
	s.plbOver = set.Float("plb_over", 1.01, 0, 100, param.Public, "times the target, above which a packet saw congestion")
	s.plbShare = set.Float("plb_share", 0.5, 0, 1, param.Public, "of a round's packets that make it congested")
	s.plbRounds = set.Int("plb_rounds", 5, 1, 1000, param.Public, "congested ones in a row before a new label")
	s.repathOnTimeout = set.Bool("prr", true, param.Recalled, "whether a flow that times out takes a new label too")
}
