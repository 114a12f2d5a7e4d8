package eth

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// patience is about how long the loop waits for a lull before it asks for less, in the times of a longest packet.
const patience = 16

// queued is packets that wait for the CRC or the cipher.
type queued struct {
	openings hdl.Stream[opening]
	beats    hdl.Stream[arch.Beat]
	endings  hdl.Stream[ending]
}

// asReceived is the loop's packets as if the card had received them from itself.
func (l loop) asReceived(p arch.Params, mode format, self station) queued {
	s, e := l.starts.Data, l.ends.Data
	own := hdl.Mux(mode.IPv6, self.IP, self.IP.Low(32).Extend(arch.IPBits))
	return queued{
		openings: hdl.Carry(l.starts, opening{Length: s.Length, Covered: coveredBytes(mode, self.IP, self.IP, s.Headers)}),
		beats:    l.beats,
		endings: hdl.Carry(l.ends, ending{Trailer: e.Trailer, Arrival: arch.Arrival{
			Good: hdl.True, Trimmed: hdl.False, TrimmedLastHop: hdl.False, Marked: hdl.False, Entropy: e.Entropy, Length: e.Length,
			From: arch.Peer{MAC: self.MAC, IP: own, Domain: hdl.ZeroOf(arch.Index(p.Domains))},
		}}),
	}
}

// A demand is what decides whose packets are checked next.
type demand struct {
	Steady               hdl.Bit `doc:"The format is not about to change."`
	WireWaits, LoopWaits hdl.Bit
	Stored, Fetched      hdl.Bit `doc:"A beat from the wire enters its queue, and one leaves it."`
	Full                 hdl.Bit `doc:"The wire alone has filled that queue."`
	Offered, Opens       hdl.Bit `doc:"A packet's check is asked for, and begins."`
	Length               hdl.UInt
	Judged               hdl.Bit `doc:"A packet's check ends."`
	LinkRate             hdl.UInt
}

// A turn says whose packets are checked: the loop's if a bit is set, and otherwise the wire's.
type turn struct {
	Next    hdl.Bit `doc:"The side that may begin a check, once it is the current one."`
	Current hdl.Bit `doc:"The side whose packets are being checked."`
}

// admit merges the loop's packets with the wire's. The turn changes only while none is being checked.
func admit(m *hdl.Module, t turn, fromLoop, fromWire queued) queued {
	return queued{
		openings: cells.Select(m, "opening", t.Current, fromLoop.openings, fromWire.openings).Gate(m, "admitted", t.Next.Xor(t.Current).Not()),
		beats:    cells.Select(m, "beat", t.Current, fromLoop.beats, fromWire.beats),
		endings:  cells.Select(m, "ending", t.Current, fromLoop.endings, fromWire.endings),
	}
}

// takeTurns decides between the loop and the wire.
func takeTurns(parent *hdl.Module, p arch.Params, d demand) turn {
	m := parent.Child("turns", "port_turns", "Shares the CRC and the cipher between the wire, which cannot wait, and the loop, which "+
		"can. The loop gets a turn when no packet from the wire is queued, and as long as both together stay within what the "+
		"host's bus must take: the link's rate and an eighth. If it has waited long, it gets one packet through whenever the "+
		"wire's queue can bear that, or is overflowing anyway.")
	d = hdl.In(m, "demand", d)
	depth, longest := queueSize(p)
	next, current := hdl.Reg(m, "next", hdl.False), hdl.Reg(m, "current", hdl.False)
	checking := hdl.Reg(m.Note("Packets between the start of their check and its end."), "checking", hdl.Zero(hdl.CountBits(2*loopPackets)))
	checking.When(d.Opens.Or(d.Judged), cells.Step(checking.Q, d.Opens, d.Judged))
	current.When(checking.Q.Any().Or(d.Opens).Not(), next.Q)

	level := hdl.Reg(m.Note("Beats from the wire that wait."), "level", hdl.Zero(hdl.CountBits(2*depth)))
	level.When(d.Stored.Or(d.Fetched), cells.Step(level.Q, d.Stored, d.Fetched))
	waited := hdl.Reg(m.Note("Cycles since the loop's last packet, while another waits."), "waited", hdl.Zero(hdl.CountBits(patience*longest)))
	overdue := waited.Q.Top()
	served := hdl.Let(m, "served", d.Opens.And(current.Q))
	waited.When(served.Or(d.LoopWaits.Not()), hdl.ZeroOf(waited.Q)).When(overdue.Not(), waited.Q.Plus(1))
	bearable := hdl.Delay(m, "bearable", level.Q.Lt(level.Q.Lit(longest)).Or(d.Full))

	lull := hdl.Let(m, "lull", d.WireWaits.Not().And(paceHost(m, d)))
	begins := d.LoopWaits.And(lull.Or(overdue.And(bearable)))
	// The loop keeps its turn between its packets while the wire is silent, and until its first has begun.
	owed := hdl.Reg(m.Note("The loop has not yet used its turn."), "owed", hdl.False)
	owed.When(next.Q.Not(), hdl.True).When(served, hdl.False)
	next.When(d.Offered.Not().Or(d.Opens), d.Steady.And(hdl.Mux(next.Q, owed.Q.And(served.Not()).Or(lull.And(d.LoopWaits.Or(checking.Q.Any()))), begins)))
	cells.Busy(m, next.Q.Or(current.Q))
	return hdl.Out(m, "turn", turn{Next: next.Q, Current: current.Q})
}

// paceHost reports whether the host's bus has about caught up with the packets checked. It rests while nothing loops.
func paceHost(m *hdl.Module, d demand) hdl.Bit {
	const fraction, bits, leadBytes = 8, arch.LengthBits + 2, 1024
	backlog := hdl.Reg(m.Note("Bytes beyond the rate, in 1/256ths; negative for none."), "backlog", hdl.Ones(fraction+bits+1))
	behind := backlog.Q.Top().Not()
	watching := hdl.Let(m, "watching", d.LoopWaits.Or(behind))
	rate := hdl.Mux(d.LinkRate.Any(), d.LinkRate, hdl.Ones(d.LinkRate.Width())).Extend(fraction + bits + 1) // 0 means no limit
	drain := hdl.Capture(m, "drain", watching, rate.Add(rate.Shr(3)))
	added := hdl.NewFlow(d.Opens.And(watching, backlog.Q.Field(fraction+bits-1, 2).Is(1).Not()), d.Length).Stage(m, "added")
	backlog.When(added.Valid.Or(behind), backlog.Q.Add(hdl.Mux(added.Valid, added.Data.AppendZeros(fraction).Extend(fraction+bits+1), hdl.ZeroOf(drain))).
		Sub(hdl.Mux(behind, drain, hdl.ZeroOf(drain))))
	cells.Busy(m, behind)
	return hdl.Delay(m, "caught_up", behind.And(backlog.Q.From(fraction+hdl.IndexBits(leadBytes)).Any()).Not())
}
