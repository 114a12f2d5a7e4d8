package responder

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses/target"
	"github.com/uetnic/uetnic/hw/abi"
)

const (
	eventDepth = 32
	// eventCycles is the most from the end of a turn until its last event is in the queue.
	eventCycles = 3
	// eventSlack is the events that may be on their way to the queue as a turn starts, with its own.
	eventSlack = eventCycles + 2
	// writtenBits counts two laps of the largest ring.
	writtenBits = 16
)

// A notice is what every event says, and to whom.
type notice struct {
	Endpoint, Kind      hdl.UInt
	PSN, Gap, PDC, Life hdl.UInt
}

// A detail is what only the event of a packet's own says.
type detail struct {
	Deferred hdl.Bit
	Source   hdl.UInt
	Summary  target.Summary
}

// A posting is an event without its place in the ring.
type posting struct {
	Notice   notice
	Datagram hdl.Bit
	Payload  hdl.UInt
	Detail   detail
}

// A ring is an endpoint's ring of events.
type ring struct {
	Open     hdl.Bit
	SizeLog2 hdl.UInt
	Base     hdl.UInt `doc:"Its address, in events."`
	Written  hdl.UInt
}

// A placedEvent is an event that can be written.
type placedEvent struct {
	Address hdl.UInt `doc:"In events."`
	Phase   hdl.Bit
	Posting posting
}

func eventKind(name string, kind abi.EventKind) hdl.UInt { return hdl.Named("Event"+name, 2, kind) }

// post writes the events of each turn. Fits says that a turn may start.
func post(parent *hdl.Module, p arch.Params, t turn, stores hdl.Flow[arch.Store], noted hdl.Stream[arch.Placed[hdl.Bit]]) (
	notes hdl.Stream[arch.Note[hdl.Bit]], fits hdl.Bit, writes passage) {
	m := parent.Child("events", "pds_events", "Writes each event to the next entry of its endpoint's ring, where "+
		"admission has reserved room. Storing an endpoint restarts its ring, and a closed endpoint's events are dropped.")
	postings := raise(m, t.into(m))
	stored, entry := arch.StoresTo[abi.Endpoint](m, "endpoint", stores.Into(m, "store"), abi.TableEndpoint, p.Endpoints)
	alignBits := hdl.IndexBits(abi.EventBytes)
	fresh := hdl.Capture(m, "fresh", stored.Valid, ring{Open: entry.Flag("Valid"), SizeLog2: entry.Get("EventsLog2"),
		Base: entry.Get("Events").From(alignBits), Written: hdl.Zero(writtenBits)})
	restarts := cells.Latch(m, "restart", stored)

	rings := cells.NewTable(m, "rings", fresh, p.Endpoints,
		cells.Fill(m, "visited", hdl.NewFlow(postings.Valid, postings.Data.Notice.Endpoint), restarts))
	posted, r := cells.Beside(m, "posted", postings), rings.State
	advanced := r
	advanced.Written = r.Written.Plus(1)
	rings.Update(hdl.Mux(posted.Valid, advanced, fresh))

	position := hdl.Let(m, "position", r.Written.And(cells.Below(r.SizeLog2, writtenBits)))
	queues := hdl.Let(m, "queues", posted.Valid.And(r.Open))
	queued, room := cells.Queue(m, "placed_events", hdl.NewFlow(queues, placedEvent{
		Address: r.Base.Add(position.Extend(r.Base.Width())), Phase: r.Written.At(r.SizeLog2).Not(), Posting: posted.Data}), eventDepth, eventSlack)
	notes = hdl.Carry(queued, arch.Note[hdl.Bit]{Meta: hdl.False, Length: hdl.Const(hdl.CountBits(abi.EventBytes), abi.EventBytes),
		Address: queued.Data.Address.AppendZeros(alignBits), Bytes: queued.Data.bytes(m)})

	done := noted.Into(m, "noted").Accept(hdl.True)
	arch.Count(m, "events", done.Valid.And(done.Data.Failed.Not()))
	return notes.OutOf(m, "note"), hdl.Out(m, "fits", room.And(restarts.Valid.Not())), hdl.Out(m, "writes", passage{In: queues, Out: done.Valid})
}

// raise gives a packet's own event as its turn ends, and the watcher's a cycle later.
//
// On a broken PDC both still take the room that admission reserved, but say that the packet failed. The packet that broke the PDC
// may have raised no event, so later ones give a gap-free PSN that is a window old, lest the host take its message for whole.
func raise(m *hdl.Module, t turn) hdl.Flow[posting] {
	packet, from, action := t.packet, t.packet.From, t.packet.Action
	lost := hdl.Let(m, "lost", t.fate.Failed.And(action.Fetches.Not()).Or(t.fate.Late))
	datagram := hdl.Let(m, "datagram", from.Envelope.is(abi.ModeUUD))
	failed := eventKind("Failed", abi.EventFailed)
	gap := hdl.Let(m, "gap", hdl.Mux(t.fate.Late, hdl.Const(16, 1<<16-arch.WindowPSNs), packet.Ack.Snapshot.GapFree.Low(16).Sub(from.Envelope.PSN.Low(16))))

	told := notice{Endpoint: packet.Watcher, Kind: hdl.Mux(lost.Or(packet.Ack.Refused), failed, eventKind("Progress", abi.EventProgress)),
		PSN: from.Envelope.PSN, Gap: gap, PDC: from.Index.Extend(16), Life: packet.Life}
	tells := cells.Stage(m, "told", hdl.NewFlow(t.acts().And(packet.Tells), told))

	own := hdl.Only(datagram.Not(), told)
	own.Endpoint = packet.Endpoint
	own.Kind = hdl.If(lost, failed).ElseIf(action.Carries.Or(action.Defers), eventKind("Packet", abi.EventPacket)).Else(eventKind("Placed", abi.EventPlaced))
	posts := hdl.Let(m, "posts", t.acts().And(action.Posts))
	return hdl.NewFlow(posts.Or(tells.Valid), posting{
		Notice:   hdl.Mux(tells.Valid, tells.Data, own),
		Datagram: t.ends.And(datagram),
		Payload:  hdl.Only(t.ends.And(action.Carries), packet.Length),
		Detail:   hdl.Only(t.ends.And(lost.Not()), detail{Deferred: action.Defers, Source: from.Envelope.From.IP, Summary: packet.Summary}),
	})
}

func (e placedEvent) bytes(m *hdl.Module) hdl.UInt {
	n, d, s := e.Posting.Notice, e.Posting.Detail, e.Posting.Detail.Summary
	return hdl.Compose[abi.Event](m, "entry", hdl.Fields{
		"Source": d.Source, "MatchBits": s.MatchBits, "HeaderData": s.HeaderData, "BufferOffset": s.BufferOffset,
		"Initiator": s.Initiator, "RequestLength": s.RequestLength, "MessageID": s.MessageID,
		"Opcode": s.Opcode, "First": s.First, "Last": s.Last, "HasData": s.HasData, "Deferred": d.Deferred,
		"PSN": n.PSN, "Gap": n.Gap, "PDC": n.PDC, "Life": n.Life, "Kind": n.Kind,
		"Payload": e.Posting.Payload, "Datagram": e.Posting.Datagram, "Phase": e.Phase,
	})
}
