package tss

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// A domainLabel is what a packet's header tells of its key.
type domainLabel struct {
	SDI, AN, Epoch hdl.UInt
}

func domainLabelOf(r hdl.Record) domainLabel {
	return domainLabel{SDI: r.Get("SDI"), AN: r.Get("AN"), Epoch: r.Get("Epoch")}
}

// A sealLabel is all that a domain puts in a header.
type sealLabel struct {
	Domain domainLabel
	SSI    hdl.UInt
}

// Seal encrypts packets under the keys of abi.TableDomain, each with a fresh nonce, and counts tx_no_key.
// Watched is the number of the domain that [Sealed].Left is to show.
func Seal[M any](parent *hdl.Module, p arch.Params, stores hdl.Flow[arch.Store], watched hdl.UInt,
	requests hdl.Stream[SealRequest[M]], beats hdl.Stream[arch.Beat]) Sealed[M] {
	m := parent.Child("seal", "tss_seal", "Seals packets: finds the domain's key, takes the next nonce, writes the TSS header and encrypts.")
	stores, requests, beats = stores.Into(m, "store"), requests.Into(m, "request"), beats.Into(m, "beat")
	store, domain := arch.StoresTo[abi.Domain](m, "domain", stores, abi.TableDomain, p.Domains)
	derived := hdl.Wire(m, "derived", hdl.Bit{})
	matches := keyTable[sealLabel, SealRequest[M]]{
		size: p.Domains, ways: 1, store: store, derived: derived,
		entry:   entryOf(domain, sealLabel{domainLabelOf(domain), domain.Get("SSI").SwapBytes()}),
		set:     func(r SealRequest[M]) hdl.UInt { return r.Domain },
		matches: func(SealRequest[M], sealLabel) hdl.Bit { return hdl.True },
	}.lookUp(m, "tss_domains", requests)

	k := matches.Data
	stored := hdl.NewFlow(store.Valid, terms{Valid: domain.Flag("Valid"), Limit: domain.Get("Limit"), FirstNonce: domain.Get("FirstNonce")})
	claims := hdl.NewFlow(matches.Fire(), claim{Renews: k.Derive, Keyed: k.Keyed, Domain: k.Index})
	g, left := ration(m, p.Domains, stored, claims, hdl.In(m, "watched", watched))
	k.Keyed = hdl.Let(m, "keyed", k.Derive.Or(g.Granted))

	label, ipv6 := k.Entry.Label, k.Request.IPv6
	fields := hdl.Fields{
		"Type": hdl.Named("TypeTSS", 5, wire.TypeTSS), "AN": label.Domain.AN, "SDI": label.Domain.SDI,
		"Epoch": label.Domain.Epoch, "Counter": g.Nonce,
	}
	short := hdl.Compose[wire.TSS](m, "header", fields)
	fields["SP"], fields["SSI"] = hdl.True, label.SSI
	long := hdl.Compose[wire.TSSWithSSI](m, "long_header", fields)
	header := hdl.Mux(ipv6, long, short.Extend(long.Width()))
	aad := hdl.Cat(long, k.Request.Outer) // the cipher ignores what lies past an IPv4 AAD
	aad = hdl.Cat(aad.From(8*AADBytes), hdl.Mux(ipv6, aad.Field(8*OuterBytes, 8*HeaderBytes), short), aad.Low(8*OuterBytes))
	tasks := hdl.Carry(matches, task[Header[M]]{
		Meta: Header[M]{Meta: k.Request.Meta, Keyed: k.Keyed, TSS: header},
		Job:  k.job(ipv6, k.Request.Length, aad),
	})
	out := gcm(m, sealing, p.Domains, tasks, beats)
	assertNonces(m, tasks.Taken(), k.Entry.IVMask, out)
	assertLimit(m, p.Domains, store, hdl.Only(stored.Data.Valid, stored.Data.Limit), hdl.NewFlow(requests.Fire(), requests.Data.Domain),
		tasks.Fire().And(k.Derive.Not(), k.Keyed))
	hdl.Drive(derived, out.derived.Valid)
	return Sealed[M]{Headers: out.meta.OutOf(m, "header"), Beats: out.beats.OutOf(m, "text"), Tags: out.tags.OutOf(m, "tag"),
		Left: hdl.Out(m, "left", left)}
}
