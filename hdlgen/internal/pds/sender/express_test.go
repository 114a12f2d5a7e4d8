package sender_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hdlgen/internal/pds/sender"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// pushedBytes is what pocket gives a slot. Host memory holds something else, so a packet shows where its payload came from.
func pushedBytes(slot, n int) []byte { return hostBytes(uint64(slot)<<24+100, n) }

func (r *rig) pocket(pocket, slot, length int) {
	data := pushedBytes(slot, 64)
	for i := 0; 4*i < length; i++ {
		r.pocketWords.Send(values{"pocket": pocket, "index": i, "value": binary.LittleEndian.Uint32(data[4*i:])})
	}
	r.Until(100, "the words", func() bool { return r.pocketWords.Waiting() == 0 })
	r.pocketed.Send(values{"pocket": pocket, "slot": slot})
	r.Step(2)
}

func (r *rig) expectPayload(p packet, want []byte) {
	r.t.Helper()
	if !bytes.Equal(p.payload, want) {
		r.t.Fatalf("cycle %d: message %d carries %x, want %x", p.cycle, p.ses.MessageID, p.payload, want)
	}
}

func TestAPocketServesTheFirstCopyOnly(t *testing.T) {
	r := newRig(t, 1, unhurried)
	for length := range abi.InlineBytes + 1 {
		slot := 7 + length
		r.pocket(length%8, slot, length)
		r.post(slot, 0, length)
		posted := r.now
		first := r.await(len(r.sent)+1, 100)
		if r.expectPayload(first, pushedBytes(slot, length)); length == 8 && first.cycle-posted > 35 {
			t.Errorf("8 pushed bytes took %d cycles from work to port, want 35", first.cycle-posted)
		}
		if used := r.Get("pockets").Int(""); used != 0 {
			t.Fatalf("pockets %#b are still in use", used)
		}
		r.nack(first, wire.NackTrimmed, 0)
		again := r.await(len(r.sent)+1, 1000)
		r.expectPayload(again, hostBytes(uint64(slot)<<24, length))
		r.ack(again, again.pds.PSN, 0, wire.RCOK)
		r.expect(200, abi.OutcomeOK, 0, slot)
	}
}

func TestAPocketDoesNotOutliveItsWork(t *testing.T) {
	r := newRig(t, 1, unhurried)
	r.pocket(5, 9, 8)
	r.pocket(2, 10, 8)
	r.post(9, 1, 8)
	r.expect(100, abi.OutcomeBadRoute, 0, 9)
	r.released.Send(values{"": 9})
	if r.Step(4); r.Get("pockets").Int("") != 1<<2 {
		t.Errorf("pockets %#b are in use, want only 2", r.Get("pockets").Int(""))
	}
	r.post(9, 0, 8)
	r.expectPayload(r.await(1, 1000), hostBytes(9<<24, 8))
}

func TestPushedPacketsPassOnlyOtherPDCs(t *testing.T) {
	r := newRig(t, 2, unhurried)
	r.ackAll(20)
	for slot := range 4 {
		r.pocket(slot, 20+slot, 64)
	}
	r.post(10, 0, 8)
	r.post(20, 0, 64) // behind 10
	r.post(21, 1, 64)
	r.post(22, 1, 64)
	r.post(23, 1, 64)
	r.post(11, 1, 0)
	r.await(6, 1000)
	var order []int
	for _, p := range r.sent {
		order = append(order, int(p.ses.MessageID)-1)
	}
	if want := []int{21, 22, 23, 10, 20, 11}; !slices.Equal(order, want) {
		t.Fatalf("the slots left in the order %v, want %v", order, want)
	}
	r.expectPayload(r.sent[2], pushedBytes(23, 64))
	r.expectPayload(r.sent[4], hostBytes(20<<24, 64))
}

// The link is so slow that the packet behind the pushed ones has been read before they have left.
func TestALaterPacketDoesNotPassPushedOnes(t *testing.T) {
	r := newRig(t, 1, func(s *abi.Settings) { unhurried(s); s.LinkRate = 256 })
	r.ackAll(20)
	for slot := range 8 {
		r.pocket(slot, slot, 64)
	}
	for slot := range 9 {
		r.post(slot, 0, 64)
	}
	r.await(9, 5000)
	for i, p := range r.sent[:9] {
		if int(p.ses.MessageID) != i+1 {
			t.Fatalf("packet %d is of slot %d", i, p.ses.MessageID-1)
		}
	}
}

func TestAPocketLandsBehindAnyHeadersAtAnyWidth(t *testing.T) {
	for _, width := range []int{128, 512, 2048} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			p := arch.Default()
			p.Width = width
			b := hdltest.New(t, func(m *hdl.Module) { sender.PocketBench(m, p) })
			words, parcels, beats := b.Source("word"), b.Source("parcel"), b.Sink("beat")
			for at := 0; at < arch.Pockets*abi.InlineBytes; at += 4 {
				pocket, offset := at/abi.InlineBytes, at%abi.InlineBytes
				words.Send(values{"pocket": pocket, "index": offset / 4, "value": pushedBytes(pocket, offset+4)[offset:]})
			}
			b.Until(1000, "the words", func() bool { return words.Waiting() == 0 })
			beats.Stall = 0.3
			for headroom := 4; headroom < 1<<arch.HeaderBits; headroom += 4 {
				for length := range abi.InlineBytes + 1 {
					var got []byte
					pocket, ended := b.Rand.IntN(arch.Pockets), false
					beats.OnItem = func(beat values) { got, ended = append(got, beat.Bytes("data")...), beat.Bool("last") }
					parcels.Send(values{"pocket": pocket, "length": length, "headroom": headroom})
					b.Until(200, "the last beat", func() bool { return ended })
					if spare := len(got) - headroom - length; spare < 0 || spare >= p.BeatBytes() || !bytes.Equal(got[headroom:][:length], pushedBytes(pocket, length)) {
						t.Fatalf("%d bytes of pocket %d behind %d of headers give %x", length, pocket, headroom, got)
					}
				}
			}
		})
	}
}
