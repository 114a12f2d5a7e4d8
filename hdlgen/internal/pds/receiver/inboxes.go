package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

const (
	// creditBits is the width of the counts in an abi.Credit.
	creditBits = 16
	// settleCycles exceeds the time from a look at an inbox's counts to their update.
	settleCycles = 4
)

// An inbox is the part of an abi.Endpoint that describes its two rings.
type inbox struct {
	Open                  hdl.Bit
	EventsLog2, UnitsLog2 hdl.UInt
	Payloads              hdl.UInt `doc:"The address of the ring, in units."`
}

// A restock is the host's store to an endpoint.
type restock struct {
	Endpoint hdl.UInt
	Inbox    inbox
}

// An allowance is the host's last credit for one ring.
type allowance struct {
	Returned hdl.UInt
	Limit    hdl.UInt `doc:"That plus the ring's size: how far the count of what was taken may go."`
}

// An offer is a credit for one ring, with what it takes to check it.
type offer struct {
	Claimed, Lent hdl.UInt `doc:"Both are counted from the last credit."`
	Allowance     allowance
}

// A parcel is what a packet would bring to an inbox.
type parcel struct {
	Endpoint, Length hdl.UInt
}

// A berth is a packet's view of its endpoint's ring of payloads.
type berth struct {
	Open                hdl.Bit
	Taken, Free, Wanted hdl.UInt
	UnitsLog2, Payloads hdl.UInt
}

// A vacancy is the room that a packet finds.
type vacancy struct {
	Event, Payload hdl.Bit `doc:"In the inbox of its endpoint."`
	WatcherOpen    hdl.Bit
	WatcherEvent   hdl.Bit
}

// A ledger is the counts of one ring of every inbox.
type ledger struct {
	m       *hdl.Module
	name    string
	taken   *hdl.RAM[hdl.UInt]
	allowed *hdl.RAM[allowance]
}

func newLedger(m *hdl.Module, name string, endpoints int) ledger {
	count := hdl.Bits(creditBits)
	return ledger{m, name, hdl.NewRAM(m, name+"_taken", count, endpoints, hdl.Distributed),
		hdl.NewRAM(m, name+"_allowed", allowance{count, count}, endpoints, hdl.Distributed)}
}

func (l ledger) look(who string, endpoint hdl.UInt) (taken hdl.UInt, allowed allowance) {
	return l.taken.Peek(who+"_"+l.name+"_taken", endpoint), l.allowed.Peek(who+"_"+l.name+"_allowed", endpoint)
}

func allow(returned, sizeLog2 hdl.UInt) allowance {
	return allowance{Returned: returned, Limit: returned.Add(cells.OneHot(sizeLog2, creditBits))}
}

// offer holds a credit in the cycle after it comes.
func (l ledger) offer(comes hdl.Bit, endpoint, returned, sizeLog2 hdl.UInt) offer {
	taken, old := l.look("credited", endpoint)
	return hdl.Capture(l.m, l.name+"_offer", comes, offer{Claimed: returned.Sub(old.Returned), Lent: taken.Sub(old.Returned), Allowance: allow(returned, sizeLog2)})
}

type inboxInputs struct {
	stores  hdl.Flow[arch.Store]
	credits hdl.Flow[arch.Credit]
	parcels hdl.Flow[parcel]
	watcher hdl.UInt // in cycles 2 to 5
	fate    fate     // in cycles 4 and 5
}

// inboxes gives a parcel's vacancy in cycle 3, and its payload's address in cycles 4 to 7.
func inboxes(parent *hdl.Module, p arch.Params, in inboxInputs) (room vacancy, address hdl.UInt) {
	m := parent.Child("inboxes", "pds_inboxes", "Reserves room in the endpoints' inboxes. Admission counts what it takes, and the "+
		"host what it returns, each in a RAM of its own. A credit that goes back, or returns more than was taken, is ignored.\n\n"+
		"An endpoint that is stored counts as closed until the packets that had looked at it have taken their room. Then its counts restart.")
	watcher, f, parcels := hdl.In(m, "watcher", in.watcher), hdl.In(m, "fate", in.fate), in.parcels.Into(m, "parcel")
	own, after := hdl.Capture(m, "held", parcels.Valid, parcels.Data), pace(m, "held", parcels.Valid, 5)
	unitBits := hdl.IndexBits(abi.PayloadUnit)

	at, e := arch.StoresTo[abi.Endpoint](m, "endpoint", in.stores.Into(m, "store"), abi.TableEndpoint, p.Endpoints)
	stored := cells.Latch(m, "restock", hdl.NewFlow(at.Valid, restock{Endpoint: at.Data,
		Inbox: inbox{Open: e.Flag("Valid"), EventsLog2: e.Get("EventsLog2"), UnitsLog2: e.Get("UnitsLog2"), Payloads: e.Get("Payloads").From(unitBits)}}))
	settling := hdl.Reg(m, "settling", hdl.Zero(settleCycles))
	settling.Next(hdl.Cat(settling.Q.Low(settleCycles-1), at.Valid))
	entries := hdl.NewRAM(m, "entries", stored.Data.Inbox, p.Endpoints, hdl.Distributed)
	entry := func(who string, endpoint hdl.UInt) inbox {
		i := entries.Peek(who+"_inbox", endpoint)
		i.Open = i.Open.And(stored.Valid.And(stored.Data.Endpoint.Eq(endpoint)).Not())
		return i
	}
	events, units := newLedger(m, "events", p.Endpoints), newLedger(m, "units", p.Endpoints)

	// Cycle 1 looks at the payloads, and cycle 2 at the events, which the last packet may have taken as late as cycle 1.
	i := entry("own", own.Endpoint)
	taken, allowed := units.look("own", own.Endpoint)
	b := hdl.Capture(m, "berth", after[1], berth{Open: i.Open, Taken: taken, Free: allowed.Limit.Sub(taken), UnitsLog2: i.UnitsLog2, Payloads: i.Payloads,
		Wanted: own.Length.Extend(creditBits).Plus(abi.PayloadUnit - 1).Shr(unitBits)})
	ownEvents, ownAllowed := events.look("own", own.Endpoint)
	watcherEvents, watcherAllowed := events.look("watcher", watcher)
	room = hdl.Capture(m, "vacancy", after[2], vacancy{Event: b.Open.And(ownEvents.Ne(ownAllowed.Limit)), Payload: b.Wanted.Le(b.Free),
		WatcherOpen: entry("watcher", watcher).Open, WatcherEvent: watcherEvents.Ne(watcherAllowed.Limit)})
	offset := b.Taken.And(cells.Below(b.UnitsLog2, creditBits)).Extend(b.Payloads.Width())
	address = hdl.Capture(m, "unit_address", after[3], b.Payloads.Add(offset)).AppendZeros(unitBits)

	credits := cells.Stage(m, "credit", in.credits.Into(m, "credit"))
	c := credits.Data
	sizes := entry("credited", c.Endpoint)
	forEvents, forUnits := events.offer(credits.Valid, c.Endpoint, c.Events, sizes.EventsLog2), units.offer(credits.Valid, c.Endpoint, c.Units, sizes.UnitsLog2)
	offered := cells.Stage(m, "offered", hdl.NewFlow(credits.Valid.And(sizes.Open), c.Endpoint))
	honest := hdl.Let(m, "honest", offered.Valid.And(forEvents.Claimed.Le(forEvents.Lent), forUnits.Claimed.Le(forUnits.Lent)))

	// Packets write in two cycles of four, and credits never in two that follow each other, so a restart soon finds its turn.
	posts, tells := hdl.Let(m, "posts", after[4].And(f.Posts)), hdl.Let(m, "tells", after[5].And(f.Tells))
	restarts := hdl.Let(m, "restarts", stored.Accept(settling.Q.Any().Or(posts, tells, offered.Valid).Not()).Valid)
	r, zero := stored.Data, hdl.Zero(creditBits)
	entries.Write(restarts, r.Endpoint, r.Inbox)
	events.taken.Write(restarts.Or(posts, tells), hdl.If(posts, own.Endpoint).ElseIf(tells, watcher).Else(r.Endpoint),
		hdl.If(posts, hdl.Capture(m, "own_events", after[2], ownEvents.Plus(1))).
			ElseIf(tells, hdl.Capture(m, "watcher_events", after[2], watcherEvents.Plus(1))).Else(zero))
	units.taken.Write(restarts.Or(posts.And(f.Carries)), hdl.Mux(posts, own.Endpoint, r.Endpoint), hdl.Only(posts, b.Taken.Add(b.Wanted)))
	credited := hdl.Let(m, "credited", hdl.Mux(offered.Valid, offered.Data, r.Endpoint))
	events.allowed.Write(restarts.Or(honest), credited, hdl.Mux(offered.Valid, forEvents.Allowance, allow(zero, r.Inbox.EventsLog2)))
	units.allowed.Write(restarts.Or(honest), credited, hdl.Mux(offered.Valid, forUnits.Allowance, allow(zero, r.Inbox.UnitsLog2)))
	return hdl.Out(m, "vacancy", room), hdl.Out(m, "address", address)
}
