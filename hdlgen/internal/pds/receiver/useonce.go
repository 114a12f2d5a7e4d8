package receiver

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A message is named by its PDC and its first PSN.
type message struct {
	PDC, Life, First hdl.UInt
}

// A binding gives one edition of a region to a message. No region has edition 0.
type binding struct {
	Edition hdl.UInt
	Message message
}

// A use is a packet's access to a region.
type use struct {
	Once         hdl.Bit `doc:"The region serves only one message. SES lets no packet without a PDC reach such a one."`
	Permit       arch.Permit
	Life, Before hdl.UInt
}

// useOnce says in cycle 3 whether a packet must be refused. The packet binds its region if acts holds in cycle 4.
func useOnce(parent *hdl.Module, p arch.Params, in hdl.Flow[visit], u use, acts hdl.Bit) (spent hdl.Bit) {
	m := parent.Child("use_once", "pds_use_once", "Binds each use-once region to the first message of which a packet is accepted. "+
		"A binding names the region's edition, so it lapses when the host stores the region again.")
	in, u, acts = in.Into(m, "visit"), hdl.In(m, "use", u), hdl.In(m, "acts", acts)
	v, after := in.Data, pace(m, "visit", in.Valid, 4)
	once := hdl.Capture(m, "once", in.Valid, u.Once)
	own := hdl.Capture(m, "own", in.Valid, binding{Edition: u.Permit.Edition,
		Message: message{PDC: v.Index, Life: u.Life, First: v.PSN.Sub(u.Before.Extend(32))}})
	table := cells.NewTable(m, "bindings", own, p.Regions, hdl.NewFlow(in.Valid, u.Permit.Region))
	table.Write(after[4].And(once, acts), table.Index, own)
	taken := table.State.Edition.Eq(own.Edition).And(hdl.Pack(table.State.Message).Ne(hdl.Pack(own.Message)))
	return hdl.Out(m, "spent", hdl.Capture(m, "spent", after[2], once.And(taken)))
}
