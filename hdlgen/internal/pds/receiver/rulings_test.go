package receiver_test

import (
	"slices"
	"strings"

	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// A placement is a write to host memory; the zero one is a discard.
type placement struct {
	address      uint64
	skip, length int
}

func placementOf(n int) placement { return placement{regionAddress + 8*uint64(n), 56, 8} }

func dataPlacementOf(n int) placement { return placement{readAddress + uint64(n&3*mtu), 32, mtu} }

// An envelope is what an answer takes from its packet.
type envelope struct {
	host, domain, entropy int
	mode                  abi.Mode
	pdc, peerPDC          uint16 // numbers, so 0 for none
	psn                   uint32
	marked, retx          bool
}

type ack struct {
	due, probe, bare, homeward bool
	stores, replays            bool
	code                       wire.ReturnCode // 0 unless refused
	covered                    uint32
	holding                    bool
	rcvdBytes                  int
	sack                       uint64
}

// A ruling is a placement and its pending record, without the fields that have no meaning.
type ruling struct {
	placement
	opens          bool
	action         string // the names of its bits
	posted, told   int    // endpoints, none of which is 0
	life           int
	start, gapFree uint32
	to             envelope
	ack            ack
}

type nack struct {
	code    wire.NackCode
	payload uint32
	probe   bool
	to      envelope
}

func (r *rig) envelopeAt(v hdltest.Values, sender string) envelope {
	e := sender + ".envelope."
	ip := v.Bytes(e + "from.ip")
	got := envelope{host: int(ip[2])<<8 | int(ip[3]), domain: v.Int(e + "from.domain"), entropy: v.Int(e + "entropy"), mode: abi.Mode(v.Int(e + "mode")),
		peerPDC: uint16(v.Int(e + "peer_pdc")), psn: uint32(v.Int(e + "psn")), marked: v.Bool(e + "marked"), retx: v.Bool(e + "retx")}
	if v.Bool(sender + ".known") {
		got.pdc = uint16(v.Int(sender+".index") + 1)
	}
	if !slices.Equal(v.Bytes(e + "from.mac")[:6], macOf(got.host)) {
		r.t.Errorf("host %d has the MAC address %x", got.host, v.Bytes(e+"from.mac"))
	}
	return got
}

// envelopeOf is what the answer to p must say, on the PDC of that number.
func (r *rig) envelopeOf(p packet, pdc uint16) envelope {
	e := envelope{host: p.host, entropy: p.entropy, marked: p.marked, pdc: pdc}
	if r.settings.Protection == abi.ProtectTSS {
		e.domain = p.domain
	}
	switch h := p.pds.(type) {
	case *wire.Request:
		e.peerPDC, e.psn, e.retx = h.SPDCID, h.PSN, h.Retx
		if h.Type == wire.TypeRODReq {
			e.mode = abi.ModeROD
		}
	case *wire.Control:
		e.peerPDC, e.psn = h.SPDCID, h.PSN+h.Payload+uint32(h.ProbeOpaque) // each kind sets one of them
		if h.CtlType == wire.CtlCreditRequest {
			e.psn = 0
		}
	case *wire.RUDI:
		e.mode, e.psn, e.retx = abi.ModeRUDI, h.PktID, h.Retx
	default:
		e.mode = abi.ModeUUD
	}
	return e
}

func (r *rig) nackOf(v hdltest.Values) nack {
	return nack{wire.NackCode(v.Int("code")), uint32(v.Int("payload")), v.Bool("probe"), r.envelopeAt(v, "to")}
}

func (r *rig) rulingOf(v hdltest.Values) (got ruling) {
	if v.Bool("length") {
		got.placement = placement{v.Uint("address"), v.Int("skip"), v.Int("length")}
	}
	if !v.Bool("meta.live") {
		return got
	}
	var action []string
	for _, name := range strings.Fields("writes carries posts defers reads atomic fetches delivers") {
		if v.Bool("meta.action." + name) {
			action = append(action, name)
		}
	}
	got.opens, got.action, got.to = v.Bool("meta.opens"), strings.Join(action, " "), r.envelopeAt(v, "meta.from")
	if v.Bool("meta.action.posts") {
		got.posted = v.Int("meta.endpoint")
	}
	if v.Bool("meta.tells") {
		got.told = v.Int("meta.watcher")
	}
	flag := func(name string) bool { return v.Bool("meta.ack." + name) }
	got.ack = ack{due: flag("due"), stores: flag("stores"), replays: flag("replays")}
	if flag("refused") {
		got.ack.code = wire.ReturnCode(v.Int("meta.code"))
	}
	if got.to.mode > abi.ModeROD {
		return got
	}
	field := func(name string) uint64 { return v.Uint("meta.ack.snapshot." + name) }
	got.start, got.gapFree = uint32(v.Int("meta.start")), uint32(field("gap_free"))
	if got.posted+got.told > 0 {
		got.life = v.Int("meta.life")
	}
	if a := &got.ack; a.due {
		a.probe, a.bare, a.homeward = flag("probe"), flag("bare"), flag("homeward")
		a.covered, a.holding, a.rcvdBytes, a.sack = uint32(field("covered")), field("holding") != 0, int(field("rcvd_bytes")), field("sack")
	}
	return got
}
