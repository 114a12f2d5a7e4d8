package torture

import (
	"maps"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/wire"
)

// aftermathOps are the checked operations that show a card to be working.
const aftermathOps = 400

// The counters of frames that the port drops, and of packets that pass it and are turned away.
var (
	portDrops   = []string{"rx_overflow", "rx_foreign", "rx_malformed", "rx_bad_crc", "rx_bad_icv", "rx_key_miss"}
	packetDrops = []string{"rx_unsupported", "rx_bad_pdc", "rx_stray_responses", "replies_ignored", "requests_refused"}
)

// TestMalformedFrames mixes forgeries into live traffic, so that they meet open PDCs, windows and reads. Then it sends
// quiet cards what must be dropped, and counts. After both, the cards must pass an ordinary episode.
func TestMalformedFrames(t *testing.T) {
	inShards(t, *malformed, 1, 25_000, func(t *testing.T, index, frames int) tally {
		b := newBench(t, index)
		b.configure(index)
		b.cfg.Faults = fabric.Faults{}
		b.start()
		keys, err := wire.ReadKeyLog(&b.log)
		b.must(err)
		f := &forger{bench: b, keys: keys}
		e := b.newEpisode()
		e.lawless = true
		f.flood(f.storm(e, frames/2), frames-frames/2)
		e.finish()
		counts := tally{"packet-kinds": b.tally["packet-kinds"], "forged": b.tally["forged"], "counted": b.tally["counted"]}

		e = b.newEpisode()
		e.run(aftermathOps)
		e.finish()
		b.checkIOMMU()
		b.checkLeaks(frames, 0)
		return counts
	})
}

// storm sends so many forgeries, each just before or after its original. It returns the shortest frame of each kind.
func (f *forger) storm(e *episode, frames int) []*specimen {
	// Beside the regions in use, each endpoint has one that peers may write but whose key is never sent.
	var secrets []*arena
	for _, s := range e.sites {
		a := e.newArena(s.member, purpose{access: readWrite}, arenaBytes)
		a.users, secrets = 1, append(secrets, a)
	}
	kinds := map[string]*specimen{}
	var previous *specimen
	for i, n := range f.Nodes {
		n.In.Filter = func(frame *fabric.Frame) fabric.Verdict {
			s := f.dissect(i, frame.Bytes)
			if known := kinds[s.kind()]; known == nil || len(known.frame) > len(s.frame) {
				kinds[s.kind()] = s
			}
			for ; previous != nil && frames > 0 && f.percent(30); frames-- {
				n.In.Inject(fabric.Frame{Bytes: f.mutate(s, previous), At: frame.At})
				f.tally["forged"]++
			}
			previous = s
			return fabric.Verdict{Delay: pick(f.bench, us/100, us/100, 0)}
		}
	}
	for e.progress = f.Sim.Now(); frames > 0 || previous == nil; {
		e.step(len(e.ops)+200, us)
	}
	f.calm()
	for _, s := range e.sites {
		for _, l := range s.lanes {
			if len(l.flying)+len(l.backlog) > 0 {
				e.reconnect(l)
			}
		}
	}
	e.checkPDCs()
	for _, a := range secrets {
		e.expect(a.owner, "the region whose key is secret", a.mem, a.want)
	}
	f.tally["packet-kinds"] = len(kinds)
	var list []*specimen
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		list = append(list, kinds[kind])
	}
	f.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return list
}

// flood cuts each specimen off at every length, with and without its lengths and protection put right,
// and adds noise, until it has sent so many frames. Each must be counted as dropped.
func (f *forger) flood(specimens []*specimen, frames int) {
	// The specimens are stale by now. Fresh counters get past the horizon, and silence only a key that the cards have left.
	if len(f.keys) > 0 {
		f.must(f.Rotate())
		f.ahead = 1 << 47
	}
	for i := 0; frames > 0; i++ {
		s := specimens[i%len(specimens)]
		var cut, noisy, unreadable [][]byte
		for n := 1; n < len(s.frame) && i < len(specimens); n++ {
			if n < 256 || n > len(s.frame)-32 { // but not all through a long payload
				cut = append(cut, s.frame[:n])
			}
			if n <= len(s.packet) && f.unreadable(s, s.packet[:n-1]) {
				unreadable = append(unreadable, f.protect(s, s.around(s.packet[:n-1])))
			}
		}
		for range 16 {
			noisy = append(noisy, append(slices.Clone(s.frame[:f.IntN(len(s.frame)-len(s.packet))]), f.bytes(8+f.IntN(200))...))
			if packet := f.bytes(f.IntN(100)); f.unreadable(s, packet) {
				unreadable = append(unreadable, f.protect(s, s.around(packet)))
			}
		}
		frames -= f.expectDrops(s, cut[:min(len(cut), frames)], portDrops, 1)
		frames -= f.expectDrops(s, noisy[:min(len(noisy), frames)], portDrops, 2) // one may be too short, and name no key
		frames -= f.expectDrops(s, unreadable[:min(len(unreadable), frames)], slices.Concat(portDrops, packetDrops), 1)
	}
}

// expectDrops sends frames that must each be counted, at most so many times, and returns their number.
func (f *forger) expectDrops(s *specimen, frames [][]byte, counters []string, most int) int {
	n := f.Nodes[s.node]
	before := f.sum(n, counters...)
	for _, frame := range frames {
		n.In.Inject(fabric.Frame{Bytes: frame})
		f.must(f.Sim.Sleep(us / 20))
	}
	f.must(f.Sim.Sleep(5 * us))
	if counted := f.sum(n, counters...) - before; counted < len(frames) || counted > most*len(frames) {
		f.fail("card %d counted %d of %d frames in %v; they were made of %x", s.node, counted, len(frames), counters, s.packet)
	}
	f.tally["counted"] += len(frames)
	return len(frames)
}

// endLawless checks what holds however the network lies: an operation leaves its source alone, and gives its buffer back.
func (e *episode) endLawless(o *op) {
	if o.local == nil {
		return
	}
	if got, before := o.local.contents(); o.kind != uet.KindRead {
		e.expect(o, "its buffer", got, before)
	}
	o.local.release()
}
