package dissector_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

// A tour makes two simulated cards send every kind of frame that they can.
type tour struct {
	*sim.Pair
	t      *testing.T
	a, b   *uet.Endpoint
	key    uet.Key // of a region on B that allows everything
	data   []byte
	frames [][]byte // all that the cards have sent
}

const mtu = 4096

func newTour(t *testing.T, cfg sim.Config) *tour {
	r := &tour{t: t, data: newMaker(t).bytes(2*mtu + 100)}
	cfg.Seed, cfg.Serial = 1, true
	cfg.Tap = func(_ time.Duration, frame []byte) { r.frames = append(r.frames, bytes.Clone(frame)) }
	r.Pair = must(sim.NewPair(t.Context(), cfg))(t)
	endpoint := uet.EndpointConfig{JobID: 7, Service: true, Replayable: true, EagerLimit: mtu + 100, InboxEvents: 16}
	r.a = must(r.A.OpenEndpoint(endpoint))(t)
	endpoint.Rank = 1
	r.b = must(r.B.OpenEndpoint(endpoint))(t)
	must(r.b.Connect(r.a.Address()))(t)
	r.key = must(r.b.Register(bytes.Clone(r.data), uet.RemoteRead|uet.RemoteWrite|uet.Idempotent|uet.Optimized))(t).Key()
	return r
}

func (r *tour) ok(err error) {
	r.t.Helper()
	must(0, err)(r.t)
}

func (r *tour) peer(options ...uet.Option) *uet.Peer {
	return must(r.a.Connect(r.b.Address(), options...))(r.t)
}

// finish polls both sides until the n operations that A has just posted have ended, and returns the first failure.
func (r *tour) finish(n int, err error) error {
	r.t.Helper()
	r.ok(err)
	var done [1]uet.Completion
	for deadline := r.A.Now() + 20*time.Millisecond; n > 0; {
		must(r.b.Poll(make([]uet.Completion, 64)))(r.t)
		if must(r.a.Poll(done[:]))(r.t) == 1 {
			if n--; err == nil {
				err = done[0].Err
			}
		} else if r.ok(r.A.Wait(deadline)); r.A.Now() >= deadline {
			r.t.Fatalf("%d operations did not end", n)
		}
	}
	return err
}

func (r *tour) offer(flags uet.Flags) {
	must(r.b.Receive(uet.Receive{Data: make([]byte, len(r.data)), Flags: flags & uet.Tagged}))(r.t)
}

func (r *tour) send(to *uet.Peer, size int, flags uet.Flags) {
	r.t.Helper()
	r.offer(flags)
	r.ok(r.finish(r.a.Send(uet.Send{To: to, Data: r.data[:size], Immediate: 0xfedcba9876543210, Flags: flags})))
}

func (r *tour) write(to *uet.Peer, size int, flags uet.Flags) {
	r.t.Helper()
	r.ok(r.finish(r.a.Write(uet.Write{To: to, Data: r.data[:size], Key: r.key, Immediate: 0x0123456789abcdef, Flags: flags})))
}

func (r *tour) read(from *uet.Peer) {
	r.t.Helper()
	r.ok(r.finish(r.a.Read(uet.Read{From: from, Data: make([]byte, len(r.data)), Key: r.key})))
}

func (r *tour) everything() {
	for _, options := range [][]uet.Option{nil, {uet.Delivery(uet.ROD)}, {uet.Compact()}} {
		r.operations(r.peer(options...))
		deferring := r.peer(append(options, uet.Deferrable())...)
		r.send(deferring, len(r.data), 0)
		r.send(deferring, len(r.data), uet.Tagged)
	}
	rudi := r.peer(uet.Delivery(uet.RUDI))
	r.write(rudi, len(r.data), 0)
	r.read(rudi)
	r.send(r.peer(uet.Delivery(uet.UUD)), 100, 0)
	r.send(r.peer(uet.Absolute()), 100, 0)
	r.mishaps()
	r.ok(r.Sim.Sleep(r.A.Timing().IdleTime * 9 / 8)) // the PDCs close
}

func (r *tour) operations(to *uet.Peer) {
	r.ok(r.finish(r.a.NoOp(uet.NoOp{To: to})))
	r.read(to)
	for _, size := range []int{9, mtu + 1, len(r.data)} {
		r.write(to, size, 0)
		r.write(to, size, uet.WithImmediate)
		r.send(to, size, 0)
		r.send(to, size, uet.Tagged)
	}
	for _, flags := range []uet.Flags{0, uet.Fetch, uet.Tagged, uet.Tagged | uet.Fetch} {
		for _, op := range []uet.AtomicOp{uet.Sum, uet.CompareSwap} {
			if flags&uet.Tagged != 0 {
				r.offer(flags)
			}
			r.ok(r.finish(r.a.Atomic(uet.Atomic{To: to, Op: op, Type: uet.Int64, Operand: 3, Key: r.key, Offset: 8, Flags: flags})))
		}
	}
}

// harmNext has harm decide the fate of A's next frame with a full payload.
func (r *tour) harmNext(harm func(*fabric.Frame) fabric.Verdict) {
	r.Link.AtoB.Filter = func(f *fabric.Frame) fabric.Verdict {
		if len(f.Bytes) < mtu {
			return fabric.Verdict{}
		}
		r.Link.AtoB.Filter = nil
		return harm(f)
	}
}

// mishaps are what can befall two cards that keep to the protocol.
func (r *tour) mishaps() {
	to := r.peer(uet.Delivery(uet.ROD))
	r.write(to, 1, 0)
	for _, size := range []int{mtu, len(r.data)} { // the last packet is lost, and then one that others follow
		r.harmNext(func(*fabric.Frame) fabric.Verdict { return fabric.Verdict{Drop: true} })
		r.write(to, size, 0)
	}
	for _, dscp := range []uint8{wire.DSCPTrimmed, wire.DSCPTrimmedLastHop} {
		r.harmNext(func(f *fabric.Frame) fabric.Verdict {
			f.Bytes = must(must(wire.Parse(f.Bytes))(r.t).Trim(64, dscp))(r.t)
			return fabric.Verdict{}
		})
		r.write(to, mtu, 0)
	}

	// More refusals than the target stores responses for, and more sends than its inbox holds.
	to = r.peer()
	r.write(to, 1, 0)
	if r.finish(r.a.Write(slices.Repeat([]uet.Write{{To: to, Key: r.key ^ 1<<40}}, 20)...)) == nil {
		r.t.Fatal("a wrong key was not refused")
	}
	n, err := r.a.Send(slices.Repeat([]uet.Send{{To: to}}, 20)...)
	r.ok(r.Sim.Sleep(10 * time.Microsecond))
	r.ok(r.finish(n, err))
}

// strayRequests gives B, in clear, requests that A would never send.
func (r *tour) strayRequests() {
	const start = 1000
	inject := func(pds wire.Request, ses wire.StandardRequest, extension any, payload []byte) {
		f := must(wire.NewFrame(wire.Path{SrcMAC: r.A.MAC, DstMAC: r.B.MAC, Src: r.A.IP, Dst: r.B.IP, DSCP: wire.DSCPTrimmable}))(r.t)
		pds.NextHdr, pds.ClearPSNOffset = wire.NextStandardRequest, -1-int16(pds.PSNOffset)
		ses.Rel, ses.SOM, ses.EOM, ses.JobID, ses.MatchBits = true, true, true, 7, uint64(r.key)
		f.PDS, f.SES, f.Extension, f.Payload, f.CRC = &pds, &ses, extension, payload, true
		r.Link.AtoB.Inject(fabric.Frame{Bytes: must(f.Marshal())(r.t), At: fabric.TimeOf(r.A.Now())})
	}
	syn := func(pdc, offset uint16) wire.Request {
		return wire.Request{Type: wire.TypeRUDReq, Syn: true, SPDCID: pdc, PSN: start + uint32(offset), PSNOffset: offset}
	}
	inject(syn(900, 0), wire.StandardRequest{}, nil, nil)
	r.ok(r.Sim.Sleep(10 * time.Microsecond))
	opened := must(wire.Parse(r.frames[len(r.frames)-1]))(r.t).PDS.(*wire.AckCC).SPDCID
	for _, pds := range []wire.Request{
		{Type: wire.TypeRODReq, SPDCID: 900, DPDCID: opened, PSN: start + 1}, // another mode
		{Type: wire.TypeRUDReq, SPDCID: 901, DPDCID: opened, PSN: start + 1}, // another's PDC
		{Type: wire.TypeRUDReq, SPDCID: 901, DPDCID: opened ^ 256},           // nobody's
		{Type: wire.TypeRUDReq, SPDCID: 900, Syn: true, PSN: 5 * start},      // a second start
		syn(901, 4000),
	} {
		inject(pds, wire.StandardRequest{}, nil, nil)
	}
	// More data than can wait behind slow atomics.
	for i := range uint16(250) {
		inject(syn(903, i), wire.StandardRequest{Opcode: wire.OpAtomic, MessageID: i, RequestLength: 4},
			&wire.AtomicExtension{AtomicOpcode: uet.Sum, AtomicDatatype: uet.Int32}, r.data[:4])
	}
	for i := range uint16(60) {
		inject(syn(904, i), wire.StandardRequest{Opcode: wire.OpWrite, MessageID: i, RequestLength: mtu}, nil, r.data[:mtu])
	}
	r.ok(r.Sim.Sleep(250 * time.Microsecond))

	// More reads than B can owe. Of the answers, only the NACKs are kept.
	r.ok(r.Link.BtoA.SetFaults(fabric.Faults{Loss: 1}))
	before := len(r.frames)
	for i := range uint16(hdlgen.DefaultConfig().Trackers + 64) {
		inject(syn(910+i/64, i%64), wire.StandardRequest{Opcode: wire.OpRead, MessageID: i, RequestLength: mtu}, nil, nil)
		r.ok(r.Sim.Sleep(30 * time.Nanosecond)) // no faster than B takes them
	}
	r.ok(r.Sim.Sleep(10 * time.Microsecond))
	r.frames = slices.Concat(r.frames[:before], slices.DeleteFunc(r.frames[before:], func(frame []byte) bool {
		_, nack := must(wire.Parse(frame))(r.t).PDS.(*wire.Nack)
		return !nack
	}))
}
