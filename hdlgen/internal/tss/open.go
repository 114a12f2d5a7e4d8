package tss

import (
	"encoding/binary"
	"fmt"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// A keyName is what a packet says of its key.
type keyName struct {
	Label  domainLabel
	Source hdl.UInt `doc:"The IPv4 address or the SSI, as a number."`
}

// A keyLabel says which packets a receive key opens, and for which domain.
type keyLabel struct {
	Domain hdl.UInt
	Name   keyName
}

// A namedRequest is a request with its header parsed.
type namedRequest[M any] struct {
	Name    keyName
	Request OpenRequest[M]
}

// A pendingVerdict is a Verdict without its tag, and before the horizon.
type pendingVerdict[M any] struct {
	Meta     M
	Keyed    hdl.Bit
	Domain   hdl.UInt
	Sighting sighting
}

// Open decrypts packets under the keys of abi.TableKey, and counts rx_key_miss. A key whose domain is out of range is not valid.
func Open[M any](parent *hdl.Module, p arch.Params, stores hdl.Flow[arch.Store], clock Clock,
	requests hdl.Stream[OpenRequest[M]], beats hdl.Stream[arch.Beat]) Opened[M] {
	m := parent.Child("open", "tss_open", "Opens packets: finds the key that the TSS header and the source name, decrypts, "+
		"and works out the tag. Nothing vouches for the plaintext until that has been compared with the ICV.")
	stores, requests, beats = stores.Into(m, "store"), requests.Into(m, "request"), beats.Into(m, "beat")
	store, key := arch.StoresTo[abi.Key](m, "key", stores, abi.TableKey, p.Keys)
	stored := entryOf(key, keyLabel{Domain: key.Get("Domain").Resize(hdl.IndexBits(p.Domains)),
		Name: keyName{Label: domainLabelOf(key), Source: key.Get("Source").SwapBytes()}})
	stored.Valid = stored.Valid.And(arch.InRange(key.Get("Domain"), p.Domains))

	header := hdl.Parse[wire.TSS](m, "header", requests.Data.AAD.From(8*OuterBytes))
	long := hdl.Parse[wire.TSSWithSSI](m, "long_header", requests.Data.AAD.From(8*LongOuterBytes))
	name := hdl.Mux(requests.Data.IPv6, keyName{Label: domainLabelOf(long), Source: long.Get("SSI")},
		keyName{Label: domainLabelOf(header), Source: requests.Data.AAD.Low(32).SwapBytes()})
	derived := hdl.Wire(m, "derived", hdl.Bit{})
	matches := keyTable[keyLabel, namedRequest[M]]{
		size: p.Keys, ways: abi.KeyWays, store: store, entry: stored, derived: derived,
		set:     func(r namedRequest[M]) hdl.UInt { return r.Name.set(p.Keys) },
		matches: func(r namedRequest[M], l keyLabel) hdl.Bit { return hdl.Pack(r.Name).Eq(hdl.Pack(l.Name)) },
	}.lookUp(m, "tss_keys", hdl.Carry(requests, namedRequest[M]{Name: name, Request: requests.Data}))

	k := matches.Data
	name, request := k.Request.Name, k.Request.Request
	miss := hdl.NewFlow(matches.Fire().And(k.Keyed.Not()), name).Stage(m, "missed")
	found := hdl.Let(m, "found", matches.Fire().And(k.Derive.Not(), k.Keyed))
	m.Assert(found.Not().Or(k.Entry.Valid.And(hdl.Pack(k.Entry.Label.Name).Eq(hdl.Pack(name)))), "a packet was given a key that it did not name")
	m.Cover(found, "a key is found")
	arch.Count(m, "rx_key_miss", miss.Valid)
	report := hdl.Compose[abi.KeyMiss](m, "miss", hdl.Fields{"Source": miss.Data.Source.SwapBytes(),
		"SDI": miss.Data.Label.SDI, "AN": miss.Data.Label.AN, "Epoch": miss.Data.Label.Epoch})

	nonce := nonceOf(request.IPv6, request.AAD) // it ends like a header
	seen := sighting{Index: k.Index, Counter: hdl.Parse[wire.TSS](m, "nonce", nonce).Get("Counter")}
	out := gcm(m, opening, p.Keys, hdl.Carry(matches, task[pendingVerdict[M]]{
		Meta: pendingVerdict[M]{Meta: request.Meta, Keyed: k.Keyed, Domain: k.Entry.Label.Domain, Sighting: seen},
		Job:  k.job(request.IPv6, request.Length, request.AAD),
	}), beats)
	hdl.Drive(derived, out.derived.Valid)
	ends := hdl.Let(m, "ends", out.beats.Valid.And(out.beats.Data.Last))
	v := hdl.Capture(m.Note("Of the packet that ended last; the next may start before its tag is known."), "ended", ends, out.meta.Data)
	for i := range TagDelay(p) - horizonCycles {
		ends = hdl.Delay(m, fmt.Sprint("ends_", i), ends)
	}
	// A new key follows its predecessor's last packet through the cipher, and so reaches the horizon just after that has left.
	renewed, accepted := out.derived.Stage(m, "renewed"), hdl.Wire(parent, "open_accepted", hdl.Bit{})
	stale, moved := horizon(m, p.Keys, hdl.In(m, "clock", clock), hdl.NewFlow(ends, v.Sighting), hdl.In(m, "accepted", accepted), renewed)
	m.Assert(stale.Valid.Xor(out.tags.Valid).Not(), "the horizon and the cipher are out of step")
	verdict := Verdict[M]{Meta: v.Meta, Keyed: v.Keyed, Stale: v.Keyed.And(stale.Data), Domain: v.Domain, Tag: out.tags.Data}
	return Opened[M]{
		Beats:    out.beats.OutOf(m, "text"),
		Verdicts: hdl.NewFlow(out.tags.Valid, verdict).OutOf(m, "verdict"),
		Accepted: accepted,
		Moved:    hdl.Observe(parent, moved),
		Misses:   hdl.NewFlow(miss.Valid, report).OutOf(m, "miss"),
	}
}

// set is the number of the name's set in a table of so many keys. abi.Key.Set is linear, so its
// answers for single bits give the bits of the name that each bit of the set is the parity of.
func (n keyName) set(keys int) hdl.UInt {
	set := make([]hdl.Bit, hdl.IndexBits(keys/abi.KeyWays))
	for row := range set {
		taps := func(field hdl.UInt, alone func(bit uint32) abi.Key) hdl.UInt {
			var mask uint32
			for i := range field.Width() {
				k := alone(1 << i)
				mask |= uint32(k.Set(keys)/abi.KeyWays>>row&1) << i
			}
			return field.And(hdl.Const(field.Width(), mask))
		}
		set[row] = hdl.Cat(
			taps(n.Label.SDI, func(bit uint32) abi.Key { return abi.Key{SDI: bit} }),
			taps(n.Label.AN, func(bit uint32) abi.Key { return abi.Key{AN: uint8(bit)} }),
			taps(n.Label.Epoch, func(bit uint32) abi.Key { return abi.Key{Epoch: uint16(bit)} }),
			taps(n.Source, func(bit uint32) abi.Key { return abi.Key{Source: [4]byte(binary.BigEndian.AppendUint32(nil, bit))} }),
		).Parity()
	}
	return hdl.Join(set)
}
