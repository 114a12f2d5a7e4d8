package security

import (
	"encoding/binary"
	"testing"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
	"github.com/uetnic/uetnic/sim"
)

// impatient shortens the retries, to spare cycles.
var impatient = driver.Timing{MaxRetries: 2}

// counters returns those in the TSS headers of a side's frames.
func (b *bench) counters(side int) (counters []uint64) {
	for _, f := range b.frames {
		if f.side() == side {
			counters = append(counters, unwrap(f.bytes).counter)
		}
	}
	return counters
}

// alarmKinds returns the kinds of a card's alarms so far.
func (b *bench) alarmKinds(side int) (kinds string) {
	for _, a := range b.alarms[side] {
		kinds += a.Kind.String() + ";"
	}
	return kinds
}

func TestAKeyStopsAtItsLimitUntilItIsRotated(t *testing.T) {
	const limit = 200
	b := newBench(t, sim.Config{PacketLimit: limit, Timing: impatient})
	s := b.newStream(b.pair(uet.EndpointConfig{}), mib)
	s.post(mib)
	b.poll(200*us, func() bool { return len(b.alarms[0]) > 0 })
	if sent := len(b.counters(0)); b.alarmKinds(0) != "key worn;" || sent < limit/2-10 || sent >= limit {
		t.Errorf("after %d packets the alarms are %v", sent, b.alarms[0])
	}
	expectIs(t, "the write", b.take(s.ends[0], 1)[0].Err, uet.ErrKeySpent)
	s.post(8)
	expectIs(t, "a later write", b.take(s.ends[0], 1)[0].Err, uet.ErrKeySpent)
	expect(t, "alarms", b.alarmKinds(0), "key worn;key spent;")
	expect(t, "frames sent", len(b.counters(0)), limit)

	must(t, b.Rotate())
	s.write(64 * kib)
	for i, counter := range b.counters(0) {
		if counter != uint64(i) {
			t.Fatalf("frame %d has counter %d", i, counter)
		}
	}
}

// A stagingBus calls a function when an entry is staged and is about to be stored.
type stagingBus struct {
	driver.Bus
	staged func(table abi.Table, entry []byte) // may change the entry
	entry  [abi.EntryBytes]byte
}

func (s *stagingBus) Write32(offset, value uint32) {
	if at := offset - abi.EntryOffset; at < abi.EntryBytes {
		binary.LittleEndian.PutUint32(s.entry[at:], value)
	}
	if offset == abi.CommandOffset {
		var command abi.Command
		_ = layout.Decode(binary.LittleEndian.AppendUint32(nil, value), &command) // it has 4 bytes
		s.staged(command.Table, s.entry[:])
		for at := uint32(0); at < abi.EntryBytes; at += 4 {
			s.Bus.Write32(abi.EntryOffset+at, binary.LittleEndian.Uint32(s.entry[at:]))
		}
		clear(s.entry[:])
	}
	s.Bus.Write32(offset, value)
}

func TestTheCounterStopsAtItsEnd(t *testing.T) {
	const left, first = 20, 1<<48 - 20
	b, key := newBench(t, sim.Config{Timing: impatient}), fixedKey(1)
	b.reopen(0, key, &stagingBus{Bus: b.A.Bus, staged: func(table abi.Table, entry []byte) {
		if table == abi.TableDomain {
			var d abi.Domain
			must(t, layout.Decode(entry, &d))
			d.FirstNonce = first // of every key, though only the first may count
			must(t, layout.Encode(entry, d))
		}
	}})
	b.reopen(1, key, nil)
	s := b.newStream(b.pair(uet.EndpointConfig{}), 128*kib)
	for range 2 {
		s.post(128 * kib)
		expectIs(t, "the write", b.take(s.ends[0], 1)[0].Err, uet.ErrKeySpent)
		packets, err := b.A.Domain().PacketsLeft()
		must(t, err)
		expect(t, "packets left", packets, 0)
		must(t, b.Rotate()) // a new key brings no new nonces
	}
	counters := b.counters(0)
	expect(t, "frames sent", len(counters), left)
	for i, counter := range counters {
		expect(t, "a counter", counter, first+uint64(i))
	}

	b.closeEnds()
	must(t, b.Reopen())
	b.newExchange(b.pair(uet.EndpointConfig{}), 1).run()
}
