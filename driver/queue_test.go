package driver_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/hw/abi"
)

func TestPostWritesDescriptorsAndRingsOnce(t *testing.T) {
	f, c := open(t)
	q, routes := openQueue(t, c, 8, 2)
	mem := pages(t, 1)
	m, err := c.Map(mem, driver.DeviceRead)
	must(t, err)
	f.reads, f.writes = 0, 0
	_, err = q.Post([]driver.Work{
		{Route: routes[1], Data: mem[3:68], Memory: m, RemoteKey: 0xabcdef, RemoteOffset: 0x0102, Context: 7},
		{Route: routes[0], Data: []byte("hello"), Context: 8},
	})
	must(t, err)
	slots := f.fetch(0)
	want := slices.Concat([]byte{1, 0, 1, 0, 65, 0, 0, 0}, binary.LittleEndian.AppendUint64(nil, address(mem)+3),
		[]byte{2, 1, 0, 0, 0, 0, 0, 0, 0xef, 0xcd, 0xab}, make([]byte, 37))
	if got := f.slot(0, slots[0])[:64]; !bytes.Equal(got, want) {
		t.Errorf("descriptor\n got %x\nwant %x", got, want)
	}
	inline := f.slot(0, slots[1])
	expect(t, "inline descriptor", [8]byte(inline), [8]byte{1, 1, 0, 0, 5})
	expect(t, "inline data", string(inline[64:69]), "hello")
	expectIs(t, m.Close(), driver.ErrBusy)
	expectIs(t, routes[1].Close(), driver.ErrBusy)

	f.complete(0, slots[1], abi.OutcomeRefused, 0x1c)
	f.complete(0, slots[0], abi.OutcomeOK, 0)
	var done [3]driver.Completion
	_, err = q.Poll(done[:])
	must(t, err)
	expect(t, "completions", done, [3]driver.Completion{
		{Context: 8, Outcome: driver.OutcomeRefused, Code: 0x1c}, {Context: 7},
	})
	expect(t, "register reads and writes", [2]int{f.reads, f.writes}, [2]int{0, 1})
	must(t, m.Close())
}

func TestEveryOperationCompletesOnceAcrossWraps(t *testing.T) {
	const seed = 1
	t.Log("seed", seed)
	for depth, start := range map[int]uint32{1: math.MaxUint32 - 5, 5: 65536 - 5, 16: math.MaxUint32 - 5} {
		f, c := open(t)
		q, routes := openQueue(t, c, depth, 1)
		random := rand.New(rand.NewPCG(seed, 0))
		// Start where a lap begins with the phase of a new queue, and run past the wrap.
		start &^= 31
		q.StartAt(start)
		f.fetched[0], f.completed[0] = int(start), int(start)

		var held []int
		var next uint64
		seen := map[uint64]bool{}
		done := make([]driver.Completion, depth+1)
		for range 200 {
			work := make([]driver.Work, depth+1)
			for i := range work {
				work[i] = driver.Work{Route: routes[0], Context: next + uint64(i), RemoteOffset: next + uint64(i)}
			}
			n, err := q.Post(work)
			expectIs(t, err, driver.ErrAgain)
			next += uint64(n)
			held = append(held, f.fetch(0)...)
			expect(t, "slots that the card holds", len(held), depth)

			random.Shuffle(len(held), func(i, j int) { held[i], held[j] = held[j], held[i] })
			retire := random.IntN(depth + 1)
			for _, slot := range held[:retire] {
				f.complete(0, slot, abi.OutcomeOK, 0)
			}
			n, err = q.Poll(done)
			must(t, err)
			expect(t, "completions", n, retire)
			for i, d := range done[:n] {
				expect(t, "tag", d.Context, binary.LittleEndian.Uint64(f.slot(0, held[i])[16:]))
				expect(t, "seen before", seen[d.Context], false)
				seen[d.Context] = true
			}
			held = held[retire:]
		}
		expect(t, "operations", len(seen)+len(held), int(next))
	}
}

func TestAStalledPeerLeavesSlotsForTheOthers(t *testing.T) {
	f, c := open(t)
	q, routes := openQueue(t, c, 16, 2)
	fill := func(r *driver.Route) int {
		n, err := q.Post(slices.Repeat([]driver.Work{{Route: r}}, 17))
		expectIs(t, err, driver.ErrAgain)
		return n
	}
	expect(t, "slots of the stalled peer", fill(routes[0]), 12)
	f.fetch(0)
	for range 3 {
		expect(t, "slots of the other", fill(routes[1]), 4)
		for _, slot := range f.fetch(0) {
			f.complete(0, slot, abi.OutcomeOK, 0)
		}
		_, err := q.Poll(make([]driver.Completion, 16))
		must(t, err)
		expect(t, "more for the stalled peer", fill(routes[0]), 0)
	}
	must(t, routes[1].Close())
	expect(t, "more once it is alone", fill(routes[0]), 4)
}

func TestBadWorkIsRefusedAndTakesNoSlot(t *testing.T) {
	_, c := open(t)
	q, routes := openQueue(t, c, 4, 1)
	_, others := openQueue(t, c, 4, 1)
	mem := pages(t, 1)
	m, err := c.Map(mem[100:200], driver.DeviceRead)
	must(t, err)
	huge := pages(t, 1<<20)
	for _, bad := range []struct {
		want string
		work driver.Work
	}{
		{"open route", driver.Work{}},
		{"open route", driver.Work{Route: others[0]}},
		{"registered memory", driver.Work{Route: routes[0], Data: mem[100:165]}},
		{"registered memory", driver.Work{Route: routes[0], Data: mem[99:199], Memory: m}},
		{"registered memory", driver.Work{Route: routes[0], Data: mem[101:201], Memory: m}},
		{"4 GiB - 1", driver.Work{Route: routes[0], Data: huge, Memory: m}},
		{"beyond any region", driver.Work{Route: routes[0], Data: mem[:2], RemoteOffset: math.MaxUint64 - 1}},
	} {
		_, err := q.Post([]driver.Work{bad.work})
		expectText(t, err, bad.want)
	}
	expect(t, "in flight", q.InFlight(), 0)
}

func TestACompletionForNoWorkLosesTheCard(t *testing.T) {
	for _, slot := range []int{2, 4000} {
		f, c := open(t)
		q, _ := openQueue(t, c, 4, 1)
		f.complete(0, slot, abi.OutcomeOK, 0)
		_, err := q.Poll(make([]driver.Completion, 1))
		expectIs(t, err, driver.ErrLost)
	}
}

func TestEndpointsShareTheWorkSlots(t *testing.T) {
	f, c := open(t)
	var queues []*driver.Queue
	for _, want := range []struct{ depth, first int }{{3, 0}, {32, 32}, {9, 16}} {
		q, err := c.OpenQueue(driver.QueueConfig{Depth: want.depth})
		must(t, err)
		expect(t, "first slot", int(entry[abi.Endpoint](f, abi.TableEndpoint, q.PID()).FirstSlot), want.first)
		queues = append(queues, q)
	}
	_, err := c.OpenQueue(driver.QueueConfig{Depth: 16})
	expectIs(t, err, driver.ErrFull)
	must(t, queues[1].Close())
	expect(t, "closed entry", entry[abi.Endpoint](f, abi.TableEndpoint, 1), abi.Endpoint{})
	_, err = c.OpenQueue(driver.QueueConfig{Depth: 16})
	must(t, err)
	for want, cfg := range map[string]driver.QueueConfig{"depth is 0": {}, "depth is 65": {Depth: 65},
		"inbox has 5 events": {Depth: 1, InboxEvents: 5}, "inbox has 64 bytes": {Depth: 1, InboxBytes: 64},
		"job ID": {Depth: 1, JobID: 1 << 24}} {
		_, err := c.OpenQueue(cfg)
		expectText(t, err, want)
	}
}

// BenchmarkPostAndPoll leaves out the card, so it gives the host's cost of one write.
func BenchmarkPostAndPoll(b *testing.B) {
	f, c := open(b)
	q, routes := openQueue(b, c, 1, 1)
	phase := f.dma(entry[abi.Endpoint](f, abi.TableEndpoint, 0).Completions+15, 1, driver.DeviceWrite)
	work, done := []driver.Work{{Route: routes[0], Data: make([]byte, 64)}}, make([]driver.Completion, 1)
	b.ReportAllocs()
	for b.Loop() {
		_, err := q.Post(work)
		must(b, err)
		phase[0] ^= 0x80
		_, err = q.Poll(done)
		must(b, err)
	}
}

func TestOnlyUrgentWorkHasTheReserve(t *testing.T) {
	for depth, want := range map[int][2]int{1: {1, 1}, 5: {5, 3}, 8: {8, 8}, 32: {31, 1}} {
		_, c := open(t)
		q, err := c.OpenQueue(driver.QueueConfig{Depth: depth, Reserve: true})
		must(t, err)
		r := addRoutes(t, c, q, 1)[0]
		var got [2]int
		for i := range got {
			got[i], err = q.Post(slices.Repeat([]driver.Work{{Route: r, Urgent: i == 1}}, 65))
			expectIs(t, err, driver.ErrAgain)
		}
		expect(t, "plain and urgent work", got, want)
	}
}

func TestCancelWaitsForTheRoutesCompletions(t *testing.T) {
	f, c := open(t)
	q, routes := openQueue(t, c, 8, 2)
	_, err := q.Post([]driver.Work{{Route: routes[1]}, {Route: routes[0], Context: 1}, {Route: routes[0], Context: 2}, {Route: routes[1]}})
	must(t, err)
	slots, outcomes := f.fetch(0), []abi.Outcome{abi.OutcomeOK, abi.OutcomeCancelled, abi.OutcomeBadRoute}
	f.onWait = func() {
		if f.busyFor == 0 && len(outcomes) > 0 {
			f.complete(0, slots[0], outcomes[0], 0)
			slots, outcomes = slots[1:], outcomes[1:]
		}
	}
	must(t, routes[0].Cancel())
	var done [3]driver.Completion
	_, err = q.Poll(done[:])
	must(t, err)
	expect(t, "completions", done, [3]driver.Completion{{}, {Context: 1, Outcome: driver.OutcomeCancelled}, {Context: 2, Outcome: driver.OutcomeCancelled}})
	expectText(t, q.Stage(&driver.Work{Route: routes[0]}), "open route")
	must(t, routes[0].Close())

	f.onWait = nil
	expectIs(t, routes[1].Cancel(), driver.ErrLost)
}

func TestTheInboxWraps(t *testing.T) {
	for _, start := range []uint32{65536 - 256, math.MaxUint32 - 255} { // on a first lap of both rings
		f, c := open(t)
		q, err := c.OpenQueue(driver.QueueConfig{Depth: 1, InboxEvents: 4, InboxBytes: 16 << 10})
		must(t, err)
		q.StartAt(start)
		f.events, f.units = start, start
		var e driver.Event
		for n := range 400 {
			want := bytes.Repeat([]byte{byte(n)}, n*37%4097)
			f.deliver(abi.Event{PSN: uint32(n)}, want)
			got, ok := q.NextEvent(&e)
			if _, more := q.NextEvent(new(driver.Event)); !ok || more || e.PSN != uint32(n) || !bytes.Equal(got, want) {
				t.Fatalf("event %d: got PSN %d with %d bytes (%t, %t)", n, e.PSN, len(got), ok, more)
			}
			q.ReturnRoom()
			expect(t, "credit", f.regs[abi.DoorbellsOffset+4], f.units<<16|f.events&0xffff)
		}
	}
}
