package security

import (
	"bytes"
	"encoding/binary"
	"slices"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/wire"
)

// The parts of an exchange's memory. Each is a packet and a little more.
const (
	wordAt = iota * partBytes // the first 8 bytes are added to
	writtenAt
	immediateAt
	receivedAt
	fetchedAt // by a read of the other side's offeredAt
	offeredAt
	arenaBytes

	partBytes = 4200
)

// An exchange has each side write, and once that has opened the PDC, write with immediate data,
// send, read and fetch-add. Its memory stays registered.
type exchange struct {
	*bench
	ends   [2]*end
	id     int
	mem    [2][]byte
	region [2]*uet.Region
}

func (b *bench) newExchange(ends [2]*end, id int) *exchange {
	b.Helper()
	x := &exchange{bench: b, ends: ends, id: id}
	for side := range ends {
		x.mem[side] = blank(arenaBytes)
		x.expose(side)
	}
	return x
}

func (x *exchange) expose(side int) {
	x.Helper()
	x.region[side] = x.register(x.ends[side], x.mem[side], uet.RemoteWrite|uet.RemoteRead)
}

func (x *exchange) part(side, at int) []byte { return x.mem[side][at:][:partBytes] }

// content is what a side puts in the other's part, or offers.
func (x *exchange) content(side, at int) []byte {
	return pattern(partBytes, 16*x.id+2*at/partBytes+side)
}

func (x *exchange) receive(side int) {
	x.Helper()
	x.posted(x.ends[side].Receive(uet.Receive{Data: x.part(side, receivedAt), Tag: uint64(x.id), Flags: uet.Tagged}))
}

func (x *exchange) start() {
	x.Helper()
	for side := range x.ends {
		copy(x.part(side, offeredAt), x.content(side, offeredAt))
		x.receive(side)
	}
	for side, e := range x.ends {
		key := x.region[1-side].Key()
		x.posted(e.Write(
			uet.Write{To: e.peer, Data: x.content(side, writtenAt), Key: key, Offset: writtenAt},
			uet.Write{To: e.peer, Data: x.content(side, immediateAt), Key: key, Offset: immediateAt, Flags: uet.WithImmediate | uet.Fence}))
		x.posted(e.Send(uet.Send{To: e.peer, Data: x.content(side, receivedAt), Tag: uint64(x.id), Flags: uet.Tagged}))
		x.posted(e.Read(uet.Read{From: e.peer, Data: x.part(side, fetchedAt), Into: x.region[side], Key: key, Offset: offeredAt}))
		x.posted(e.Atomic(uet.Atomic{To: e.peer, Op: uet.Sum, Type: uet.Uint64, Operand: 1, Key: key, Offset: wordAt, Flags: uet.Fetch}))
	}
}

// finish waits for the completions, and checks them and every byte.
func (x *exchange) finish() {
	x.Helper()
	word := binary.LittleEndian.Uint64(blank(8))
	for _, e := range x.ends {
		var kinds []uet.Kind
		for _, c := range x.succeed(e, 7) {
			if kinds = append(kinds, c.Kind); c.Kind == uet.KindAtomic {
				expect(x, "the value fetched", c.Value, word)
			}
		}
		slices.Sort(kinds)
		expect(x, "the completions", [7]uet.Kind(kinds),
			[7]uet.Kind{uet.KindWrite, uet.KindWrite, uet.KindRead, uet.KindSend, uet.KindAtomic, uet.KindReceive, uet.KindRemoteWrite})
	}
	for side := range x.ends {
		want := slices.Concat(blank(partBytes), x.content(1-side, writtenAt), x.content(1-side, immediateAt),
			x.content(1-side, receivedAt), x.content(1-side, offeredAt), x.content(side, offeredAt))
		binary.LittleEndian.PutUint64(want, word+1)
		for at := 0; at < arenaBytes; at += partBytes {
			if !bytes.Equal(x.part(side, at), want[at:][:partBytes]) {
				x.Errorf("exchange %d: part %d on side %d is wrong", x.id, at/partBytes, side)
			}
		}
	}
}

func (x *exchange) run() *exchange {
	x.Helper()
	x.start()
	x.finish()
	return x
}

// holds reports whether a card's write to addr falls in the exchange's memory.
func (x *exchange) holds(addr uint64) bool {
	return slices.ContainsFunc(x.mem[:], func(mem []byte) bool { return addr-address(mem) < arenaBytes })
}

// watch counts, from now on, the bytes that the cards write to the exchange's memory.
func (x *exchange) watch() *int {
	landed := new(int)
	for _, n := range x.nodes {
		n.Bus.OnWrite = func(addr uint64, length int, _ time.Duration) {
			if x.holds(addr) {
				*landed += length
			}
		}
	}
	return landed
}

// trimOnce returns a filter that trims the first full packet without SYN that each side sends.
func (b *bench) trimOnce() func(int, *fabric.Frame) fabric.Verdict {
	var trimmed [2]bool
	return func(side int, f *fabric.Frame) fabric.Verdict {
		if trimmed[side] || len(f.Bytes) < 4*kib || b.kind(f.Bytes) == "SYN" {
			return fabric.Verdict{}
		}
		trimmed[side] = true
		return fabric.Verdict{Trim: true}
	}
}

// idle waits until the cards have closed their PDCs.
func (b *bench) idle() {
	b.Helper()
	b.pass(b.A.Timing().IdleTime + 3*b.A.Timing().PacketLifetime())
	expect(b, "PDCs closed", b.total("pdcs_closed"), b.total("pdcs_opened"))
}

// kind names what a card's frame is for.
func (b *bench) kind(frame []byte) string {
	_, plain := b.read(frame)
	_, readData := plain.SES.(*wire.ResponseWithData)
	syn := false
	switch h := plain.PDS.(type) {
	case *wire.Ack, *wire.AckCC:
		return "ACK"
	case *wire.Nack:
		return "NACK " + h.NackCode.String()
	case *wire.Control:
		return h.CtlType.String()
	case *wire.Request:
		syn = h.Syn
	case *wire.RequestCC:
		syn = h.Syn
	}
	switch {
	case readData:
		return "read data"
	case syn:
		return "SYN"
	default:
		return "request"
	}
}

// The kinds that have the names of package wire.
var (
	trimNack  = "NACK " + wire.NackTrimmed.String()
	startNack = "NACK " + wire.NackNewStartPSN.String()
	credit    = wire.CtlCredit.String()
	closing   = wire.CtlCloseCommand.String()
)

// expectEveryKind checks that each card sent every kind of packet.
func (b *bench) expectEveryKind(frames []record) {
	b.Helper()
	sent := [2]map[string]bool{{}, {}}
	for _, f := range frames {
		sent[f.side()][b.kind(f.bytes)] = true
	}
	for side := range sent {
		for _, kind := range []string{"SYN", "request", "read data", "ACK", trimNack, startNack, credit, closing} {
			if !sent[side][kind] && (kind != startNack || b.cfg.Protection == uet.TSS) {
				b.Errorf("side %d sent no %s, only %v", side, kind, sent[side])
			}
		}
	}
}

// A stream is writes from card A to one region of card B.
type stream struct {
	*bench
	ends   [2]*end
	mem    []byte
	key    uet.Key
	latest []byte
	writes int
}

// newStream opens the PDC too.
func (b *bench) newStream(ends [2]*end, size int) *stream {
	b.Helper()
	s := &stream{bench: b, ends: ends, mem: blank(size)}
	s.key = b.register(ends[1], s.mem, uet.RemoteWrite|uet.RemoteRead|uet.Idempotent).Key()
	s.write(0)
	return s
}

func (s *stream) post(size int) {
	s.Helper()
	s.writes++
	s.latest = pattern(size, s.writes)
	s.posted(s.ends[0].Write(uet.Write{To: s.ends[0].peer, Data: s.latest, Key: s.key}))
}

// await waits for the latest write, and checks it.
func (s *stream) await() {
	s.Helper()
	if s.succeed(s.ends[0], 1); !bytes.HasPrefix(s.mem, s.latest) {
		s.Errorf("write %d arrived wrong", s.writes)
	}
}

// write returns the goodput of one write in Gb/s, from its post to its completion.
func (s *stream) write(size int) float64 {
	s.Helper()
	start := s.Sim.Now()
	s.post(size)
	s.await()
	return 8 * float64(size) / float64((s.Sim.Now() - start).Nanoseconds())
}

// lastFrom returns the latest frame that a side sent.
func (b *bench) lastFrom(side int) []byte {
	for _, f := range slices.Backward(b.frames) {
		if f.side() == side {
			return f.bytes
		}
	}
	return nil
}
