package sim_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"os"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/pcap"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newPair(t *testing.T, cfg sim.Config) *sim.Pair {
	t.Helper()
	p, err := sim.NewPair(t.Context(), cfg)
	must(t, err)
	t.Cleanup(func() { must(t, p.Close()) })
	return p
}

// capture makes a short run, and returns its pcap and key log.
func capture(t *testing.T, seed uint64) (frames, keys []byte) {
	var f, k bytes.Buffer
	p := newPair(t, sim.Config{Seed: seed, Pcap: &f, KeyLog: &k})
	_, err := p.Perf(t.Context(), perf.Config{Size: 5000, Iters: 2})
	must(t, errors.Join(err, p.Close()))
	return f.Bytes(), k.Bytes()
}

func TestKeysAndFramesFollowTheSeed(t *testing.T) {
	frames, keys := capture(t, 1)
	if f, k := capture(t, 1); !bytes.Equal(f, frames) || !bytes.Equal(k, keys) {
		t.Error("one seed gave two runs")
	}
	if _, k := capture(t, 2); bytes.Equal(k, keys) {
		t.Error("two seeds gave the same keys")
	}

	records, err := pcap.ReadAll(bytes.NewReader(frames))
	must(t, err)
	log, err := wire.ReadKeyLog(bytes.NewReader(keys))
	must(t, err)
	payload := 0
	for _, r := range records {
		sealed, err := wire.Parse(r.Frame)
		must(t, err)
		plain, err := log.Open(sealed)
		must(t, err)
		payload += len(plain.Payload)
	}
	if payload != 10000 {
		t.Errorf("the capture holds %d bytes of payload, want 10000", payload)
	}
}

func TestReopenChangesEveryKey(t *testing.T) {
	var keys bytes.Buffer
	must(t, newPair(t, sim.Config{KeyLog: &keys}).Reopen())
	log, err := wire.ReadKeyLog(&keys)
	must(t, err)
	distinct := map[wire.Key]bool{}
	for _, e := range log {
		distinct[e.Key] = true
	}
	if len(distinct) != 4 {
		t.Errorf("two cards opened twice used %d keys", len(distinct))
	}
}

func TestReportCountsOneLossAndLeavesOutTheWarmUp(t *testing.T) {
	full := 0
	p := newPair(t, sim.Config{Filter: func(f *fabric.Frame) fabric.Verdict {
		if len(f.Bytes) < 4096 {
			return fabric.Verdict{}
		}
		full++
		return fabric.Verdict{Drop: full == 3}
	}})
	r, err := p.Perf(t.Context(), perf.Config{Size: 64 << 10, Iters: 2, PDCs: 2})
	must(t, err)
	if a := r.Counters[0]; !r.Verified || r.FramesLost != 1 || r.Retransmits != 1 || a["requests_sent"] != 32 || a["pdcs_opened"] != 0 {
		t.Errorf("got %+v", r)
	}
	if math.Abs(r.CeilingGbps-96.47) > 0.005 || r.GoodputGbps != 8*(128<<10)/float64(r.Elapsed.Nanoseconds()) {
		t.Errorf("goodput is %v of %v in %v", r.GoodputGbps, r.CeilingGbps, r.Elapsed)
	}
}

func TestLatencyEndsWhenTheLastByteLands(t *testing.T) {
	const delay = 10 * time.Microsecond
	p := newPair(t, sim.Config{Faults: fabric.Faults{Delay: delay}})
	var start, landed time.Duration
	p.B.Bus.OnWrite = func(_ uint64, _ int, at time.Duration) { landed = at }
	r, err := p.Perf(t.Context(), perf.Config{Size: 9000, Iters: 1, Started: func() { start = p.Sim.Now() }})
	must(t, err)
	if r.Latency.Max != landed-start || r.Latency.Max < delay || r.Elapsed < r.Latency.Max+delay || r.Retransmits+r.Counters[0]["probes_sent"] != 0 {
		t.Errorf("the data landed after %v; got %+v", landed-start, r)
	}
}

func TestACancelledRunStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r, err := newPair(t, sim.Config{}).Perf(ctx, perf.Config{Size: 1 << 20, Iters: 1 << 20, Started: cancel})
	if !errors.Is(err, context.Canceled) || r.Verified {
		t.Errorf("got %v, and verified is %v", err, r.Verified)
	}
}

// narrowCore is 128 bits wide, with the smallest tables.
func narrowCore() hdlgen.Config {
	c := hdlgen.DefaultConfig()
	c.Width, c.PDCs, c.Trackers, c.PDCWindow, c.Keys, c.WorkSlots = 128, 4, 32, 16, 8, 32
	c.Endpoints, c.Routes, c.Destinations, c.Domains = 4, 4, 4, 4
	return c
}

func TestANarrowCoreFillsItsLinkWithoutProbes(t *testing.T) {
	r, err := newPair(t, sim.Config{Core: narrowCore()}).Perf(t.Context(), perf.Config{Size: 1 << 20, Iters: 1, Bidir: true})
	must(t, err)
	if probes := r.Counters[0]["probes_sent"]; r.GoodputGbps < 0.96*r.CeilingGbps || probes != 0 {
		t.Errorf("%.2f of %.2f Gb/s, with %d probes", r.GoodputGbps, r.CeilingGbps, probes)
	}
}

func TestARunMayUseAllTheRoutesAndMoreThanThePDCs(t *testing.T) {
	cfg := sim.Config{Core: narrowCore()}
	for _, run := range []perf.Config{{Iters: 8, PDCs: 4}, {Op: perf.Send, Size: 20_000, Iters: 3, PDCs: 3, Bidir: true}} {
		_, err := newPair(t, cfg).Perf(t.Context(), run)
		must(t, err)
		if run.PDCs++; cfg.ValidatePerf(run) == nil {
			t.Errorf("%+v is allowed", run)
		}
	}
}

func TestEveryOperationAndModeMovesItsPayloadThroughFaults(t *testing.T) {
	p := newPair(t, sim.Config{Seed: 3, Faults: fabric.Faults{Loss: 0.05, Dup: 0.2, Reorder: 0.2}})
	payload := bytes.Repeat([]byte("0123456789a"), 4000)
	for _, run := range []perf.Config{
		{Op: perf.Write, Mode: uet.RUDI, Size: 5000}, {Op: perf.Read, Mode: uet.RUDI, Size: 5000},
		{Op: perf.Read, Mode: uet.ROD, Size: 5000}, {Op: perf.Send, Size: 5000, PDCs: 2}, {Op: perf.Send, Size: 20_000},
	} {
		run.Payload, run.Depth, run.Bidir, run.Offset = payload, 2, true, 3
		if r, err := p.Perf(t.Context(), run); err != nil || !bytes.Equal(r.Received, payload) {
			t.Fatalf("%v of %d in mode %v: %d bytes came: %v", run.Op, run.Size, run.Mode, len(r.Received), err)
		}
	}
	for _, size := range []int{4, 8} {
		r, err := p.Perf(t.Context(), perf.Config{Op: perf.Atomic, Size: size, Iters: 40, Offset: size, Bidir: true})
		if err != nil || r.Counters[0]["atomics_done"] != 40 || r.Counters[1]["atomics_done"] != 40 {
			t.Fatalf("%v; got %+v", err, r)
		}
	}
}

func TestAWrongByteFailsTheRun(t *testing.T) {
	p := newPair(t, sim.Config{})
	memory, err := os.OpenFile("/proc/self/mem", os.O_WRONLY, 0)
	must(t, err)
	defer func() { must(t, memory.Close()) }()
	p.B.Bus.OnWrite = func(addr uint64, length int, _ time.Duration) {
		_, err := memory.WriteAt([]byte{1}, int64(addr)+int64(length)) // one past the end of each write
		must(t, err)
	}
	r, err := p.Perf(t.Context(), perf.Config{Payload: make([]byte, 100)})
	if !errors.Is(err, perf.ErrCorrupt) || r.Verified || r.Received != nil {
		t.Errorf("got %v, and %+v", err, r)
	}
}
