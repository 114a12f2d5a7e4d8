package driver_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/hw/abi"
)

// A host is package uet on a fake. Its tests write events that two of our cards would never cause.
type host struct {
	*uet.Endpoint
	*fake
	peer *uet.Peer
	psn  uint32
}

func newHost(t testing.TB, cfg uet.EndpointConfig) *host {
	h := &host{fake: newFake(t)}
	card, err := uet.Open(h.fake, uet.Config{IP: config().IP, MAC: config().MAC, Protection: uet.CRC})
	must(t, err)
	t.Cleanup(func() {
		must(t, card.Close())
		expect(t, "mappings left", len(h.mappings), 0)
	})
	cfg.Depth, cfg.InboxEvents, cfg.InboxBytes = 8, 16, 16<<10
	h.Endpoint, err = card.OpenEndpoint(cfg)
	must(t, err)
	h.peer, err = h.Connect(uet.Address{IP: peerIP, MAC: peerMAC, PID: 5})
	must(t, err)
	return h
}

// packet delivers the peer's next packet, and returns the completions that follow.
func (h *host) packet(e abi.Event, payload []byte) []uet.Completion {
	h.psn++
	if e.PSN, e.Gap = h.psn, 1; e.Source == [16]byte{} {
		copy(e.Source[:], peerIP.AsSlice())
	}
	h.deliver(e, payload)
	return h.poll()
}

func (h *host) poll() []uet.Completion {
	done := make([]uet.Completion, 64)
	n, err := h.Poll(done)
	must(h.t, err)
	return done[:n]
}

func (h *host) receive(size int) []byte {
	data := make([]byte, size)
	_, err := h.Receive(uet.Receive{Data: data})
	must(h.t, err)
	return data
}

// work ends the one piece of work that the card has been given, and returns it.
func (h *host) work(outcome abi.Outcome) (w abi.Work) {
	slots := h.fetch(0)
	if len(slots) != 1 {
		h.t.Helper()
		h.t.Fatalf("the card has %d pieces of work, want 1", len(slots))
	}
	w.Get(h.slot(0, slots[0]))
	h.complete(0, slots[0], outcome, 0)
	return w
}

func only(t testing.TB, done []uet.Completion) uet.Completion {
	if len(done) != 1 {
		t.Helper()
		t.Fatalf("got %+v, want one completion", done)
	}
	return done[0]
}

func piece(id uint16, offset, length int) abi.Event {
	return abi.Event{Opcode: 5, MessageID: id, First: offset == 0, HeaderData: uint64(offset), RequestLength: uint32(length)}
}

func TestInterleavedSendsMatchByTheirFirstPackets(t *testing.T) {
	h := newHost(t, uet.EndpointConfig{})
	first := h.receive(9)
	h.packet(piece(1, 0, 9), []byte("one"))
	h.packet(piece(2, 0, 6), []byte("uno"))
	h.packet(piece(1, 3, 9), []byte("two"))
	second := h.receive(5)
	c := only(t, h.packet(piece(2, 3, 6), []byte("dos")))
	expectIs(t, c.Err, uet.ErrTruncated)
	expect(t, "placed and dropped", [2]int{c.Length, c.Dropped}, [2]int{5, 1})
	must(t, only(t, h.packet(piece(1, 6, 9), []byte("six"))).Err)
	expect(t, "buffers", string(first)+" "+string(second), "onetwosix unodo")
	expect(t, "stats", h.Stats(), uet.Stats{})
}

func TestAMessageThatBreaksOffFailsItsReceive(t *testing.T) {
	for name, breakOff := range map[string]func(*host) []uet.Completion{
		"refused":   func(h *host) []uet.Completion { return h.packet(abi.Event{Kind: abi.EventFailed}, nil) },
		"new life":  func(h *host) []uet.Completion { return h.packet(abi.Event{Kind: abi.EventProgress, Life: 1}, nil) },
		"skips":     func(h *host) []uet.Completion { return h.packet(piece(1, 6, 9), []byte("six")) },
		"overflows": func(h *host) []uet.Completion { return h.packet(piece(1, 3, 9), []byte("far too much")) },
		"silence": func(h *host) []uet.Completion {
			done, stale := make([]uet.Completion, 1), h.Card().Timing().StaleTime()
			_, err := h.Endpoint.Wait(done, stale)
			expectIs(t, err, uet.ErrDeadline)
			_, err = h.Endpoint.Wait(done, 2*stale)
			must(t, err)
			return done
		},
	} {
		h := newHost(t, uet.EndpointConfig{})
		h.receive(20)
		h.packet(piece(1, 0, 9), []byte("one"))
		if c := only(t, breakOff(h)); !errors.Is(c.Err, uet.ErrIncomplete) || c.Length != 0 {
			t.Errorf("%s: got %+v", name, c)
		}
	}
}

func TestARendezvousWithEagerBytesReadsOnlyTheRest(t *testing.T) {
	h := newHost(t, uet.EndpointConfig{})
	extension := []byte{0, 0, 0, 6, 0, 0, 0x70, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0xbe, 0xef}
	for i, part := range []string{"one", "two"} {
		e := piece(1, 3*i, 1000)
		e.Opcode = 6
		h.packet(e, slices.Concat(extension, []byte(part)))
	}
	data := h.receive(100)
	w := h.work(abi.OutcomeOK)
	expect(t, "read", w, abi.Work{Op: abi.OpRead, Route: 1, Length: 94, Address: address(data) + 6, RemoteOffset: 0x106, RemoteKey: 0xbeef})
	expect(t, "process", entry[abi.Route](h.fake, abi.TableRoute, 1).PID, 7)
	expect(t, "placed", only(t, h.poll()).Length, 100)
	expect(t, "eager bytes", string(data[:6]), "onetwo")
	expect(t, "notices to a sender without a token", len(h.fetch(0)), 0)
	expect(t, "rights afterwards", h.rights(address(data)), 0)
}

func TestOnlyThePeerCanEndALargeSend(t *testing.T) {
	h := newHost(t, uet.EndpointConfig{EagerLimit: 100})
	_, err := h.Send(uet.Send{To: h.peer, Data: make([]byte, 101)})
	must(t, err)
	token := h.work(abi.OutcomeOK).RemoteOffset >> 32
	for _, forged := range []abi.Event{
		{Opcode: 12, MatchBits: token, Source: [16]byte{10, 0, 0, 3}},
		{Opcode: 12, MatchBits: token + 1},
		{Opcode: 12, MatchBits: 1<<32 | token, RequestLength: 1},
		{Opcode: 12, MatchBits: token, Datagram: true},
	} {
		expect(t, "completions", len(h.packet(forged, nil)), 0)
	}
	expect(t, "stats", h.Stats(), uet.Stats{Waiting: 1, Ignored: 4})
	must(t, only(t, h.packet(abi.Event{Opcode: 12, MatchBits: token}, nil)).Err)
	expect(t, "region afterwards", entry[abi.Region](h.fake, abi.TableRegion, 0), abi.Region{})
}

func TestARestartStaysWithinItsSend(t *testing.T) {
	h := newHost(t, uet.EndpointConfig{EagerLimit: 100})
	peer, err := h.Connect(h.peer.Address(), uet.Deferrable())
	must(t, err)
	data := make([]byte, 9000)
	_, err = h.Send(uet.Send{To: peer, Data: data})
	must(t, err)
	token := h.work(abi.OutcomeDeferred).RemoteOffset >> 32
	for _, part := range [][2]uint64{{0, 9001}, {8001, 1000}, {1<<64 - 1, 1000}, {8000, 1000}, {0, 9000}} {
		h.packet(abi.Event{Opcode: 12, MatchBits: 9<<32 | token, BufferOffset: part[0], RequestLength: uint32(part[1])}, nil)
	}
	expect(t, "restart", h.work(abi.OutcomeOK), abi.Work{Op: abi.OpDeferrable, Route: 1, Length: 1000, Address: address(data) + 8000, RemoteOffset: token<<32 | 9})
	must(t, only(t, h.poll()).Err)
}

func TestATargetThatLacksAnAtomicIsNamed(t *testing.T) {
	h := newHost(t, uet.EndpointConfig{})
	_, err := h.Atomic(uet.Atomic{To: h.peer, Op: uet.Sum, Type: uet.Uint64, Flags: uet.Fetch})
	must(t, err)
	h.complete(0, h.fetch(0)[0], abi.OutcomeRefused, 0x06)
	err = only(t, h.poll()).Err
	expectIs(t, err, uet.ErrUnsupported)
	expectText(t, err, "atomic SUM on UINT64 to 10.0.0.2")
}

func TestPlainWritesAllocateNothingAndReadNoRegister(t *testing.T) {
	h := newHost(t, uet.EndpointConfig{})
	data := make([]byte, 1000)
	from, err := h.Register(data, uet.Source)
	must(t, err)
	e := entry[abi.Endpoint](h.fake, abi.TableEndpoint, 0)
	ring, completions := h.dma(e.Ring, 2<<e.DepthLog2, driver.DeviceRead), h.dma(e.Completions, 16<<e.DepthLog2, driver.DeviceWrite)
	done, at := make([]uet.Completion, 2), 0
	h.reads = 0
	allocations := testing.AllocsPerRun(100, func() {
		_, err := h.Write(uet.Write{To: h.peer, Data: data[:64]}, uet.Write{To: h.peer, Data: data, From: from})
		must(t, err)
		for range done {
			completions[16*at], completions[16*at+15] = ring[2*at], completions[16*at+15]^0x80
			at = (at + 1) % (1 << e.DepthLog2)
		}
		n, err := h.Poll(done)
		must(t, err)
		expect(t, "completions", n, 2)
	})
	expect(t, "allocations and reads", [2]int{int(allocations), h.reads}, [2]int{})
}

// FuzzEvents mixes any events and outcomes with the caller's operations. Each must end once, within its buffer.
func FuzzEvents(f *testing.F) {
	const stepBytes = 12
	for opcode := range byte(16) {
		for _, flags := range []byte{0x04, 0x0c, 0x1d, 0x4c} {
			event := []byte{7, opcode, flags, 0, 1, 24, 24, 0, 1, 0, 0, 0}
			f.Add(slices.Concat([]byte{0, opcode / 9, 0, 0, 0, 9, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 200, 0, 0, 0, 0, 0, 0}, event, event, bytes.Repeat([]byte{2}, stepBytes)))
		}
	}
	f.Fuzz(func(t *testing.T, script []byte) {
		h := newHost(t, uet.EndpointConfig{EagerLimit: 100, MaxUnexpected: 1000})
		var buffers [][]byte
		var token uint64
		ended := map[uint64]int{}
		note := func(done []uet.Completion) {
			for _, c := range done {
				if c.Kind != uet.KindRemoteWrite {
					ended[c.Context]++
				}
			}
		}
		for s := range slices.Chunk(script[:min(len(script)/stepBytes, 200)*stepBytes], stepBytes) {
			guarded, flags := make([]byte, int(s[5])+2), uet.Tagged*uet.Flags(s[1]&1)
			data, n := guarded[1:][:s[5]], 0
			switch s[0] % 8 {
			case 0:
				n, _ = h.Receive(uet.Receive{List: [][]byte{data[:min(s[2], s[5])], data[min(s[2], s[5]):]}, Flags: flags, Context: uint64(len(buffers))})
			case 1:
				n, _ = h.Send(uet.Send{To: h.peer, Data: data, Flags: flags | uet.Flags(s[2]&1), Context: uint64(len(buffers))})
			case 2:
				for _, slot := range h.fetch(0) {
					w := h.slot(0, slot)
					token = max(binary.LittleEndian.Uint64(w[16:])>>32, binary.LittleEndian.Uint64(w[32:]))
					h.complete(0, slot, abi.Outcome(s[3]%10), s[4])
				}
			case 3:
				h.Cancel(uint64(s[1]))
				h.now += time.Duration(s[2]) * time.Millisecond
			default:
				if uint16(h.events)-uint16(h.regs[abi.DoorbellsOffset+4]) < 16 {
					h.deliver(fuzzedEvent(s, token))
				}
			}
			if n == 1 {
				buffers = append(buffers, guarded)
			}
			note(h.poll())
		}
		must(t, h.Card().Close())
		done := make([]uet.Completion, len(buffers)+16)
		n, _ := h.Poll(done)
		note(done[:n])
		for i, b := range buffers {
			expect(t, "completions and guard bytes", [3]int{ended[uint64(i)], int(b[0]), int(b[len(b)-1])}, [3]int{1})
		}
	})
}

func fuzzedEvent(s []byte, token uint64) (abi.Event, []byte) {
	payload := bytes.Repeat([]byte{0xff}, int(s[6]))
	copy(payload, []byte{s[10], s[11], 0, s[7], 0, 0, 0, 0, s[10]})
	return abi.Event{
		Source: [16]byte{10, 0, 0, 2 + s[1]>>7}, Opcode: s[1] % 16, Kind: abi.EventKind(s[2] % 4),
		First: s[2]&4 != 0, Last: s[2]&8 != 0, HasData: s[2]&16 != 0, Datagram: s[2]&32 != 0, Deferred: s[2]&64 != 0, Life: uint16(s[2] >> 7),
		PSN: uint32(int8(s[3])), Gap: int16(int8(s[4])), RequestLength: uint32(int8(s[5])), HeaderData: uint64(s[7]), MessageID: uint16(s[8] % 2),
		BufferOffset: uint64(s[8]&0xc0)<<56 | uint64(s[9]), MatchBits: uint64(s[1]>>4&1) * (uint64(s[8])<<32 | token),
	}, payload
}
