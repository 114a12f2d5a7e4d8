package driver_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/hw/abi"
)

// clocked is a fake that keeps time by another.
type clocked struct {
	*fake
	clock *fake
}

func (c clocked) Now() time.Duration         { return c.clock.Now() }
func (c clocked) Wait(d time.Duration) error { return c.clock.Wait(d) }

// fakePair returns endpoints on two fakes, which carry out their work with place whenever the host waits.
// Unlike the real core, they can be made to misplace data.
func fakePair(t *testing.T, place func(region []byte, offset int, data []byte) (complete bool)) (a, b *uet.Endpoint) {
	cards := [2]*fake{newFake(t), newFake(t)}
	var ends [2]*uet.Endpoint
	key, err := uet.NewDomainKey()
	must(t, err)
	for i, cfg := range []uet.Config{{IP: config().IP, MAC: config().MAC}, {IP: peerIP, MAC: peerMAC}} {
		cfg.Domain.Key = key
		card, err := uet.Open(clocked{cards[i], cards[0]}, cfg)
		must(t, err)
		t.Cleanup(func() { cards[0].onWait = nil; must(t, card.Close()) })
		ends[i], err = card.OpenEndpoint(uet.EndpointConfig{Depth: 8})
		must(t, err)
	}
	cards[0].onWait = func() {
		for i, f := range cards {
			for _, slot := range f.fetch(0) {
				var w abi.Work
				w.Get(f.slot(0, slot))
				data := f.slot(0, slot)[64:]
				if !w.Inline {
					data = f.dma(w.Address, int(w.Length), driver.DeviceRead)
				}
				far := cards[1-i]
				r := entry[abi.Region](far, abi.TableRegion, int(w.RemoteKey%4))
				if w.Length == 0 || place(far.dma(r.Address, int(r.Length), driver.DeviceWrite), int(w.RemoteOffset), data[:w.Length]) {
					f.complete(0, slot, abi.OutcomeOK, 0)
				}
			}
		}
	}
	return ends[0], ends[1]
}

func faithful(region []byte, offset int, data []byte) bool {
	copy(region[offset:], data)
	return true
}

func TestPerfRunsOverAnyBus(t *testing.T) {
	file := bytes.Repeat([]byte("0123456789"), 1000)
	for _, c := range []struct {
		cfg             perf.Config
		messages, bytes int
	}{
		{perf.Config{Size: 4097, Iters: 30, Offset: 1, PDCs: 3, Bidir: true}, 30, 30 * 4097},
		{perf.Config{Size: 64, Depth: 1}, 256, 256 * 64},
		{perf.Config{Iters: 20}, 20, 0},
		{perf.Config{Payload: file}, 1, len(file)},
		{perf.Config{Payload: file, Size: 999, Depth: 2}, 11, len(file)},
		{perf.Config{Payload: []byte{}}, 1, 0},
	} {
		a, b := fakePair(t, faithful)
		r, err := perf.Run(t.Context(), a, b, c.cfg)
		must(t, err)
		expect(t, "verified", r.Verified, true)
		expect(t, "messages and bytes", [2]int{r.Messages, int(r.Bytes)}, [2]int{c.messages, c.bytes})
		expect(t, "received", string(r.Received), string(c.cfg.Payload))
		expect(t, "latency", r.Latency, perf.Latency{P50: time.Microsecond, P99: time.Microsecond, Max: time.Microsecond})
	}
}

func TestPerfCatchesACardThatMisplacesData(t *testing.T) {
	for want, misplace := range map[string]func(region []byte, offset int, data []byte) bool{
		"byte 99 of 100 was never written": func(r []byte, at int, d []byte) bool { return faithful(r, at, d[:99]) },
		"byte 0 of 100 is": func(r []byte, at int, d []byte) bool {
			return faithful(r, at+1, d[1:]) && faithful(r, at, []byte{d[0] ^ 1})
		},
		"guard byte at offset 100 ": func(r []byte, at int, d []byte) bool { r[at+100]++; return faithful(r, at, d) },
		"guard byte at offset -1 ":  func(r []byte, at int, d []byte) bool { r[at-1]++; return faithful(r, at, d) },
		"after the run":             func(r []byte, at int, d []byte) bool { r[0]++; return faithful(r, at, d) },
		"stalled with 1 and 0":      func([]byte, int, []byte) bool { return false },
	} {
		writes := 0
		a, b := fakePair(t, func(region []byte, offset int, data []byte) bool {
			if writes++; writes == 10 {
				return misplace(region, offset, data)
			}
			return faithful(region, offset, data)
		})
		r, err := perf.Run(t.Context(), a, b, perf.Config{Size: 100, Iters: 20, Depth: 1})
		expectText(t, err, want)
		expect(t, "verified", r.Verified, false)
	}
}
