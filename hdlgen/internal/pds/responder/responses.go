package responder

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/wire"
)

// A status is what an SES response says that a duplicate of its request could not tell.
type status struct {
	Declined hdl.Bit `doc:"The target takes no bytes: the code is an error, or the send is deferred."`
	Code     hdl.UInt
}

// A fetched value is what an atomic found.
type fetched struct {
	Present, Wide hdl.Bit
	Old           hdl.UInt
}

// A response is all that is kept of a guaranteed one.
type response struct {
	Status  status
	Fetched fetched
}

func codeOK() hdl.UInt     { return hdl.Named("RcOk", 6, wire.RCOK) }
func codeFailed() hdl.UInt { return hdl.Named("RcHostUnsuccessCmpl", 6, wire.RCHostUnsuccessCmpl) }

// respond gives a packet's response as its turn ends.
func respond(parent *hdl.Module, p arch.Params, t turn) response {
	m := parent.Child("responses", "pds_responses", "Decides each packet's SES response. It keeps the guaranteed "+
		"ones by PDC and the low bits of the PSN, and repeats them to duplicates. Admission knows which entries are in use.")
	t = t.into(m)
	packet, failed := t.packet, t.result.Failed
	k := keeper{m: m, depth: p.PDCs * arch.StoredResponses, replays: packet.Ack.Replays,
		read:  t.starts.And(packet.Ack.Replays),
		write: hdl.Let(m, "stores", t.acts().And(packet.Ack.Stores, packet.Ack.Replays.Not())),
		place: hdl.Let(m, "place", hdl.Cat(packet.From.Index, packet.From.Envelope.PSN.Low(hdl.IndexBits(arch.StoredResponses)))),
	}
	r := response{Fetched: fetched{Present: hdl.False, Wide: hdl.False, Old: hdl.Zero(64)}}
	r.Status = keep(k, "status", status{
		Declined: packet.Ack.Refused.Or(failed, packet.Action.Defers),
		Code:     hdl.If(packet.Ack.Refused, packet.Code).ElseIf(failed, codeFailed()).Else(codeOK()),
	})
	if p.Atomics {
		r.Fetched = keep(k, "fetched", fetched{Present: packet.Action.Fetches.And(failed.Not()), Wide: packet.Atomic.Wide, Old: t.result.Old})
	}
	return hdl.Out(m, "response", r)
}

// A keeper is what the RAMs for the parts of a response share.
type keeper struct {
	m                    *hdl.Module
	depth                int
	read, write, replays hdl.Bit
	place                hdl.UInt
}

// keep is the fresh part of a response, or for a duplicate the one that was kept.
func keep[T any](k keeper, name string, fresh T) T {
	fresh = hdl.Let(k.m, "fresh_"+name, fresh)
	ram := hdl.NewRAM(k.m, name+"_store", fresh, k.depth, cells.StyleFor(k.depth))
	ram.Write(k.write, k.place, fresh)
	return hdl.Mux(k.replays, ram.Read("kept_"+name, k.read, k.place), fresh)
}
