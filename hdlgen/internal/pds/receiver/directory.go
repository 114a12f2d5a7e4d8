package receiver

import (
	"fmt"
	"math/rand/v2"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/pds/responder"
)

// ways is the number of entries in a set of the directory.
const ways = 4

// An owner is the initiator's name for a PDC.
type owner struct {
	IP, Domain, PDC hdl.UInt
}

func ownerOf(e responder.Envelope) owner {
	return owner{IP: e.From.IP, Domain: e.From.Domain, PDC: e.PeerPDC}
}

func (o owner) is(other owner) hdl.Bit { return hdl.Pack(o).Eq(hdl.Pack(other)) }

// A listing is an entry of the directory.
type listing struct {
	Valid hdl.Bit
	Index hdl.UInt
	Owner owner
}

// A search looks for an owner's PDC.
type search struct {
	Create hdl.Bit `doc:"List a free PDC if the owner has none."`
	Owner  owner
}

// A match is the result of a search. Its index has meaning only if one of the bits is set.
type match struct {
	Listed, Created hdl.Bit
	Index           hdl.UInt
	Seat            seat `doc:"Of a PDC that was created."`
}

// directory gives the result of each search two cycles later, and only then. It returns each PDC that it has removed.
func directory(parent *hdl.Module, p arch.Params, in hdl.Flow[search], free hdl.Stream[hdl.UInt], removals hdl.Stream[removal]) (match, hdl.Flow[hdl.UInt]) {
	m := parent.Child("directory", "pds_directory", "Finds a SYN's PDC by its owner, in a hash table of four ways, "+
		"and lists new ones. An entry is written before the next search reads its set.")
	in, free = in.Into(m, "search"), free.Into(m, "free_pdc")
	wanted, after := follow(m, "wanted", in, 2)
	set := hdl.Let(m, "set", setOf(in.Data.Owner, hdl.IndexBits(p.PDCs)))
	searched := hdl.Capture(m, "searched", in.Valid, set)

	reserved := hdl.Reg(m.Note("A free PDC is at hand."), "reserved", hdl.False)
	spare := hdl.Capture(m, "spare", free.Accept(reserved.Q.Not()).Valid, free.Data)
	sweep := cells.Sweep(m, "sweep", p.PDCs)
	removed := removals.Into(m, "removal").Accept(after[2].Not())
	written := hdl.Let(m, "written_set", hdl.If(sweep.Valid, sweep.Data).ElseIf(after[2], searched).Else(removed.Data.Seat.Row))
	entry := hdl.Let(m, "entry", listing{Valid: sweep.Valid.Not().And(after[2]), Index: spare, Owner: wanted.Owner})
	fill := hdl.Wire(m.Note("The way that takes the entry."), "fill", hdl.Bits(ways))

	hits, vacant, indexes := make([]hdl.Bit, ways), make([]hdl.Bit, ways), make([]hdl.UInt, ways)
	for i := range ways {
		ram := hdl.NewRAM(m, fmt.Sprint("way_", i), entry, p.PDCs, cells.StyleFor(p.PDCs))
		ram.Write(sweep.Valid.Or(fill.Bit(i)), written, entry)
		l := ram.Read(fmt.Sprint("listing_", i), in.Valid, set)
		hits[i], vacant[i], indexes[i] = l.Valid.And(l.Owner.is(wanted.Owner)), l.Valid.Not(), l.Index
	}
	hit, vacancies := hdl.Capture(m, "hit", after[1], hdl.Join(hits)), hdl.Capture(m, "vacancies", after[1], hdl.Join(vacant))

	created := hdl.Let(m, "created", after[2].And(wanted.Create, hit.Any().Not(), vacancies.Any(), reserved.Q))
	way := hdl.Let(m, "way", cells.FirstSet(vacancies))
	hdl.Drive(fill, hdl.Only(created, cells.OneHot(way, ways)).Or(hdl.Only(removed.Valid, cells.OneHot(removed.Data.Seat.Way, ways))))
	reserved.When(free.Fire(), hdl.True).When(created, hdl.False)
	return hdl.Out(m, "match", match{Listed: after[2].And(hit.Any()), Created: created,
			Index: hdl.Mux(hit.Any(), hdl.Pick(cells.FirstSet(hit), indexes), spare), Seat: seat{searched, way}}),
		hdl.NewFlow(removed.Valid, removed.Data.Index).Stage(m, "freed").OutOf(m, "freed")
}

// setOf hashes an owner. Its PDC number fills the set's number from the bottom, so one peer's consecutive
// PDCs never share a set. Its address, folded to 32 bits, fills it from the top, so that neither do those of neighbouring
// peers while the two fit side by side; each address bit also flips a fixed random choice of the bits below.
func setOf(o owner, bits int) hdl.UInt {
	words := o.IP.Split(32)
	peer := hdl.Cat(o.Domain, words[0].Xor(words[1]).Xor(words[2]).Xor(words[3]).SwapBytes())
	choices := rand.NewPCG(1, 1)
	hash := make([]hdl.Bit, bits)
	for i := range bits {
		taps := choices.Uint64() & (1<<peer.Width() - 1)
		taps = taps&^(1<<bits-1<<i) | 1<<i
		hash[bits-1-i] = peer.And(hdl.Const(peer.Width(), taps)).Parity()
	}
	return o.PDC.Low(bits).Xor(hdl.Join(hash))
}
