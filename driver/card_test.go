package driver_test

import (
	"fmt"
	"math"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/hw/abi"
)

func TestOpenRefusesByName(t *testing.T) {
	for want, spoil := range map[string]func(*fake, *driver.Config){
		"all ones":              func(f *fake, _ *driver.Config) { f.gone = true },
		"not a uetnic card":     func(f *fake, _ *driver.Config) { f.info.Magic = 0 },
		"version 2":             func(f *fake, _ *driver.Config) { f.info.Version = 2 },
		"impossible sizes":      func(f *fake, _ *driver.Config) { f.info.Routes = 1 << 30 },
		"come out of reset":     func(f *fake, _ *driver.Config) { f.stuck = true },
		"without TSS":           func(f *fake, c *driver.Config) { f.info.CanTSS, c.Protection = false, driver.ProtectTSS },
		"Protection 9":          func(_ *fake, c *driver.Config) { c.Protection = 9 },
		`algorithm "4"`:         func(_ *fake, c *driver.Config) { c.Congestion.Algorithm = 4 },
		`spraying "3"`:          func(_ *fake, c *driver.Config) { c.Congestion.Spraying = 3 },
		"needs NSCC":            func(f *fake, _ *driver.Config) { f.info.CanNSCC = false },
		"RoundTrip is 1s":       func(_ *fake, c *driver.Config) { c.Timing.NetworkRoundTrip = time.Second },
		"MTU is 1500":           func(_ *fake, c *driver.Config) { c.Network.MTU = 1500 },
		"IP is ff02::1":         func(_ *fake, c *driver.Config) { c.IP = netip.IPv6LinkLocalAllNodes() },
		"IP is ::ffff:10.0.0.1": func(_ *fake, c *driver.Config) { c.IP = netip.AddrFrom16(c.IP.As16()) },
		"IP is fe80::1%x":       func(_ *fake, c *driver.Config) { c.IP = netip.MustParseAddr("fe80::1%x") },
		"VLAN is 4095":          func(_ *fake, c *driver.Config) { c.Network.VLAN = 4095 },
		"without a VLAN":        func(_ *fake, c *driver.Config) { c.Network.Priority = 3 },
		"Data class is 64":      func(_ *fake, c *driver.Config) { c.Network.Classes.Data = 64 },
		"also marks trimmed":    func(_ *fake, c *driver.Config) { c.Network.Classes.Control = 46 },
		"MAC is 01":             func(_ *fake, c *driver.Config) { c.MAC[0] = 1 },
		"LinkGbps is 100":       func(f *fake, c *driver.Config) { f.info.Width, c.Timing.LinkGbps = 128, 100 },
		"LinkGbps is NaN":       func(_ *fake, c *driver.Config) { c.Timing.LinkGbps = math.NaN() },
		"MaxRetries is 256":     func(_ *fake, c *driver.Config) { c.Timing.MaxRetries = 256 },
		"ReorderTime is 1s":     func(_ *fake, c *driver.Config) { c.Timing.ReorderTime = time.Second },
		"RoundTrip is 10ms":     func(_ *fake, c *driver.Config) { c.Timing.NetworkRoundTrip = 10 * time.Millisecond },
		"CardDelay -1ns; they":  func(_ *fake, c *driver.Config) { c.Timing.CardDelay = -1 },
	} {
		f, cfg := newFake(t), config()
		spoil(f, &cfg)
		_, err := driver.Open(f, cfg)
		expectText(t, err, want)
		expect(t, want+": the first setting", f.regs[abi.SettingsOffset], 0)
	}
}

func TestSettingsFollowFromTheTiming(t *testing.T) {
	f, cfg := newFake(t), config()
	cfg.Seed = func() (uint64, error) { return 0x1122334455667788, nil }
	cfg.Timing = driver.Timing{LinkGbps: 25, NetworkRoundTrip: 3 * time.Microsecond, CardDelay: time.Microsecond}
	c, err := driver.Open(f, cfg)
	must(t, err)
	for offset, want := range map[uint32]uint32{
		0x100: 2<<16 | 1, 0x104: 2, 0x108: 4793<<16 | 0x0100, 0x140: 0x0100000a, 0x118: 0x55667788, 0x11c: 0x11223344,
		0x120: 3200, // 12.5 bytes a cycle
		0x124: 1400, 0x128: 2000, 0x12c: 7000, 0x134: 16<<16 | 12, 0x138: 32000, 0x13c: 164, 0x150: 18750,
	} {
		expect(t, fmt.Sprintf("register %#x", offset), f.regs[offset], want)
	}
	expect(t, "window", c.Timing().Window(), 18750)
	expect(t, "resets", strings.Join(f.log, " "), "reset")
}

func TestLimits(t *testing.T) {
	f, c := open(t)
	d, err := c.AddDestination(driver.Limits{Window: 9000, RateGbps: 8}) // 4 bytes a cycle
	must(t, err)
	want := abi.Destination{Window: 9000, ByteTime: 16384, Burst: 1024}
	for text, l := range map[string]driver.Limits{
		"window is 0 bytes, which could never send": {}, "window is 16777216": {Window: 1 << 24}, "limit is -1": {Window: 1, RateGbps: -1},
		"limit is 101": {Window: 1, RateGbps: 101}, "limit is 0.007": {Window: 1, RateGbps: 0.007}, "NaN": {Window: 1, RateGbps: math.NaN()},
	} {
		expectText(t, d.SetLimits(l), text)
	}
	expect(t, "entry", entry[abi.Destination](f, abi.TableDestination, 0), want)

	f.writes = 0
	must(t, d.SetLimits(driver.Limits{Window: 1}))
	expect(t, "writes for one word and the command", f.writes, 2)
}

func TestARateIsNeverRoundedUp(t *testing.T) {
	f, c := open(t)
	d, err := c.AddDestination(driver.Limits{Window: 1})
	must(t, err)
	const atOneMbps = 65536 * 8 * 250 // cycles for 65,536 bytes
	for mbps := 8; mbps <= 100_000; mbps += 1 + mbps/50 {
		must(t, d.SetLimits(driver.Limits{Window: 1, RateGbps: float64(mbps) / 1000}))
		cycles := int(entry[abi.Destination](f, abi.TableDestination, 0).ByteTime)
		if cycles*mbps < atOneMbps || (cycles-1)*mbps > atOneMbps {
			t.Fatalf("%d Mb/s became %d cycles, want %.2f rounded up", mbps, cycles, atOneMbps/float64(mbps))
		}
	}
}

func TestAStoreThatNeverEndsLosesTheCard(t *testing.T) {
	f, c := open(t)
	f.stuck = true
	_, err := c.AddDestination(driver.Limits{Window: 1})
	expectText(t, err, "did not store Destination entry 0 within 100ms")
	_, err = c.OpenQueue(driver.QueueConfig{Depth: 1})
	expectIs(t, err, driver.ErrLost)
}

func TestCloseResetsBeforeItUnmaps(t *testing.T) {
	f, c := open(t)
	q, routes := openQueue(t, c, 4, 1)
	_, err := q.Post([]driver.Work{{Route: routes[0]}})
	must(t, err)
	f.log = nil
	must(t, c.Close())
	expect(t, "order", strings.Join(f.log, " "), "reset unmap unmap")
	expect(t, "waited for the reset", f.ready, true)
	_, err = q.Poll(make([]driver.Completion, 1))
	expectIs(t, err, driver.ErrClosed)
	must(t, routes[0].Close())
	must(t, q.Close())
}

func TestCounters(t *testing.T) {
	f, c := open(t)
	low := abi.CountersOffset + 8*uint32(slices.IndexFunc(abi.Counters(), func(c abi.Counter) bool { return c.Name == "resends" }))
	f.regs[low] = math.MaxUint32
	f.onRead = func(offset uint32) {
		if offset == low { // a carry between the reads
			f.regs[low], f.regs[low+4] = 2, 1
		}
	}
	all, err := c.Counters()
	must(t, err)
	expect(t, "resends", all["resends"], 1<<32+2)
	expect(t, "across a wrap", all.Since(driver.Counters{"resends": 1<<48 - 1})["resends"], 1<<32+3)
	_, err = c.Counter("resend")
	expectText(t, err, `no counter named "resend"`)
	f.gone = true
	_, err = c.Counter("resends")
	expectIs(t, err, driver.ErrLost)
}

func TestKeysStayInTheirSet(t *testing.T) {
	f, c := open(t)
	key := driver.Key{AES: [32]byte{0: 0xde, 31: 0xad}}
	d, err := c.AddDomain(1)
	must(t, err)

	// With two sets, a key's is the parity of its name: odd for these, with 10 and SDI 1.
	add := func(host byte) (*driver.PeerKey, error) {
		return d.AddPeer(netip.AddrFrom4([4]byte{10, 0, 0, host}), key)
	}
	var last *driver.PeerKey
	for way, host := range []byte{3, 5, 6, 9} {
		last, err = add(host)
		must(t, err)
		expect(t, "entry", entry[abi.Key](f, abi.TableKey, 4+way), abi.Key{Key: key.AES, SDI: 1, Valid: true, Source: [4]byte{10, 0, 0, host}})
	}
	_, err = add(5)
	expectText(t, err, "already has")
	_, err = add(10)
	expectIs(t, err, driver.ErrFull)
	_, err = add(1)
	must(t, err)
	must(t, last.Close())
	expect(t, "wiped entry", entry[abi.Key](f, abi.TableKey, 7), abi.Key{})
	_, err = add(10)
	must(t, err)

	for _, verb := range []string{"%v", "%+v", "%#v", "%x", "%d"} {
		expect(t, verb, fmt.Sprintf(verb, key), "key of AN 0, epoch 0")
	}
}
