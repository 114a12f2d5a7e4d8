package tss

import (
	"fmt"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
)

// small has that width and the smallest tables.
func small(width int) arch.Params { return arch.Params{Width: width, Keys: 8, Domains: 4} }

// lengths sends packets of every step-th length up to 4,200 and the longest possible, back to back, each under another key.
func lengths(c *card, step int) {
	keys := c.fill()
	for n := 0; n*step <= 4200; n++ {
		if c.both(keys, n, n*step); n%500 == 499 {
			c.check()
		}
	}
	c.both(keys, 0, 1<<arch.LengthBits-1)
	c.check()
	c.sealer.beats.Idle, c.opener.beats.Idle, c.sealer.requests.Idle, c.opener.requests.Idle = 0.4, 0.4, 0.7, 0.7
	for n := range 300 {
		c.ipv6 = c.Rand.IntN(2) == 0
		c.both(keys, n, c.Rand.IntN(c.params.Width/2))
	}
	c.check()
}

func TestEveryLength(t *testing.T) { lengths(newCard(t, arch.Default()), 1) }

func TestOneLane(t *testing.T) { lengths(newCard(t, small(128)), 37) }

func TestRateAndLatency(t *testing.T) {
	c := newCard(t, arch.Default())
	keys := c.fill()
	for _, want := range []struct{ length, cycles int }{{0, 4}, {12, 4}, {64, 4}, {128, 4}, {129, 5}, {56 + 8192, 131}} {
		for _, stride := range []int{0, 1} { // one key, and many
			for n := range 40 {
				c.both(keys, n*stride, want.length)
			}
			sealed, opened := c.check()
			if s, o := sealed[39]-sealed[0], opened[39]-opened[0]; s != 39*want.cycles || o != 39*want.cycles {
				t.Errorf("39 packets of %d bytes took %d cycles to seal and %d to open, want %d each", want.length, s, o, want.cycles)
			}
		}
	}
	start := c.Cycle
	c.both(keys, 0, 64)
	if sealed, opened := c.check(); sealed[0]-start != 23 || opened[0]-start != 23 {
		t.Errorf("from request to tag took %d cycles to seal and %d to open, want 23", sealed[0]-start, opened[0]-start)
	}
}

func TestBusyUntilTheLastTag(t *testing.T) {
	c := newCard(t, arch.Default())
	c.both(c.fill(), 0, 100)
	for busyAt := c.Cycle; len(c.opener.tags.Items) == 0; c.Step(1) {
		if c.Get(cells.BusyFlag).Bool("") {
			busyAt = c.Cycle
		}
		if c.Cycle-busyAt > 4 { // as long as cells.Busy allows
			t.Fatalf("idle from cycle %d on, with a packet inside", busyAt)
		}
	}
	c.check()
	if c.Step(8); c.Get(cells.BusyFlag).Bool("") {
		t.Error("busy with nothing inside")
	}
}

func TestOnlyTheNamedKeyOpens(t *testing.T) {
	c := newCard(t, arch.Default())
	k := c.fill()[5]
	// Changing a bit, and others that undo its effect on the set, leaves only the comparison to tell.
	flip := func(k *abi.Key, bit int) {
		switch {
		case bit < 32:
			k.Source[3-bit/8] ^= 1 << (bit % 8)
		case bit < 48:
			k.Epoch ^= 1 << (bit - 32)
		case bit == 48:
			k.AN ^= 1
		default:
			k.SDI ^= 1 << (bit - 49)
		}
	}
	for bit := range 73 {
		other := k
		flip(&other, bit)
		spare := 54 // nine bits from here, or from 63, each flip one bit of the set
		if bit >= spare && bit < spare+9 {
			spare += 9
		}
		for i := range 9 {
			if (other.Set(c.params.Keys)^k.Set(c.params.Keys))/abi.KeyWays>>i&1 != 0 {
				flip(&other, spare+i)
			}
		}
		if other == k || other.Set(c.params.Keys) != k.Set(c.params.Keys) {
			t.Fatalf("changing bit %d gave no other key of the same set", bit)
		}
		for _, c.ipv6 = range []bool{true, false} {
			c.open(other, false, 70)
			c.open(k, true, 70)
		}
	}
	c.open(abi.Key{}, false, 70) // an empty entry holds this name
	c.check()
}

func TestKeysAreForgotten(t *testing.T) {
	c := newCard(t, arch.Default())
	k := c.randomKey()
	index := k.Set(c.params.Keys) + 3
	for _, forget := range []func(){
		func() {
			c.setDomain(15, abi.Domain{Key: c.domains[15].Key})
			invalid := k
			invalid.Valid = false
			c.store(abi.TableKey, index, &invalid)
		},
		func() {
			c.setDomain(15, abi.Domain{})
			astray := k
			astray.Domain = uint8(c.params.Domains)
			c.store(abi.TableKey, index, &astray)
		},
		func() { // with packets inside, and a key half loaded
			c.both([]abi.Key{k}, 15, 100)
			c.stores.Send(values{"table": abi.TableKey, "index": index, "entry": c.encode(abi.EntryBytes, &k)})
			c.Step(12)
			c.Reset()
			c.domains[15], c.started, c.stores.Cycles, c.wantHeaders, c.wantVerdicts = abi.Domain{}, false, nil, nil, nil
			c.sealer.forget()
			c.opener.forget()
		},
	} {
		for range 2 { // the keys work again once they are stored again
			c.setDomain(15, c.randomDomain())
			c.store(abi.TableKey, index, &k)
			c.seal(15, 200)
			c.open(k, true, 200)
			c.check()
			forget()
			c.seal(15, 200)
			c.open(k, false, 200)
			c.check()
		}
	}
}

// A key that is replaced under traffic serves every packet requested up to that cycle, and its successor all the rest.
func TestKeysChangeBetweenPackets(t *testing.T) {
	c := newCard(t, arch.Default())
	c.setDomain(0, c.randomDomain())
	k := c.randomKey()
	index := k.Set(c.params.Keys) + 2
	c.store(abi.TableKey, index, &k)
	for n := range 40 {
		length := c.Rand.IntN(300)
		send := func() { c.open(k, true, length) }
		requests, table, at := c.opener.requests, abi.TableKey, index
		if n%2 == 1 {
			send = func() { c.seal(0, length) }
			requests, table, at = c.sealer.requests, abi.TableDomain, 0
		}
		for range 6 {
			send()
		}
		c.Until(1000, "the last request", func() bool { return requests.Waiting() == 0 })
		c.Step(n / 2 % 8)
		var record any = &k
		if next := c.randomDomain(); table == abi.TableKey {
			k.Key, k.IVMask = next.Key, next.IVMask
		} else {
			next.Limit = uint32(3 + n/2%12) // so some keys are spent, and others replaced in time
			c.domains[0], record = next, &next
		}
		c.stores.Send(values{"table": table, "index": at, "entry": c.encode(abi.EntryBytes, record)})
		c.Step(1)
		for range 6 {
			send()
		}
		c.check()
	}
}

func TestLastBeatEndsAPacketWhateverItsLength(t *testing.T) {
	c := newCard(t, arch.Default())
	k, p := c.fill()[0], c.opener
	aad := slices.Concat(k.Source[:], p.random(OuterBytes-4), c.header(k.AN, k.SDI, k.Source, k.Epoch, 7))
	plain := p.random(200)
	text, tag := c.reference(k.Key, k.IVMask, aad, plain)
	request := values{"length": len(plain), "aad": aad}

	p.send(request, slices.Concat(text, p.random(300)), plain, tag)
	p.check()
	p.send(request, text[:64], plain[:64], nil)
	cut := p.tags.Await(1, 100)[0].Bytes("tag")
	if slices.Equal(cut, tag) {
		t.Error("a packet that ended early has the tag of the whole")
	}
	p.want[0].tag = cut
	p.send(request, text, plain, tag)
	p.check()
}

// BenchmarkSimulation times a cycle with both directions idle, and with both in the middle of a packet.
func BenchmarkSimulation(b *testing.B) {
	for _, busy := range []bool{false, true} {
		bench := hdltest.New(b, bothDirections(arch.Default()))
		for _, input := range []string{"tx_request", "tx_beat", "rx_request", "rx_beat"} {
			bench.Set(input+"_valid", values{"": busy})
		}
		b.Run(fmt.Sprint("busy=", busy), func(b *testing.B) { bench.Step(b.N) })
	}
}
