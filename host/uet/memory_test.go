package uet_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

func TestAFencedReadSeesTheWritesBeforeIt(t *testing.T) {
	for _, mode := range []uet.Mode{uet.RUD, uet.ROD, uet.RUDI} {
		r := newRig(t, rough, uet.EndpointConfig{Replayable: true}, uet.Delivery(mode), uet.Compact())
		for _, size := range []int{0, 8, 4096, 50001} {
			want, got, p := pattern(size), make([]byte, 2*size), r.a.Peer
			key := register(t, r.b.End, make([]byte, size+3), uet.RemoteRead|uet.RemoteWrite|uet.Idempotent|uet.Optimized).Key()
			r.posted(r.a.Write(uet.Write{To: p, List: [][]byte{want[:size/2], nil, want[size/2:]}, Key: key, Offset: 3, Flags: uet.Silent}))
			r.posted(r.a.Read(
				uet.Read{From: p, Data: got[:size], Key: key, Offset: 3, Flags: uet.Fence},
				uet.Read{From: p, List: [][]byte{got[size:][:size/3], got[size:][size/3:]}, Key: key, Offset: 3},
			))
			r.succeed(2, 0)
			expectBytes(t, fmt.Sprint("mode ", mode), got, slices.Concat(want, want))
		}
	}
}

func TestNothingPassesAnOrderedRead(t *testing.T) {
	const size = 100000
	r := newRig(t, rough, uet.EndpointConfig{}, uet.Delivery(uet.ROD))
	got, mem, p := make([]byte, size), mmap(t, size), r.a.Peer
	key := register(t, r.b.End, mem, uet.RemoteRead|uet.RemoteWrite).Key()
	for name, change := range map[string]func() (int, error){
		"write": func() (int, error) {
			return r.a.Write(uet.Write{To: p, Data: make([]byte, 8), Key: key, Offset: size - 8})
		},
		"atomic": func() (int, error) {
			return r.a.Atomic(uet.Atomic{To: p, Op: uet.Swap, Type: uet.Int64, Key: key, Offset: size - 8})
		},
	} {
		copy(mem, pattern(size))
		r.posted(r.a.Read(uet.Read{From: p, Data: got, Key: key}))
		r.posted(change())
		r.succeed(2, 0)
		expectBytes(t, "the read before a "+name, got, pattern(size))
	}
}

func TestImmediateDataComesInOrderAfterItsBytes(t *testing.T) {
	const count, size = 24, 13000
	r := newRig(t, rough, uet.EndpointConfig{InboxEvents: 4})
	source, target := pattern(count*size), make([]byte, count*size)
	key := register(t, r.b.End, target, uet.RemoteWrite).Key()
	for i := range count {
		w := uet.Write{To: r.a.Peer, Data: source[i*size:][:i%3*size/2], Key: key, Offset: uint64(i * size), Immediate: uint64(i), Flags: uet.WithImmediate}
		if i == 5 {
			w.Key++
		}
		r.posted(r.a.Write(w))
	}
	r.until(func() bool {
		for _, c := range r.b.done {
			expectBytes(t, "at the completion", target[c.Immediate*size:][:c.Length], source[c.Immediate*size:][:c.Immediate%3*size/2])
		}
		return len(r.b.done) == count-1
	})
	_, done := r.finish(count, count-1)
	for i, c := range done {
		if i >= 5 {
			i++
		}
		expect(t, "completion", c, uet.Completion{
			Kind: uet.KindRemoteWrite, Length: i % 3 * size / 2, Flags: uet.WithImmediate, Source: r.A.IP, Rank: 10, Immediate: uint64(i),
		})
	}
}

func TestRegionsGiveOnlyTheirRights(t *testing.T) {
	r := newRig(t, rough, uet.EndpointConfig{})
	mem, p := make([]byte, 8), r.a.Peer
	readOnly, writeOnly := register(t, r.b.End, mem, uet.RemoteRead).Key(), register(t, r.b.End, mem, uet.RemoteWrite).Key()
	once := register(t, r.b.End, mem, uet.RemoteWrite|uet.UseOnce).Key()
	r.posted(r.a.Write(uet.Write{To: p, Data: []byte{1}, Key: once, Flags: uet.Silent}))
	r.posted(r.a.Write(uet.Write{To: p, Data: []byte{2}, Key: once, Flags: uet.Inject | uet.Fence}))
	r.posted(r.a.Write(uet.Write{To: p, Data: []byte{3}, Key: readOnly, Flags: uet.Fence}))
	r.posted(r.a.Read(uet.Read{From: p, Data: make([]byte, 1), Key: writeOnly}))
	done, _ := r.finish(3, 0)
	for i, want := range []string{"BAD_MKEY", "PERM_VIOLATION", "PERM_VIOLATION"} {
		expectText(t, done[i].Err, want)
	}
	expect(t, "memory", [8]byte(mem), [8]byte{1})
}

func TestAtomicsOnRegionsAndOnReceives(t *testing.T) {
	const minus2 = math.MaxUint64 - 1
	steps := []struct {
		op             uet.AtomicOp
		typ            uet.AtomicType
		operand, found uint64
	}{
		{uet.Sum, uet.Uint64, 5, 0}, {uet.Min, uet.Int64, minus2, 5}, {uet.Max, uet.Int32, 6, math.MaxUint32 - 1},
		{uet.And, uet.Uint64, 0x1_0000_000f, 0xffff_ffff_0000_0006}, {uet.Or, uet.Uint32, 9, 6}, {uet.Xor, uet.Int32, 8, 15},
		{uet.CompareSwap, uet.Uint64, 1, 0x1_0000_0007}, {uet.CompareSwap, uet.Uint32, 2, 7},
		{uet.Swap, uet.Int64, 3, 0x1_0000_0002}, {uet.Load, uet.Uint64, 0, 3},
	}
	for i, options := range [][]uet.Option{nil, {uet.Compact()}, nil, {uet.Compact()}} {
		r := newRig(t, rough, uet.EndpointConfig{}, options...)
		mem, tagged := mmap(t, 4096)[:16], i/2
		a := uet.Atomic{To: r.a.Peer, Key: register(t, r.b.End, mem, uet.RemoteRead|uet.RemoteWrite|uet.Optimized).Key(), Tag: 4, Offset: 8, Compare: 7}
		apply := func(flags uet.Flags) uet.Completion {
			if a.Flags = flags; tagged == 1 {
				a.Flags |= uet.Tagged
				r.posted(r.b.Receive(uet.Receive{Data: mem, Flags: uet.Tagged, Tag: 4}))
			}
			r.posted(r.a.Atomic(a))
			done, _ := r.finish(1, tagged)
			return done[0]
		}
		for _, s := range steps {
			a.Op, a.Type, a.Operand = s.op, s.typ, s.operand
			c := apply(uet.Fetch)
			must(t, c.Err)
			expect(t, fmt.Sprint(i, s.op), c.Value, s.found)
		}
		a.Op, a.Operand = uet.Sum, 4
		expect(t, "without Fetch", apply(0), uet.Completion{Kind: uet.KindAtomic, Length: 8})
		a.Offset = 16
		expectText(t, apply(0).Err, "SUM on UINT64 to "+r.b.Address().String()+": the target refused it: BAD_ADDR")
		expectBytes(t, "memory", mem[:24], append(binary.LittleEndian.AppendUint64(make([]byte, 8), 7), make([]byte, 8)...))
	}
}

func TestBadOperationsAreRefusedByName(t *testing.T) {
	r := newRig(t, sim.Config{Seed: 1}, uet.EndpointConfig{Replayable: true})
	a, p, mem := r.a, r.a.Peer, make([]byte, 5000)
	rudi, uud, source := r.connect(a, r.b, uet.Delivery(uet.RUDI)), r.connect(a, r.b, uet.Delivery(uet.UUD)), register(t, a.End, mem[:100], uet.Source)
	second := func(_ int, err error) error { return err }
	for want, err := range map[string]error{
		"SUM on FLOAT: unsupported":  second(a.Atomic(uet.Atomic{To: p, Op: uet.Sum, Type: wire.DatatypeFloat})),
		"SUM on INT16: unsupported":  second(a.Atomic(uet.Atomic{To: p, Op: uet.Sum, Type: wire.DatatypeInt16})),
		"PROD on INT32: unsupported": second(a.Atomic(uet.Atomic{To: p, Op: wire.AtomicProd, Type: uet.Int32})),
		"offset 4 is not aligned":    second(a.Atomic(uet.Atomic{To: p, Op: uet.Sum, Type: uet.Int64, Offset: 4})),
		"RUDI carries only":          second(a.Write(uet.Write{To: rudi, Flags: uet.WithImmediate})),
		"UUD carries only":           second(a.Read(uet.Read{From: uud})),
		"longer than the MTU":        second(a.Send(uet.Send{To: uud, Data: mem})),
		"injects 65 bytes":           second(a.Send(uet.Send{To: p, Data: mem[:65], Flags: uet.Inject})),
		"both Data and a List":       second(a.Send(uet.Send{To: p, Data: mem, List: [][]byte{mem}})),
		"must lie within":            second(a.Write(uet.Write{To: p, Data: mem[:101], From: source})),
		"as a Destination":           second(a.Receive(uet.Receive{Data: mem[:1], Into: source})),
		"does not take the flags":    second(a.Receive(uet.Receive{Flags: uet.Fence})),
		"open peer of its own":       second(a.NoOp(uet.NoOp{To: r.b.Peer})),
	} {
		expectText(t, err, want)
	}
	expect(t, "in flight", a.InFlight()+a.Stats().Receives, 0)
}
