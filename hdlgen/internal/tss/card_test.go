package tss

import (
	"bytes"
	"crypto/subtle"
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
)

// A card is both directions, and a model of their tables.
type card struct {
	*hdltest.Bench
	t                 testing.TB
	params            arch.Params
	sealer, opener    *port
	stores            *hdltest.Source
	headers, misses   *hdltest.Sink
	noKeys, keyMisses *int
	domains           []abi.Domain
	started           bool
	counter           uint64
	wantHeaders       [][]byte // nil for a packet without a key
	wantVerdicts      []verdict
	wantMisses        [][]byte
	ipv6              bool // of the packets queued from now on
}

// A verdict is what must be said of an opened packet.
type verdict struct {
	domain int // -1 for a packet without a key
	stale  bool
}

// A sample is a packet to open, and what must become of it.
type sample struct {
	key                    abi.Key
	counter                uint64
	length                 int
	unknown, stale, forged bool
}

// forgedMeta marks a packet whose ICV the bench takes for wrong.
const forgedMeta = 1 << 15

func bothDirections(p arch.Params) func(*hdl.Module) {
	return func(m *hdl.Module) {
		stores, meta, length := hdl.InputFlow(m, "store", arch.StoreShape()), hdl.Bits(16), hdl.Bits(arch.LengthBits)
		sealed := Seal(m, p, stores, hdl.Input(m, "watched", hdl.Bits(8)),
			hdl.InputStream(m, "tx_request", SealRequest[hdl.UInt]{meta, hdl.Bit{}, arch.Index(p.Domains), length, hdl.Bits(8 * LongOuterBytes)}),
			hdl.InputStream(m, "tx_beat", p.BeatShape()))
		hdl.OutputFlow(m, "tx_header", sealed.Headers)
		hdl.OutputFlow(m, "tx_text", sealed.Beats)
		outputTags(m, "tx", sealed.Tags)
		hdl.Output(m, "left", sealed.Left)
		opened := Open(m, p, stores, hdl.Input(m, "clock", Clock{Now: hdl.Bits(arch.TimeBits), Period: hdl.Bits(5)}),
			hdl.InputStream(m, "rx_request", OpenRequest[hdl.UInt]{meta, hdl.Bit{}, length, hdl.Bits(8 * LongAADBytes)}),
			hdl.InputStream(m, "rx_beat", p.BeatShape()))
		v := opened.Verdicts.Data
		refused := hdl.Delay(m, "refused", opened.Verdicts.Valid.And(v.Keyed.Not().Or(v.Stale, v.Meta.Top())))
		hdl.Drive(opened.Accepted, refused.Not()) // so it holds between packets too, where it must mean nothing
		hdl.OutputFlow(m, "rx_text", opened.Beats)
		hdl.OutputFlow(m, "rx_tag", opened.Verdicts)
		hdl.OutputFlow(m, "miss", opened.Misses)
	}
}

func newCard(t testing.TB, p arch.Params) *card {
	return cardOn(t, p, hdltest.New(t, bothDirections(p)))
}

func cardOn(t testing.TB, p arch.Params, b *hdltest.Bench) *card {
	return &card{Bench: b, t: t, params: p, sealer: newPort(t, b, "tx", p.Width), opener: newPort(t, b, "rx", p.Width),
		stores: b.Source("store"), headers: b.Sink("tx_header"), misses: b.Sink("miss"),
		noKeys: b.Count("tx_no_key"), keyMisses: b.Count("rx_key_miss"), domains: make([]abi.Domain, p.Domains)}
}

func (c *card) encode(size int, record any) []byte {
	c.t.Helper()
	b := make([]byte, size)
	if err := layout.Encode(b, record); err != nil {
		c.t.Fatal(err)
	}
	return b
}

// store writes an entry as the host would, and waits until it is loaded.
func (c *card) store(table abi.Table, index int, record any) {
	c.t.Helper()
	c.stores.Send(values{"table": table, "index": index, "entry": c.encode(abi.EntryBytes, record)})
	c.Step(16)
	if !c.Get(cells.LoadingFlag).Bool("") {
		c.t.Fatal("the card does not report that it is loading")
	}
	c.Until(1000, "the key to load", func() bool { return !c.Get(cells.LoadingFlag).Bool("") })
}

func (c *card) setDomain(index int, d abi.Domain) {
	if c.domains[index] = d; d.Valid && !c.started {
		c.started, c.counter = true, d.FirstNonce
	}
	c.store(abi.TableDomain, index, &d)
}

func (c *card) randomDomain() abi.Domain {
	return abi.Domain{Key: [32]byte(c.sealer.random(32)), IVMask: [12]byte(c.sealer.random(12)), Valid: true,
		SDI: c.Rand.Uint32() >> 8, AN: uint8(c.Rand.IntN(2)), Epoch: uint16(c.Rand.Uint32()), SSI: [4]byte(c.sealer.random(4)),
		FirstNonce: c.Rand.Uint64() >> 17, Limit: math.MaxUint32}
}

func (c *card) randomKey() abi.Key {
	d := c.randomDomain()
	return abi.Key{Key: d.Key, IVMask: d.IVMask, SDI: d.SDI, AN: d.AN, Epoch: d.Epoch, Valid: true,
		Domain: uint8(c.Rand.IntN(c.params.Domains)), Source: [4]byte(c.sealer.random(4))}
}

// fill loads every domain, and every way of a few sets of keys, which it returns.
func (c *card) fill() (keys []abi.Key) {
	for i := range c.domains {
		c.setDomain(i, c.randomDomain())
	}
	used, sets := map[int]int{}, min(8, c.params.Keys/abi.KeyWays)
	for len(keys) < sets*abi.KeyWays {
		k := c.randomKey()
		set := k.Set(c.params.Keys)
		if n, ok := used[set]; n < abi.KeyWays && (ok || len(used) < sets) {
			c.store(abi.TableKey, set+n, &k)
			used[set], keys = n+1, append(keys, k)
		}
	}
	return keys
}

// header is a TSS header, byte by byte. Only IPv6 has the SSI.
func (c *card) header(an uint8, sdi uint32, ssi [4]byte, epoch uint16, counter uint64) []byte {
	h := []byte{0x08 | an, byte(sdi >> 16), byte(sdi >> 8), byte(sdi)}
	if c.ipv6 {
		h[0] |= 0x04
		h = append(h, ssi[:]...)
	}
	return binary.BigEndian.AppendUint64(h, uint64(epoch)<<48|counter)
}

// outer is random addresses and a random UDP header.
func (c *card) outer() []byte {
	if c.ipv6 {
		return c.sealer.random(40)
	}
	return c.sealer.random(16)
}

func (c *card) reference(key [32]byte, mask [12]byte, aad, plain []byte) (text, tag []byte) {
	iv := slices.Concat(aad[:4], aad[20:])
	if c.ipv6 {
		iv = bytes.Clone(aad[44:])
	}
	subtle.XORBytes(iv, iv, mask[:])
	return reference(c.t, key[:], iv, aad, plain)
}

// seal queues a random packet for a domain.
func (c *card) seal(domain, length int) {
	d, outer, plain := c.domains[domain], c.outer(), c.sealer.random(length)
	var head []byte
	text, tag := make([]byte, length), make([]byte, 16)
	if d.Valid && d.Limit > 0 && c.counter < 1<<48 {
		head = c.header(d.AN, d.SDI, d.SSI, d.Epoch, c.counter)
		text, tag = c.reference(d.Key, d.IVMask, slices.Concat(outer, head), plain)
		c.counter++
		c.domains[domain].Limit--
	}
	c.sealer.send(values{"meta": len(c.wantHeaders), "ipv6": c.ipv6, "domain": domain, "length": length, "outer": outer}, plain, text, tag)
	c.wantHeaders = append(c.wantHeaders, head)
}

// open queues a random packet sealed with k, which the card should or should not know.
func (c *card) open(k abi.Key, known bool, length int) {
	c.receive(sample{key: k, counter: c.Rand.Uint64() >> 16, length: length, unknown: !known})
}

// receive queues a packet with random text.
func (c *card) receive(s sample) {
	k, meta := s.key, len(c.wantVerdicts)
	aad := slices.Concat(c.outer(), c.header(k.AN, k.SDI, k.Source, k.Epoch, s.counter))
	if !c.ipv6 {
		copy(aad, k.Source[:])
	}
	plain, domain := c.opener.random(s.length), int(k.Domain)
	text, tag := c.reference(k.Key, k.IVMask, aad, plain)
	if s.unknown {
		plain, tag, domain = make([]byte, s.length), make([]byte, 16), -1
		c.wantMisses = append(c.wantMisses, c.encode(12, &abi.KeyMiss{Source: k.Source, SDI: k.SDI, AN: k.AN, Epoch: k.Epoch}))
	}
	if s.forged {
		meta |= forgedMeta
	}
	c.opener.send(values{"meta": meta, "ipv6": c.ipv6, "length": s.length, "aad": aad}, text, plain, tag)
	c.wantVerdicts = append(c.wantVerdicts, verdict{domain, s.stale})
}

// check waits for all packets, compares everything about them, and returns the cycles in which their tags came.
func (c *card) check() (sealed, opened []int) {
	c.t.Helper()
	starts, first := []int{}, true
	c.sealer.tags.Await(len(c.wantHeaders), 1_000_000)
	for i, beat := range c.sealer.text.Items {
		if first {
			starts = append(starts, c.sealer.text.Cycles[i])
		}
		first = beat.Bool("last")
	}
	if !slices.Equal(c.headers.Cycles, starts) {
		c.t.Fatalf("headers came in cycles %v, and first beats in %v", c.headers.Cycles, starts)
	}
	_, sealed = c.sealer.check()
	noKeys := 0
	for i, want := range c.wantHeaders {
		got := c.headers.Items[i]
		if got.Int("meta") != i || got.Bool("keyed") != (want != nil) || !bytes.HasPrefix(got.Bytes("tss"), want) {
			c.t.Fatalf("header %d is %x, want %x", i, got, want)
		}
		if want == nil {
			noKeys++
		}
	}
	verdicts, opened := c.opener.check()
	for i, want := range c.wantVerdicts {
		got := verdict{-1, verdicts[i].Bool("stale")}
		if verdicts[i].Bool("keyed") {
			got.domain = verdicts[i].Int("domain")
		}
		if got != want || verdicts[i].Int("meta")&^forgedMeta != i {
			c.t.Fatalf("verdict %d is %v, want %+v", i, verdicts[i], want)
		}
	}
	if !slices.EqualFunc(c.misses.Items, c.wantMisses, func(got values, want []byte) bool { return bytes.Equal(got.Bytes(""), want) }) {
		c.t.Fatalf("reported the misses %x, want %x", c.misses.Items, c.wantMisses)
	}
	if *c.noKeys != noKeys || *c.keyMisses != len(c.wantMisses) {
		c.t.Fatalf("counted %d without a key and %d misses, want %d and %d", *c.noKeys, *c.keyMisses, noKeys, len(c.wantMisses))
	}
	c.headers.Items, c.headers.Cycles, c.misses.Items, *c.noKeys, *c.keyMisses = nil, nil, nil, 0, 0
	c.wantHeaders, c.wantVerdicts, c.wantMisses = nil, nil, nil
	return sealed, opened
}

// both queues a packet each way. Consecutive values of n give different keys.
func (c *card) both(keys []abi.Key, n, length int) {
	c.seal(n%len(c.domains), length)
	c.open(keys[n%len(keys)], true, length)
}
