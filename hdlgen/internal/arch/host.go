package arch

import (
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// Settings is abi.Settings, field for field. All come straight from registers.
type Settings struct {
	Enable                            hdl.Bit `doc:"The host has enabled the card, and it is ready."`
	IPv6                              hdl.Bit
	MTU, VLAN, Priority               hdl.UInt
	Protection, MAC, UDPPort          hdl.UInt
	DSCPData, DSCPResend, DSCPControl hdl.UInt
	DSCPTrimmed, DSCPTrimmedLast      hdl.UInt
	AckBytes, Seed, LinkRate          hdl.UInt
	ReplayPeriod                      hdl.UInt
	IgnoreTrimmed                     hdl.Bit
	ReorderTime, ProbeTime, RetryTime hdl.UInt
	ShortageTime, MaxRetries          hdl.UInt
	PatrolTime                        hdl.UInt
	IdlePatrols, StalePatrols         hdl.UInt
	IP, ResponseWindow                hdl.UInt
	NSCC, RCCC                        hdl.Bit
	Spraying, CreditRate              hdl.UInt
	Tuning                            Tuning
}

// Tuning is the settings that only NSCC reads.
type Tuning struct {
	CardTime, BaseTime, TargetTime, QuickTime, CalmTime   hdl.UInt
	WindowGain, Alpha, FairGain, Eta, FastGain, QuickGate hdl.UInt
}

// ParseSettings reads the settings from the bytes of their registers.
func ParseSettings(m *hdl.Module, name string, bytes hdl.UInt) Settings {
	r := hdl.Parse[abi.Settings](m, name, bytes)
	return Settings{
		Enable: r.Flag("Enable"), Protection: r.Get("Protection"), MAC: r.Get("MAC"), UDPPort: r.Get("UDPPort"), IP: r.Get("IP"),
		IPv6: r.Flag("IPv6"), MTU: r.Get("MTU"), VLAN: r.Get("VLAN"), Priority: r.Get("Priority"),
		DSCPData: r.Get("DSCPData"), DSCPResend: r.Get("DSCPResend"), DSCPControl: r.Get("DSCPControl"),
		DSCPTrimmed: r.Get("DSCPTrimmed"), DSCPTrimmedLast: r.Get("DSCPTrimmedLast"),
		AckBytes: r.Get("AckBytes"), Seed: r.Get("Seed"), LinkRate: r.Get("LinkRate"),
		ReplayPeriod: r.Get("ReplayPeriod"), IgnoreTrimmed: r.Flag("IgnoreTrimmed"),
		ReorderTime: r.Get("ReorderTime"), ProbeTime: r.Get("ProbeTime"), RetryTime: r.Get("RetryTime"),
		ShortageTime: r.Get("ShortageTime"), MaxRetries: r.Get("MaxRetries"),
		PatrolTime: r.Get("PatrolTime"), IdlePatrols: r.Get("IdlePatrols"), StalePatrols: r.Get("StalePatrols"),
		ResponseWindow: r.Get("ResponseWindow"), NSCC: r.Flag("NSCC"), RCCC: r.Flag("RCCC"), Spraying: r.Get("Spraying"), CreditRate: r.Get("CreditRate"),
		Tuning: Tuning{r.Get("CardTime"), r.Get("BaseTime"), r.Get("TargetTime"), r.Get("QuickTime"), r.Get("CalmTime"),
			r.Get("WindowGain"), r.Get("Alpha"), r.Get("FairGain"), r.Get("Eta"), r.Get("FastGain"), r.Get("QuickGate")},
	}
}

// Secure reports whether packets are sealed.
func (s Settings) Secure() hdl.Bit { return s.Protection.Is(int(abi.ProtectTSS)) }

// Credited reports whether this card's RUD and ROD packets need receiver credit.
func (s Settings) Credited(p Params) hdl.Bit {
	if !p.RCCC {
		return hdl.False
	}
	return s.RCCC
}

// ByMTU builds a value for each payload MTU, and picks the one that the setting mtu names.
func ByMTU[T any](mtu hdl.UInt, build func(bytes int) T) T {
	var options []T
	for bytes := abi.MinMTU; bytes <= abi.MaxMTU; bytes *= 2 {
		options = append(options, build(bytes))
	}
	return hdl.Pick(mtu, options)
}

// FullPayload is the payload of a full packet under the setting mtu.
func FullPayload(mtu hdl.UInt) hdl.UInt {
	return ByMTU(mtu, func(bytes int) hdl.UInt { return hdl.Const(LengthBits, bytes) })
}

// NominalBytes is what a packet of that length, from its PDS header on, counts for in a window:
// its UDP length plus 40. Both ends must agree on it.
func (s Settings) NominalBytes(length hdl.UInt) hdl.UInt {
	const plain, crc, tss, ssi = 8 + 40, 4, 12 + 16, 4
	return length.Add(hdl.If(s.Secure(), hdl.Mux(s.IPv6, length.Lit(plain+tss+ssi), length.Lit(plain+tss))).
		ElseIf(s.Protection.Is(int(abi.ProtectNone)), length.Lit(plain)).Else(length.Lit(plain + crc)))
}

// A Store is the host's write to a table. Its index is in range. None comes while the card clears
// its tables or reports cells.Loading, nor within 16 cycles of the last.
type Store struct {
	Table, Index hdl.UInt
	Entry        hdl.UInt `doc:"The bytes of the table's entry."`
}

// StoreShape is the shape of a Store.
func StoreShape() Store {
	return Store{Table: hdl.Bits(4), Index: hdl.Bits(16), Entry: hdl.Bits(8 * abi.EntryBytes)}
}

// StoresTo picks the stores to one table of n entries, whose entries are of type E.
// It returns the index and the entry's fields.
func StoresTo[E any](m *hdl.Module, name string, stores hdl.Flow[Store], table abi.Table, n int) (hdl.Flow[hdl.UInt], hdl.Record) {
	hit := hdl.Let(m, name+"_store", stores.Valid.And(stores.Data.Table.Is(int(table))))
	return hdl.NewFlow(hit, stores.Data.Index.Low(hdl.IndexBits(n))), hdl.Parse[E](m, name, stores.Data.Entry)
}

// A Ticket names an operation to the host.
type Ticket struct {
	Endpoint hdl.UInt
	Slot     hdl.UInt `doc:"Among all the card's work slots; unique while the operation lasts."`
}

// TicketShape is the shape of a Ticket.
func (p Params) TicketShape() Ticket {
	return Ticket{Endpoint: Index(p.Endpoints), Slot: Index(p.WorkSlots)}
}

// An Origin is who sends, as the endpoint's entry says; a descriptor has no say in it.
type Origin struct {
	JobID, Initiator, Domain hdl.UInt
}

// OriginShape is the shape of an Origin.
func (p Params) OriginShape() Origin {
	return Origin{JobID: hdl.Bits(24), Initiator: hdl.Bits(32), Domain: Index(p.Domains)}
}

// Work is a descriptor with a known operation and form, fetched from a ring. It ends in exactly one Completion.
type Work struct {
	Ticket                              Ticket
	Origin                              Origin
	Route                               hdl.UInt `doc:"In range, but not yet known to exist."`
	Opcode                              hdl.UInt `doc:"The low four bits of the SES opcode."`
	Form                                hdl.UInt
	HasData                             hdl.Bit
	Length, RequestLength               hdl.UInt
	Address                             hdl.UInt `doc:"Of the data in host memory; for inline data, inside the slot."`
	RemoteOffset, RemoteKey, HeaderData hdl.UInt
}

// WorkShape is the shape of a Work.
func (p Params) WorkShape() Work {
	return Work{Ticket: p.TicketShape(), Origin: p.OriginShape(), Route: Index(p.Routes), Opcode: hdl.Bits(4), Form: hdl.Bits(2),
		Length: hdl.Bits(32), RequestLength: hdl.Bits(32),
		Address: hdl.Bits(64), RemoteOffset: hdl.Bits(64), RemoteKey: hdl.Bits(64), HeaderData: hdl.Bits(64)}
}

// A Credit is an abi.Credit that the host wrote. At most one comes in two cycles.
type Credit struct {
	Endpoint      hdl.UInt `doc:"In range."`
	Events, Units hdl.UInt
}

// CreditShape is the shape of a Credit.
func (p Params) CreditShape() Credit {
	return Credit{Endpoint: Index(p.Endpoints), Events: hdl.Bits(16), Units: hdl.Bits(16)}
}

// Edition numbers the host's stores to the table of regions. It is the number of the store that stores holds, or else of the next.
// A region that is stored again has another edition, by which a late reader knows that its right has lapsed.
func Edition(m *hdl.Module, stores hdl.Flow[Store]) hdl.UInt {
	count := hdl.Reg(m, "edition", hdl.Const(EditionBits, 1))
	return count.When(stores.Valid.And(stores.Data.Table.Is(int(abi.TableRegion))), count.Q.Plus(1)).Q
}

// EditionBits is the width of an [Edition].
const EditionBits = 32

// A Result is the Outcome and Code of an abi.Completion. All zeros means success.
type Result struct {
	Outcome, Code hdl.UInt
}

// ResultOf is the result with that outcome and no code.
func ResultOf(outcome abi.Outcome) Result {
	return Result{Outcome: hdl.Const(4, outcome), Code: hdl.Zero(8)}
}

// Failed reports whether the result is an error.
func (r Result) Failed() hdl.Bit { return r.Outcome.Any() }

// A Completion ends an operation.
type Completion struct {
	Ticket Ticket
	Result Result
	Value  hdl.UInt `doc:"What a fetching atomic found; otherwise 0."`
}

// CompletionShape is the shape of a Completion.
func (p Params) CompletionShape() Completion {
	return Completion{Ticket: p.TicketShape(), Result: ResultOf(abi.OutcomeOK), Value: hdl.Bits(64)}
}
