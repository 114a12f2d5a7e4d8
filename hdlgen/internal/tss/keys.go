package tss

import (
	"fmt"

	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// An entry is a key, with a label of type L that says what it is for.
type entry[L any] struct {
	Valid  hdl.Bit
	Label  L
	IVMask hdl.UInt
	Key    hdl.UInt
}

// entryOf reads an abi.Domain or an abi.Key.
func entryOf[L any](r hdl.Record, label L) entry[L] {
	return entry[L]{Valid: r.Flag("Valid"), Label: label, IVMask: r.Get("IVMask"), Key: r.Get("Key")}
}

// A keyTable describes a table of keys, in sets of so many ways, that answers requests of type R.
type keyTable[L, R any] struct {
	size, ways int
	store      hdl.Flow[hdl.UInt] // the index at which to store entry
	entry      entry[L]
	set        func(request R) hdl.UInt
	matches    func(request R, label L) hdl.Bit
	derived    hdl.Bit // the cipher has finished with the stored key
}

// A match is the table's answer to a request, or else a key that was just stored.
type match[L, R any] struct {
	Derive  hdl.Bit `doc:"No request: the key is new."`
	Keyed   hdl.Bit `doc:"The entry is the one wanted."`
	Index   hdl.UInt
	Request R
	Entry   entry[L]
}

// job is the cipher's work for a packet of that length and AAD, or for the new key.
func (k match[L, R]) job(ipv6 hdl.Bit, length, aad hdl.UInt) job {
	size := hdl.Bits(hdl.CountBits(LongAADBytes))
	return job{Derive: k.Derive, Keyed: k.Keyed, Index: k.Index, Length: length, AADLength: hdl.Mux(ipv6, size.Lit(LongAADBytes), size.Lit(AADBytes)),
		AAD: aad, IV: nonceOf(ipv6, aad).Xor(k.Entry.IVMask), Key: k.Entry.Key}
}

// lookUp answers each request two cycles later, one in every three cycles.
func (t keyTable[L, R]) lookUp(parent *hdl.Module, kind string, requests hdl.Stream[R]) hdl.Stream[match[L, R]] {
	m := parent.Child("keys", kind, "Keys in RAM, wiped after reset. All ways of a set are read at once, and the lowest that "+
		"matches wins. A key that is stored goes to the cipher ahead of the next request, so no packet finds it half loaded.")
	store, stored := t.store.Into(m, "store"), hdl.In(m, "entry", t.entry)
	derived := hdl.In(m, "derived", t.derived)
	requests = requests.Into(m, "request")
	wayBits := hdl.CountBits(t.ways) - 1
	sets := t.size / t.ways

	sweep := cells.Sweep(m, "sweep", sets)
	rinsing := hdl.Reg(m.Note("After the sweep, an empty entry goes to the cipher as a new key, which overwrites every register on its way."),
		"rinsing", hdl.True).When(derived, hdl.False).Q
	m.Raise(cells.ClearingFlag, rinsing)
	fresh := cells.Latch(m, "fresh", hdl.NewFlow(store.Valid.Or(sweep.Valid.And(sweep.Data.All())), hdl.Only(sweep.Valid.Not(), store.Data)))
	loading := hdl.Reg(m, "loading", hdl.False)
	loading.When(store.Valid, hdl.True).When(derived, hdl.False)
	cells.Loading(m, loading.Q)
	m.Assert(store.Valid.And(loading.Q.Or(rinsing)).Not(), "a key was stored before the table was ready for it")

	comparing, offered := hdl.Reg(m, "comparing", hdl.False), hdl.Reg(m, "offered", hdl.False)
	free := hdl.Let(m, "free", comparing.Q.Or(offered.Q, sweep.Valid).Not())
	fresh.Accept(free)
	requests.Accept(free.And(fresh.Valid.Not()))
	read := hdl.Let(m, "read", fresh.Fire().Or(requests.Fire()))
	set := hdl.Let(m, "set", hdl.Mux(fresh.Valid, fresh.Data.From(wayBits), t.set(requests.Data)))
	answer := match[L, R]{Derive: hdl.Capture(m, "derive", read, fresh.Valid), Index: hdl.Capture(m, "set", read, set),
		Request: hdl.Capture(m, "request", requests.Fire(), requests.Data)}

	entries, hits := make([]entry[L], t.ways), make([]hdl.Bit, t.ways)
	writeSet := hdl.Let(m, "write_set", hdl.Mux(sweep.Valid, sweep.Data, store.Data.From(wayBits)))
	for i := range entries {
		name, write := fmt.Sprint("way", i), store.Valid
		if t.ways > 1 {
			write = write.And(store.Data.Low(wayBits).Is(i))
		}
		ram := hdl.NewRAM(m, name, stored, sets, cells.StyleFor(sets))
		ram.Write(sweep.Valid.Or(write), writeSet, hdl.Mux(sweep.Valid, hdl.ZeroOf(stored), stored))
		entries[i] = ram.Read(name, read, set)
		hits[i] = entries[i].Valid.And(t.matches(answer.Request, entries[i].Label))
	}
	hit := hdl.Capture(m, "hits", comparing.Q, hdl.Join(hits))
	answer.Keyed, answer.Entry = answer.Derive.Or(hit.Any()), entries[0]
	if t.ways > 1 {
		// The host stores nothing more until the new key has passed, so its index still holds.
		way := hdl.Let(m, "way", hdl.Mux(answer.Derive, fresh.Data.Low(wayBits), cells.FirstSet(hit)))
		answer.Index, answer.Entry = hdl.Cat(answer.Index, way), hdl.Pick(way, entries)
	}

	out := hdl.NewStream(m, "match", offered.Q, answer)
	comparing.Next(read)
	offered.When(comparing.Q, hdl.True).When(out.Ready, hdl.False)
	cells.Busy(m, comparing.Q.Or(offered.Q))
	return out.OutOf(m, "match")
}

// tscBits is the width of a header's epoch and counter together.
const tscBits = 64

// nonceOf is the IV before its mask: the source's identifier and the TSC. Over IPv6 these end the AAD;
// over IPv4 the identifier is the address, which starts it.
func nonceOf(ipv6 hdl.Bit, aad hdl.UInt) hdl.UInt {
	return hdl.Mux(ipv6, aad.From(8*LongAADBytes-ivBits), hdl.Cat(aad.Field(8*AADBytes-tscBits, tscBits), aad.Low(ivBits-tscBits)))
}
