package torture

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
)

// TestMalformedDescriptors has two endpoints that are programmed by hand, and wrongly, beside an ordinary episode.
// That must not notice them.
func TestMalformedDescriptors(t *testing.T) {
	inShards(t, *malformed, 1, 25_000, func(t *testing.T, index, entries int) tally {
		b := newBench(t, index)
		b.configure(index)
		b.start()
		e := b.newEpisode()
		rogues := []*rogue{b.newRogue(1, 2), b.newRogue(2, 1)}
		ops := aftermathOps + entries/16
		for left := entries; left > 0; left -= rogueDepth {
			e.harms = append(e.harms, harm{(entries - left) * ops / entries, func() {
				pick(b, rogues...).batch(min(left, rogueDepth))
				e.progress = b.Sim.Now()
			}})
		}
		e.run(ops)
		counts := tally{}
		for _, r := range rogues {
			r.close()
			for name, n := range r.outcomes {
				counts[name] += n
			}
		}
		if entries >= rogueDepth && counts["pushed"] == 0 {
			b.fail("the card took none of the pushes")
		}
		e.finish()
		b.checkLeaks(entries, 0)
		return counts
	})
}

var outcomeNames = []string{"ok", "refused", "timeout", "rejected", "dma", "bad-op", "bad-route", "no-pdc", "cancelled", "deferred"}

// batch posts so many ring entries, and checks that each is completed or counted as bad.
func (r *rogue) batch(entries int) {
	r.meddle()
	badBefore, listed := r.sum(r.Node, "bad_slots"), map[uint16]int{}
	var work [rogueDepth]abi.Work
	var ring []uint16
	for _, slot := range r.Perm(rogueDepth)[:entries] {
		work[slot] = r.describe(r.slots[slot*abi.SlotBytes:][:abi.SlotBytes])
		entry := uint16(slot)
		if last := len(ring) - 1; last >= 0 && r.percent(5) {
			entry = pick(r.bench, ring[last], rogueDepth, uint16(r.Uint32())|rogueDepth)
		}
		binary.LittleEndian.PutUint16(r.ring[2*((int(r.posted)+len(ring))%rogueDepth):], entry)
		ring = append(ring, entry)
		listed[entry]++
	}
	want := bytes.Clone(r.block)
	pushedBefore := r.sum(r.Node, "work_pushed")
	for _, entry := range ring[:min(entries, rogueDepth/8)] {
		if r.posted++; r.percent(90) {
			r.push(entry)
		}
		r.must(r.Sim.Sleep(pick(r.bench, 0, 2*us)))
	}
	r.posted += uint16(max(0, entries-rogueDepth/8))
	r.Bus.Write32(r.page(), uint32(r.posted))

	completed := map[uint16]int{}
	for round, ended := 1, 0; ended+r.sum(r.Node, "bad_slots")-badBefore != entries; round++ {
		if round%4 == 0 { // some would take very long
			r.storeRoutes()
		}
		if round > 100 {
			r.fail("%d of %d ring entries have completed, and the rest are not counted as bad", ended, entries)
		}
		r.must(r.Sim.Sleep(10 * us))
		for c, ok := r.poll(); ok; c, ok = r.poll() {
			ended++
			if completed[c.Slot]++; c.Slot >= rogueDepth || completed[c.Slot] > listed[c.Slot] {
				r.fail("the completion %+v is not due", c)
			}
			r.judge(work[c.Slot], c)
			if w := work[c.Slot]; w.Op == abi.OpRead && c.Outcome != abi.OutcomeBadOp && c.Outcome != abi.OutcomeBadRoute {
				r.allow(want, w.Address, uint64(w.Length))
			}
		}
	}
	r.outcomes["pushed"] += r.sum(r.Node, "work_pushed") - pushedBefore
	for slot := range uint16(rogueDepth) {
		if listed[slot] > 0 && completed[slot] == 0 {
			r.fail("%+v was counted as a bad slot", work[slot])
		}
	}
	for _, part := range [][]byte{r.completions, r.events, r.payloads, r.region} {
		r.allow(want, addressOf(part), uint64(len(part)))
	}
	if i := stray(r.block, want); i >= 0 {
		r.fail("the card changed the byte at %#x, to which nothing entitled it; reads start at %#x", addressOf(r.block[i:]), addressOf(r.buffer))
	}
}

// allow accepts whatever is in a range of addresses now.
func (r *rogue) allow(want []byte, addr, length uint64) {
	if at := addr - addressOf(r.block); at < uint64(len(want)) {
		copy(want[at:], r.block[at:min(at+length, uint64(len(want)))])
	}
}

// describe fills a slot with noise, or with a plausible operation of which some fields are then changed.
func (r *rogue) describe(slot []byte) (w abi.Work) {
	copy(slot, r.bytes(len(slot)))
	if r.percent(90) {
		w = abi.Work{
			Op: abi.Op(r.IntN(int(abi.OpNone) + 1)), Inline: r.percent(30), HasData: r.percent(20), Form: pick(r.bench, 0, 0, 0, abi.Form(r.IntN(4))),
			Route: r.firstRoute + uint16(r.IntN(rogueRoutes)&pick(r.bench, ^0, ^2)), Length: uint32(pick(r.bench, 0, 8, 12, 36, r.IntN(65), r.IntN(300), r.IntN(300), r.IntN(10_000))),
			RemoteOffset: 8 * r.Uint64N(regionBytes/8), RemoteKey: r.key | abi.KeyIdempotent | abi.KeyOptimized, RequestLength: pick[uint32](r.bench, 4, 8, 32),
		}
		w.Op = pick(r.bench, w.Op, w.Op, abi.OpWrite, abi.OpRead)
		w.Inline = w.Inline && (w.Length <= abi.InlineBytes || r.percent(10))
		w.Put(slot)
		for r.percent(50) {
			r.scramble(slot, layout.Of[abi.Work]())
		}
	}
	// The IOMMU is all that limits an address, so none may lead into another endpoint's memory.
	w.Get(slot)
	inside, end := addressOf(r.buffer)+r.Uint64N(regionBytes), addressOf(r.buffer)+uint64(len(r.buffer))
	binary.LittleEndian.PutUint64(slot[8:], pick(r.bench, inside, inside, inside, inside, end-r.Uint64N(100), r.Uint64N(4096), r.Uint64()|1<<62))
	w.Get(slot)
	return w
}

// judge checks that a descriptor which breaks a plain rule is refused as such.
func (r *rogue) judge(w abi.Work, c abi.Completion) {
	route := int(w.Route - r.firstRoute)
	mode := abi.Mode(route % 4)
	bad := route >= rogueRoutes || w.Op == 0 || w.Op == 15 || w.Op > abi.OpNone || w.Form > abi.FormSmall ||
		w.Inline && (w.Op == abi.OpRead || w.Length > abi.InlineBytes) || (mode == abi.ModeUUD) != (w.Op == abi.OpDatagram) ||
		mode == abi.ModeRUDI && (w.Op != abi.OpRead && w.Op != abi.OpWrite || w.Op == abi.OpWrite && w.HasData)
	if int(c.Outcome) >= len(outcomeNames) || bad && !slices.Contains([]abi.Outcome{abi.OutcomeBadOp, abi.OutcomeBadRoute}, c.Outcome) {
		r.fail("%+v ended in %+v", w, c)
	}
	r.outcomes[outcomeNames[c.Outcome]]++
}

// meddle writes registers in ways that the card must count and ignore, and returns credit that it never earned.
func (r *rogue) meddle() {
	const each = 4
	info := r.Info()
	doorbells, commands := r.sum(r.Node, "bad_doorbells"), r.sum(r.Node, "bad_commands")
	for range each {
		closed := r.page() - abi.DoorbellPageBytes*(1+r.Uint32N(info.Endpoints/2))
		r.Bus.Write32(closed, r.Uint32())
		r.Bus.Write32(closed+abi.CreditOffset, r.Uint32())
		r.Bus.Write32(closed+abi.PushOffset+4*r.Uint32N(abi.PushOffset/4), r.Uint32())
		r.Bus.Write32(r.page(), r.Uint32()<<16|uint32(r.posted+rogueDepth+1+uint16(r.IntN(1<<16-2*rogueDepth))))
		r.Bus.Write32(r.page()+abi.CreditOffset, r.Uint32())
		r.Bus.Write32(r.page()+8+4*r.Uint32N(abi.DoorbellPageBytes/4-2), r.Uint32())
		r.Bus.Write32(abi.InfoOffset+4*r.Uint32N(16), r.Uint32())
		r.command(pick(r.bench,
			abi.Command{Table: abi.TableKey + 1 + abi.Table(r.IntN(10)), Index: uint16(r.Uint32())},
			abi.Command{Table: abi.TableRoute, Index: uint16(info.Routes | r.Uint32())},
			abi.Command{Table: abi.TableRegion, Index: uint16(info.Regions | r.Uint32())},
			abi.Command{Table: abi.TableEndpoint, Index: uint16(info.Endpoints | r.Uint32())},
		), nil)
	}
	r.must(r.Sim.Sleep(us))
	doorbells, commands = r.sum(r.Node, "bad_doorbells")-doorbells, r.sum(r.Node, "bad_commands")-commands
	if doorbells < 2*each || commands != each {
		r.fail("the card counted %d of %d bad doorbells, and %d of %d bad commands", doorbells, 2*each, commands, each)
	}
}
