package cosim

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"testing"
	"time"
	"unsafe"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

func openCluster(t *testing.T, n int, cfg sim.Config) *sim.Cluster {
	t.Helper()
	t.Logf("seed %d", seed)
	cfg.Seed, cfg.Serial = seed, true
	ctx, cfg := onBoard(t, cfg)
	c, err := sim.NewCluster(ctx, n, cfg)
	must(t, err)
	t.Cleanup(func() {
		if err := c.Close(); err != nil {
			t.Error(err)
		}
	})
	return c
}

// collect polls the endpoints until n completions have come, and hands each to took with the index of its endpoint.
func collect(t *testing.T, ends []*uet.Endpoint, n int, took func(end int, c uet.Completion)) {
	t.Helper()
	card := ends[0].Card()
	patience := 2 * card.Timing().StaleTime()
	done := make([]uet.Completion, 1024)
	for deadline := card.Now() + patience; n > 0; {
		before := n
		for i, e := range ends {
			got, err := e.Poll(done)
			must(t, err)
			for _, c := range done[:got] {
				must(t, c.Err)
				took(i, c)
			}
			n -= got
		}
		switch {
		case n < before:
			deadline = card.Now() + patience
		case card.Now() >= deadline:
			t.Fatalf("%d completions had not come after %v without any", n, patience)
		default:
			must(t, card.Wait(deadline))
		}
	}
}

func registered(t *testing.T, e *uet.Endpoint, memory []byte, access uet.Access) *uet.Region {
	t.Helper()
	region, err := e.Register(memory, access)
	must(t, err)
	return region
}

func TestFetchAddsFromThreeCardsActOnce(t *testing.T) {
	t.Parallel()
	fetchAddFromThreeCards(t, 1000)
}

func fetchAddFromThreeCards(t *testing.T, total int) {
	const owner, depth = 3, 64
	c := openCluster(t, 4, sim.Config{Faults: fabric.Faults{Loss: 0.05, Dup: 0.05}})
	members, err := c.Connect(uet.EndpointConfig{})
	must(t, err)
	words := make([]byte, 64)
	key := registered(t, members[owner].Endpoint, words, uet.RemoteRead|uet.RemoteWrite).Key()

	posted, seen := 0, make([]bool, total)
	var shares [owner]int
	add := func(card int) {
		if posted < total {
			_, err := members[card].Atomic(uet.Atomic{To: members[card].Peers[owner], Op: uet.Sum, Type: uet.Uint64, Operand: 1, Flags: uet.Fetch, Key: key, Offset: 8})
			must(t, err)
			posted++
		}
	}
	start := c.Sim.Now()
	for i := range owner * depth {
		add(i % owner)
	}
	collect(t, []*uet.Endpoint{members[0].Endpoint, members[1].Endpoint, members[2].Endpoint}, total, func(card int, done uet.Completion) {
		if done.Value >= uint64(posted) || seen[done.Value] {
			t.Fatalf("card %d fetched %d, again or too soon, with %d posted", card, done.Value, posted)
		}
		seen[done.Value] = true
		shares[card]++
		add(card)
	})
	elapsed := c.Sim.Now() - start

	must(t, c.Sim.Sleep(100*us)) // for late copies
	want := make([]byte, len(words))
	binary.LittleEndian.PutUint64(want[8:], uint64(total))
	counts, err := c.Nodes[owner].Counters()
	must(t, err)
	if !bytes.Equal(words, want) || counts["atomics_done"] != uint64(total) {
		t.Errorf("after %d additions, of which the card counts %d, the memory holds %x", total, counts["atomics_done"], words)
	}
	link := c.Nodes[owner].In.Counts()
	t.Logf("simulated: %v in %v; %d requests lost, and %d came again", shares, elapsed, link.Lost, counts["rx_duplicates"])
	if few := uint64(total / 40); link.Lost < few || counts["rx_duplicates"] < few || min(shares[0], shares[1], shares[2]) < total/6 {
		t.Error("the faults or one of the cards took too small a part")
	}
}

func TestRODKeepsOrderUnderEveryFault(t *testing.T) {
	const often = 0.1
	all := everyFault
	all.Trim, all.Delay = 0.05, us
	for name, cfg := range map[string]sim.Config{
		"loss":         {Faults: fabric.Faults{Loss: often}},
		"corrupt":      {Faults: fabric.Faults{Corrupt: often}},
		"dup":          {Faults: fabric.Faults{Dup: often}},
		"reorder":      {Faults: fabric.Faults{Reorder: often}},
		"trim":         {Faults: fabric.Faults{Trim: often}},
		"all, hostile": {Faults: all, Hostile: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if disorder := firstDisorder(t, cfg, uet.ROD); disorder != "" {
				t.Error(disorder)
			}
		})
	}
	t.Run("RUD does not", func(t *testing.T) {
		t.Parallel()
		if firstDisorder(t, sim.Config{Faults: everyFault}, uet.RUD) == "" {
			t.Error("RUD kept order too, so this test shows nothing")
		}
	})
}

// firstDisorder posts writes that fill a region from its start, with a send after each. In order,
// each PCIe write starts where the one before ended, and each receive finds the writes before it in place.
func firstDisorder(t *testing.T, cfg sim.Config, mode uet.Mode) (disorder string) {
	const messages = 30
	sizes := []int{1, 4096, 64, 13000, 700, 4097}
	note := func(format string, args ...any) {
		if disorder == "" {
			disorder = fmt.Sprintf(format, args...)
		}
	}
	pair := newPair(t, cfg)
	a, b, err := pair.Connect(0, uet.Delivery(mode))
	must(t, err)
	var starts [messages + 1]int
	for i := range messages {
		starts[i+1] = starts[i] + sizes[i%len(sizes)]
	}
	data := random(starts[messages])
	memory, notes := make([]byte, len(data)), make([]byte, messages)
	source, key := registered(t, a.Endpoint, data, uet.Source), registered(t, b.Endpoint, memory, uet.RemoteWrite).Key()

	base, filled := uint64(uintptr(unsafe.Pointer(&memory[0]))), 0
	pair.B.Bus.OnWrite = func(addr uint64, length int, _ time.Duration) {
		if at := addr - base; at < uint64(len(memory)) {
			if int(at) != filled {
				note("bytes from %d landed when those from %d were due", at, filled)
			}
			filled += length
		}
	}
	for i := range messages {
		_, receiveErr := b.Receive(uet.Receive{Data: notes[i:][:1], Context: uint64(i)})
		_, writeErr := a.Write(uet.Write{To: a.Peer, Data: data[starts[i]:starts[i+1]], From: source, Key: key, Offset: uint64(starts[i])})
		_, sendErr := a.Send(uet.Send{To: a.Peer, Data: []byte{byte(i)}})
		must(t, errors.Join(receiveErr, writeErr, sendErr))
	}
	received := 0
	collect(t, []*uet.Endpoint{a.Endpoint, b.Endpoint}, 3*messages, func(_ int, c uet.Completion) {
		if c.Kind != uet.KindReceive {
			return
		}
		if i := int(c.Context); i != received || int(notes[i]) != i || filled < starts[i+1] {
			note("receive %d completed as number %d, with send %d and %d bytes in place", i, received, notes[i], filled)
		}
		received++
	})
	if !bytes.Equal(memory, data) || filled != len(data) {
		t.Errorf("%d of %d bytes landed, or some are wrong", filled, len(data))
	}
	if n := pair.B.In.Counts(); n.DataLost+n.Duplicated+n.Reordered < 5 {
		t.Errorf("the link did too little harm: %+v", n)
	}
	return disorder
}
