package eth_test

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/eth"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
	"github.com/uetnic/uetnic/wire"
)

type (
	values = hdltest.Values
	counts = map[string]int
)

var (
	ownMAC, peerMAC   = [6]byte{2, 0x11, 0x22, 0x33, 0x44, 0x55}, [6]byte{2, 0xaa, 0xbb, 0xcc, 0xdd, 0xee}
	ownIP, peerIP     = [4]byte{192, 168, 254, 201}, [4]byte{172, 31, 255, 77}
	ownIPv6, peerIPv6 = netip.MustParseAddr("2001:db8:a1a2:a3a4:a5a6:a7a8:a9aa:abac"), netip.MustParseAddr("fd01:b1b2:b3b4:b5b6:b7b8:b9ba:bbbc:bdbe")
	ownKey            = wire.Key{AES: [32]byte{1, 2, 3, 31: 4}, IVMask: [12]byte{5, 11: 6}}
	peerKey           = wire.Key{AES: [32]byte{7, 8, 9, 31: 10}, IVMask: [12]byte{11, 11: 12}}

	protectionNames = map[abi.Protection]string{abi.ProtectCRC: "crc", abi.ProtectTSS: "tss", abi.ProtectNone: "none"}
	counterNames    = []string{"tx_frames", "tx_looped", "tx_no_key", "rx_frames", "rx_overflow", "rx_bad_fcs", "rx_foreign",
		"rx_malformed", "rx_bad_crc", "rx_bad_icv", "rx_key_miss", "rx_stale"}

	// widths gains 2,048 under the build tag long.
	widths = []int{512, 128}
)

const (
	domain, sdi, epoch = 2, 0xabcdef, 0x1234
	dscpResend         = 10
	ownSSI, peerSSI    = 0x01020304, 0xf1f2f3f4
	vlan, priority     = 0xa5c, 5
)

func params(width int, withTSS bool) arch.Params {
	return arch.Params{Width: width, TSS: withTSS, Keys: 8, Domains: 4}
}

// A port is both directions, and what they should yet put out.
type port struct {
	*hdltest.Bench
	t        *borrower
	p        arch.Params
	settings abi.Settings

	stores, departures, outbound, received, raw *hdltest.Source
	sent, inbound, arrivals, misses, others     *hdltest.Sink

	counters  map[string]*int
	nonce     uint64
	peerEpoch uint16
	frames    [][]byte // expected at the MAC
}

// everyPort runs a test for each width, with and without a cipher, under each protection that the port has.
func everyPort(t *testing.T, test func(c *port)) {
	for _, width := range widths {
		for _, withTSS := range []bool{false, true} {
			for _, protection := range slices.Sorted(maps.Keys(protectionNames)) {
				if protection != abi.ProtectTSS || withTSS {
					t.Run(fmt.Sprintf("width=%d,cipher=%t,%s", width, withTSS, protectionNames[protection]), func(t *testing.T) {
						test(newPort(t, params(width, withTSS), protection))
					})
				}
			}
		}
	}
}

// ports are shared between tests, since making one takes longer than most tests do.
var ports = map[arch.Params]*port{}

// A borrower is the test that uses a shared port, which outlives it.
type borrower struct{ testing.TB }

func (*borrower) Cleanup(func()) {}

// newPort is a port just out of reset, enabled and with a key for each direction.
func newPort(t *testing.T, p arch.Params, protection abi.Protection) *port {
	if ports[p] == nil {
		ports[p] = buildPort(&borrower{t}, p)
	}
	t.Cleanup(func() {
		if t.Failed() {
			delete(ports, p)
		}
	})
	c := ports[p]
	c.t.TB = t
	c.restart(protection)
	return c
}

func buildPort(t *borrower, p arch.Params) *port {
	b := hdltest.New(t, func(m *hdl.Module) {
		s := arch.ParseSettings(m, "setting", hdl.Input(m, "settings", hdl.Bits(8*hdl.SizeOf[abi.Settings]())))
		stores := hdl.InputFlow(m, "store", arch.StoreShape())
		both := eth.NewPort(m, p, s, stores)
		uet, left := both.Transmit(arch.Outbound{
			Departures: hdl.InputStream(m, "departure", p.DepartureShape()), Beats: hdl.InputStream(m, "outbound", p.BeatShape())}, hdl.Const(8, domain))
		hdl.Output(m, "key_left", left)
		hdl.OutputStream(m, "sent", eth.Share(m, p, uet, hdl.InputStream(m, "raw", eth.FrameShape(p))))
		in := both.Receive(hdl.Input(m, "now", hdl.Bits(arch.TimeBits)), hdl.InputFlow(m, "received", eth.FrameShape(p)), hdl.Input(m, "others_wanted", hdl.Bit{}))
		hdl.OutputFlow(m, "inbound", in.Packets.Beats)
		hdl.OutputFlow(m, "arrival", in.Packets.Arrivals)
		hdl.OutputFlow(m, "miss", in.Misses)
		hdl.OutputFlow(m, "other", in.Others)
	})
	c := &port{Bench: b, t: t, p: p, counters: map[string]*int{},
		stores: b.Source("store"), departures: b.Source("departure"), outbound: b.Source("outbound"), received: b.Source("received"),
		sent: b.Sink("sent"), inbound: b.Sink("inbound"), arrivals: b.Sink("arrival"), misses: b.Sink("miss"),
		raw: b.Source("raw"), others: b.Sink("other")}
	for _, name := range counterNames {
		c.counters[name] = b.Count(name)
	}
	inFrame := false
	c.sent.OnItem = func(v values) { inFrame = !v.Bool("last") }
	b.Each(func() {
		if inFrame && !b.Get("sent_valid").Bool("") {
			t.Fatalf("cycle %d: a pause inside a frame", b.Cycle)
		}
	})
	return c
}

func (c *port) restart(protection abi.Protection) {
	c.Set("others_wanted", values{"": false})
	c.Set("now", values{"": 0})
	c.Reset()
	c.t.Logf("seed %d", hdltest.Seed)
	c.Rand = rand.New(rand.NewPCG(hdltest.Seed, 0))
	for _, s := range []*hdltest.Source{c.stores, c.departures, c.outbound, c.received, c.raw} {
		s.Idle, s.Cycles = 0, nil
	}
	for _, s := range []*hdltest.Sink{c.sent, c.inbound, c.arrivals, c.misses, c.others} {
		s.Stall, s.Items, s.Cycles = 0, nil, nil
	}
	for _, n := range c.counters {
		*n = 0
	}
	c.settings, c.nonce, c.peerEpoch, c.frames = abi.DefaultSettings(), 0, epoch, nil
	c.settings.Enable, c.settings.Protection, c.settings.MAC, c.settings.IP = true, protection, ownMAC, [16]byte{}
	copy(c.settings.IP[:], ownIP[:])
	c.settings.DSCPResend = dscpResend
	c.apply()
	c.trustPeer()
	c.storeDomain(math.MaxUint32)
}

func (c *port) storeDomain(limit uint32) {
	c.store(abi.TableDomain, domain, abi.Domain{Key: ownKey.AES, IVMask: ownKey.IVMask, SDI: sdi, AN: 1, Valid: true, Epoch: epoch,
		SSI: [4]byte{1, 2, 3, 4}, Limit: limit})
}

// everyFraming is everyPort for each framing but plain IPv4.
func everyFraming(t *testing.T, test func(c *port)) {
	for _, e := range []wire.Encapsulation{{VLAN: true}, {IPv6: true}, {VLAN: true, IPv6: true}} {
		t.Run(fmt.Sprintf("vlan=%t,ipv6=%t", e.VLAN, e.IPv6), func(t *testing.T) {
			everyPort(t, func(c *port) {
				if e.VLAN {
					c.settings.VLAN, c.settings.Priority = vlan, priority
				}
				if e.IPv6 {
					c.settings.IPv6, c.settings.IP = true, ownIPv6.As16()
					c.trustPeer()
				}
				c.apply()
				c.settle()
				test(c)
			})
		})
	}
}

// addresses are the card's and the peer's.
func (c *port) addresses() (own, peer netip.Addr) {
	if c.settings.IPv6 {
		return ownIPv6, peerIPv6
	}
	return netip.AddrFrom4(ownIP), netip.AddrFrom4(peerIP)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func encode(record any) []byte {
	b := make([]byte, layout.OfValue(record).Bytes)
	return must(b, layout.Update(b, record))
}

func (c *port) apply() { c.Set("settings", values{"": encode(c.settings)}) }

func (c *port) store(table abi.Table, index int, entry any) {
	c.stores.Send(values{"table": table, "index": index, "entry": encode(entry)})
	c.settle()
}

// settle runs until the port has taken all its input and says that it is no longer busy.
func (c *port) settle() {
	c.t.Helper()
	quiet := 0
	c.Until(1_000_000, "the port to drain", func() bool {
		quiet++
		if c.Get("busy").Bool("") || c.stores.Waiting()+c.departures.Waiting()+c.outbound.Waiting()+c.received.Waiting()+c.raw.Waiting() > 0 {
			quiet = 0
		}
		return quiet > 12
	})
}

// expectCounts checks every counter, and clears them.
func (c *port) expectCounts(what string, want counts) {
	c.t.Helper()
	for name, got := range c.counters {
		if *got != want[name] {
			c.t.Errorf("%s: %s is %d, want %d", what, name, *got, want[name])
		}
		*got = 0
	}
}

func (c *port) sealed() bool { return c.settings.Protection == abi.ProtectTSS }

func (c *port) random(n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(c.Rand.Uint32())
	}
	return b
}

// packet is random bytes that start like a request.
func (c *port) packet(length int) []byte {
	b := c.random(length)
	b[0] = byte(wire.TypeRUDReq)<<3 | b[0]&7
	return b
}

// lengths is every length of the first few beats, and of the last that a packet can have.
func (c *port) lengths() (lengths []int) {
	for n := 1; n <= arch.MaxPacketBytes; n++ {
		if n <= 3*c.p.BeatBytes()+20 || n > arch.MaxPacketBytes-min(c.p.BeatBytes(), 64) {
			lengths = append(lengths, n)
		}
	}
	c.Rand.Shuffle(len(lengths), func(i, j int) { lengths[i], lengths[j] = lengths[j], lengths[i] })
	return lengths
}

// beats cuts bytes into beats, and fills the last with noise.
func (c *port) beats(b []byte) (beats []values) {
	size := c.p.BeatBytes()
	for piece := range slices.Chunk(b, size) {
		beats = append(beats, values{"data": slices.Concat(piece, c.random(size-len(piece)))})
	}
	beats[len(beats)-1]["last"] = true
	return beats
}

// keep has a bit set for each of a beat's first n bytes.
func (c *port) keep(n int) []byte {
	bits := make([]byte, c.p.BeatBytes()/8)
	for i := range min(n, c.p.BeatBytes()) {
		bits[i/8] |= 1 << (i % 8)
	}
	return bits
}

// protect is the frame that package wire makes of a packet.
func (c *port) protect(path wire.Path, packet []byte, key wire.Key, nonce uint64) *wire.Frame {
	f := must(wire.NewFrame(path))
	f.Payload, f.CRC, f.UDP.DstPort = packet, c.settings.Protection != abi.ProtectNone, c.settings.UDPPort
	if c.settings.VLAN != 0 {
		f.VLAN = &wire.VLAN{PCP: c.settings.Priority, VID: c.settings.VLAN, EtherType: f.Ethernet.EtherType}
		f.Ethernet.EtherType = wire.EtherTypeVLAN
	}
	if c.sealed() {
		h := wire.TSSWithSSI{SP: c.settings.IPv6, AN: 1, SDI: sdi, SSI: peerSSI, Epoch: c.peerEpoch, Counter: nonce}
		if key == ownKey {
			h.SSI, h.Epoch = ownSSI, epoch
		}
		return must(f.Seal(h, key))
	}
	return f
}

func pad(frame []byte) []byte {
	return append(frame, make([]byte, max(0, wire.MinFrameBytes-len(frame)))...)
}

// send offers a packet of a random class for a random peer, and expects its frame if its domain has a key.
func (c *port) send(length int, keyed bool) {
	own, _ := c.addresses()
	to, _ := netip.AddrFromSlice(c.random(own.BitLen() / 8))
	c.sendTo(to, length, keyed)
}

func (c *port) sendTo(ip netip.Addr, length int, keyed bool) {
	own, _ := c.addresses()
	packet, control, resend := c.packet(length), c.Rand.IntN(3) == 0, c.Rand.IntN(2) == 0
	path := wire.Path{SrcMAC: ownMAC, DstMAC: [6]byte(c.random(6)), Src: own, Dst: ip,
		Entropy: uint16(c.Rand.Uint32()), DSCP: wire.DSCPTrimmable, ECN: wire.ECNCapable}
	if control {
		path.DSCP, path.ECN = wire.DSCPControl, wire.ECNNotCapable
	} else if resend {
		path.DSCP = dscpResend
	}
	departure := values{"to.mac": path.DstMAC[:], "to.ip": path.Dst.AsSlice(), "entropy": path.Entropy,
		"control": control, "resend": resend, "length": length}
	if keyed {
		departure["to.domain"] = domain
		c.frames = append(c.frames, pad(must(c.protect(path, packet, ownKey, c.nonce).Marshal())))
		if c.sealed() {
			c.nonce++
		}
	}
	c.departures.Send(departure)
	c.outbound.Send(c.beats(packet)...)
}

// takeFrames returns the frames sent since the last call, and the cycle in which each ended.
func (c *port) takeFrames() (frames [][]byte, ends []int) {
	c.t.Helper()
	c.settle()
	var frame []byte
	for i, beat := range c.sent.Items {
		keep, n := beat.Bytes("keep")[:c.p.BeatBytes()/8], c.p.BeatBytes()
		for beat.Bool("last") && n > 1 && keep[(n-1)/8]>>((n-1)%8)&1 == 0 {
			n--
		}
		if !bytes.Equal(keep, c.keep(n)) || beat.Bool("bad") {
			c.t.Fatalf("frame %d has the beat %x", len(frames), beat)
		}
		if frame = append(frame, beat.Bytes("data")[:n]...); beat.Bool("last") {
			frames, ends, frame = append(frames, frame), append(ends, c.sent.Cycles[i]), nil
		}
	}
	c.sent.Items, c.sent.Cycles = nil, nil
	return frames, ends
}

// expectFrames compares what was sent with what should have been, and returns the cycle in which each frame ended.
func (c *port) expectFrames() []int {
	c.t.Helper()
	frames, ends := c.takeFrames()
	if len(frames) != len(c.frames) {
		c.t.Fatalf("%d frames were sent, want %d", len(frames), len(c.frames))
	}
	for i, want := range c.frames {
		if !bytes.Equal(frames[i], want) {
			c.t.Fatalf("frame %d is\n%x, want\n%x", i, frames[i], want)
		}
	}
	c.frames = nil
	return ends
}

// A delivery is a packet as the transport gets it.
type delivery struct {
	packet                   string
	mac                      [6]byte
	ip                       [16]byte
	entropy                  uint16
	marked, trimmed, lastHop bool
}

// incoming is a frame from the peer, and what it should deliver.
func (c *port) incoming(length int) (*wire.Frame, delivery) {
	return c.incomingWith(length, c.Rand.Uint64()>>16)
}

// incomingWith is incoming with that counter.
func (c *port) incomingWith(length int, counter uint64) (*wire.Frame, delivery) {
	packet := c.packet(length)
	own, peer := c.addresses()
	path := wire.Path{SrcMAC: peerMAC, DstMAC: ownMAC, Src: peer, Dst: own,
		Entropy: uint16(c.Rand.Uint32()), DSCP: wire.DSCPTrimmable, ECN: uint8(c.Rand.IntN(4))}
	f := c.protect(path, packet, peerKey, counter)
	if f.UDP.Checksum = uint16(c.Rand.Uint32()); f.IPv4 != nil {
		f.IPv4.ID, f.IPv4.TTL = uint16(c.Rand.Uint32()), uint8(c.Rand.Uint32())
	} else {
		f.IPv6.FlowLabel, f.IPv6.HopLimit = c.Rand.Uint32()>>12, uint8(c.Rand.Uint32())
	}
	if f.VLAN != nil {
		f.VLAN.PCP, f.VLAN.DEI = uint8(c.Rand.IntN(8)), c.Rand.IntN(2) == 0
	}
	d := delivery{packet: string(packet), mac: peerMAC, entropy: path.Entropy, marked: path.ECN == wire.ECNCongested}
	copy(d.ip[:], peer.AsSlice())
	return f, d
}

func (c *port) frameBeats(frame []byte) []values {
	beats := c.beats(frame)
	for i, beat := range beats {
		beat["keep"] = c.keep(len(frame) - i*c.p.BeatBytes())
	}
	return beats
}

// receive queues a frame at the MAC.
func (c *port) receive(frame []byte, badFCS bool) {
	beats := c.frameBeats(frame)
	for _, beat := range beats {
		beat["bad"] = c.Rand.IntN(2) == 0
	}
	beats[len(beats)-1]["bad"] = badFCS
	c.received.Send(beats...)
}

// receiveGood queues a frame with nothing wrong.
func (c *port) receiveGood(length int) delivery {
	f, d := c.incoming(length)
	c.receive(pad(must(f.Marshal())), false)
	return d
}

// takeDeliveries checks the promises of arch.Inbound. It returns the good packets since the last call,
// and the cycle in which each arrived.
func (c *port) takeDeliveries() (good []delivery, cycles []int) {
	c.t.Helper()
	c.settle()
	var packet []byte
	n, lastEnd, lastArrival, size := 0, -arch.PacketCycles, -arch.PacketCycles, c.p.BeatBytes()
	for i, beat := range c.inbound.Items {
		if packet = append(packet, beat.Bytes("data")...); !beat.Bool("last") {
			continue
		}
		if n == len(c.arrivals.Items) || len(packet) >= arch.MaxPacketBytes+size {
			c.t.Fatalf("packet %d, of %d beats, is too long or has no arrival", n, len(packet)/size)
		}
		a, end, arrival := c.arrivals.Items[n], c.inbound.Cycles[i], c.arrivals.Cycles[n]
		if arrival <= end || arrival > end+32 || min(end-lastEnd, arrival-lastArrival) < arch.PacketCycles {
			c.t.Fatalf("packet %d ended in cycle %d and arrived in %d; the one before in %d and %d", n, end, arrival, lastEnd, lastArrival)
		}
		if length := a.Int("length"); a.Bool("good") {
			if (length+size-1)/size*size != len(packet) || c.sealed() && a.Int("from.domain") != domain {
				c.t.Fatalf("packet %d has %d beats and the arrival %v", n, len(packet)/size, a)
			}
			good, cycles = append(good, delivery{string(packet[:length]), [6]byte(a.Bytes("from.mac")), [16]byte(a.Bytes("from.ip")),
				uint16(a.Uint("entropy")), a.Bool("marked"), a.Bool("trimmed"), a.Bool("trimmed_last_hop")}), append(cycles, arrival)
		}
		n, lastEnd, lastArrival, packet = n+1, end, arrival, nil
	}
	if n != len(c.arrivals.Items) || packet != nil {
		c.t.Fatalf("%d packets and %d more bytes have %d arrivals", n, len(packet), len(c.arrivals.Items))
	}
	c.inbound.Items, c.inbound.Cycles, c.arrivals.Items, c.arrivals.Cycles = nil, nil, nil, nil
	return good, cycles
}

// expectDeliveries checks that just these packets were good, and returns the cycle in which each arrived.
func (c *port) expectDeliveries(what string, want ...delivery) []int {
	c.t.Helper()
	got, cycles := c.takeDeliveries()
	if len(got) != len(want) {
		c.t.Fatalf("%s: %d good packets, want %d", what, len(got), len(want))
	}
	for i := range want {
		if got[i] != want[i] {
			c.t.Fatalf("%s: packet %d is\n%#v, want\n%#v", what, i, got[i], want[i])
		}
	}
	return cycles
}
