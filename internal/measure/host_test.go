package measure_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/measure"
	"github.com/uetnic/uetnic/sim"
)

// A station is one of two hosts that take turns in a simulation, and its channel to the other.
type station struct {
	node  *sim.Node
	other *station
	host  *measure.Host
	inbox [][]byte
	sent  int

	outcome measure.Outcome
	err     error
}

var errOtherFailed = errors.New("the other host failed")

func (s *station) Send(message []byte) error {
	s.other.inbox, s.sent = append(s.other.inbox, message), s.sent+1
	return nil
}

func (s *station) Receive(wait bool) (message []byte, err error) {
	switch {
	case len(s.inbox) > 0:
		message, s.inbox = s.inbox[0], s.inbox[1:]
	case s.other.err != nil:
		err = errOtherFailed
	case wait:
		err = s.node.Wait(s.node.Now() + 5*time.Microsecond)
	}
	return message, err
}

func newPair(t *testing.T, faults fabric.Faults) *sim.Pair {
	t.Helper()
	pair, err := sim.NewPair(t.Context(), sim.Config{Seed: 1, Faults: faults})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := pair.Close(); err != nil {
			t.Error(err)
		}
	})
	return pair
}

// across makes a run between the hosts of a pair. ready, if set, sees each before it starts.
func across(t *testing.T, pair *sim.Pair, cfg measure.Config, pingPong bool, ready func(*station)) (a, b *station) {
	t.Helper()
	a, b = &station{node: pair.A}, &station{node: pair.B}
	a.other, b.other = b, a
	task := func(s *station) func() error {
		return func() (err error) {
			side := measure.Side{Channel: s, Peer: uet.Address{IP: s.other.node.IP, MAC: s.other.node.MAC},
				Client: s == a, PingPong: pingPong, Simulated: true, Patience: time.Microsecond}
			if s.host, err = measure.NewHost(t.Context(), s.node.Card, side, cfg); err != nil {
				return err
			}
			if ready != nil {
				ready(s)
			}
			s.outcome, s.err = s.host.Run(t.Context(), cfg.Size)
			return nil
		}
	}
	if err := pair.Sim.Run(task(a), task(b)); err != nil {
		t.Fatal(err)
	}
	pair.A.Bus.OnWrite, pair.B.Bus.OnWrite = nil, nil
	if err := errors.Join(a.host.Close(), b.host.Close()); err != nil {
		t.Fatal(err)
	}
	return a, b
}

func TestHostsMoveEveryMessageInRoundsUnderLoss(t *testing.T) {
	pair := newPair(t, fabric.Faults{Loss: 0.03})
	var retransmits uint64
	for _, c := range []struct {
		cfg      measure.Config
		pingPong bool
		rounds   int
	}{
		{measure.Config{Op: measure.Write, Size: 5000, Offset: 3, Bidir: true}, false, 3},
		{measure.Config{Op: measure.Read, Size: 5000, Mode: uet.RUDI}, false, 3},
		{measure.Config{Op: measure.Send, Size: 5000, PDCs: 3}, false, 3},
		{measure.Config{Op: measure.Send, Size: 5000, EagerLimit: 1000, Bidir: true}, false, 3},
		{measure.Config{Op: measure.Send}, false, 1},
		{measure.Config{Op: measure.Atomic, Size: 4, Mode: uet.ROD, Bidir: true}, false, 1},
		{measure.Config{Op: measure.Write, Size: 5000, Depth: 1}, true, 3},
		{measure.Config{Op: measure.Send, Size: 5000, Depth: 1}, true, 3},
	} {
		c.cfg.Iters = 7
		a, b := across(t, pair, c.cfg, c.pingPong, func(s *station) { s.host.SetRoundBytes(3 * 8192) })
		if o := a.outcome; a.err != nil || b.err != nil || !o.Verified || o.Messages != 7 || o.Bytes != int64(7*c.cfg.Size) || o.Rounds != c.rounds {
			t.Fatalf("%+v: %v, %v; %d messages in %d rounds", c, a.err, b.err, o.Messages, o.Rounds)
		}
		if !reflect.DeepEqual(a.outcome, b.outcome) {
			t.Errorf("%+v: the hosts differ:\n%+v\n%+v", c, a.outcome, b.outcome)
		}
		retransmits += a.outcome.Retransmits
	}
	if retransmits == 0 {
		t.Error("no run reported a retransmit")
	}
}

func TestOneWrongByteFailsBothHosts(t *testing.T) {
	pair := newPair(t, fabric.Faults{})
	for _, c := range []struct {
		op            measure.Op
		pingPong      bool
		size, landing int // the fault strikes the second buffer, as the last byte lands there for that time
		want          string
	}{
		{measure.Write, false, 100, 1, "message 1: byte 99 of 100"},
		{measure.Write, false, 100, 2, "message 3: byte 99 of 100"},
		{measure.Read, false, 100, 1, "message 1: byte 99 of 100"},
		{measure.Write, true, 100, 1, "message 1: byte 99 of 100"},
		{measure.Atomic, false, 8, 4, "the sum: byte 7 of 8"},
	} {
		cfg := measure.Config{Op: c.op, Size: c.size, Iters: 4, Depth: 1}
		landings := 0
		a, b := across(t, pair, cfg, c.pingPong, func(s *station) {
			s.host.SetRoundBytes(2 * 256)
			if (s.node == pair.A) != (c.op == measure.Read) {
				return
			}
			s.node.Bus.OnWrite = func(addr uint64, length int, _ time.Duration) {
				if buffer := s.host.Destination(1); buffer != nil && addr+uint64(length-1) == uint64(uintptr(unsafe.Pointer(&buffer[c.size-1]))) {
					if landings++; landings == c.landing {
						buffer[c.size-1] ^= 1
					}
				}
			}
		})
		if c.op == measure.Read {
			a, b = b, a
		}
		if !errors.Is(b.err, measure.ErrCorrupt) || !strings.Contains(b.err.Error(), c.want) || a.err == nil || a.outcome.Verified || b.outcome.Verified {
			t.Errorf("%+v: the receiver gave %v, and the other %v", c, b.err, a.err)
		}
	}
}

// One process sees both ends of a message on one clock, so its figures are the reference.
func TestHostsMeasureWhatOneProcessDoes(t *testing.T) {
	pair := newPair(t, fabric.Faults{})
	for _, cfg := range []measure.Config{
		{Op: measure.Write, Size: 8, Iters: 9, Depth: 1},
		{Op: measure.Send, Size: 8, Iters: 9, Depth: 1},
		{Op: measure.Write, Size: 32 << 10, Iters: 8},
	} {
		want, err := pair.Perf(t.Context(), cfg)
		if err != nil {
			t.Fatal(err)
		}
		a, _ := across(t, pair, cfg, cfg.Depth == 1, nil)
		ratio := a.outcome.GoodputGbps / want.GoodputGbps
		if cfg.Depth == 1 {
			ratio = float64(a.outcome.Latency.P50) / float64(want.Latency.P50)
		}
		t.Logf("%v of %d: p50 %v against %v, %.2f Gb/s against %.2f", cfg.Op, cfg.Size, a.outcome.Latency.P50, want.Latency.P50, a.outcome.GoodputGbps, want.GoodputGbps)
		if a.err != nil || !(math.Abs(ratio-1) < 0.05) || a.outcome.CeilingGbps != want.CeilingGbps || a.outcome.Retransmits != 0 {
			t.Errorf("%v of %d: %v; the ratio is %.3f, with %d retransmits", cfg.Op, cfg.Size, a.err, ratio, a.outcome.Retransmits)
		}
	}
}

// timedAllocations counts what the hosts have allocated in timed parts, outside the simulator.
func timedAllocations() (n int64) {
	for range 3 { // the profile is up to two collections old
		runtime.GC()
	}
	size, _ := runtime.MemProfile(nil, true)
	records := make([]runtime.MemProfileRecord, 2*size)
	size, _ = runtime.MemProfile(records, true)
	for _, r := range records[:size] {
		var stack strings.Builder
		for frames, more := runtime.CallersFrames(r.Stack()), true; more; {
			var frame runtime.Frame
			frame, more = frames.Next()
			fmt.Fprintln(&stack, frame.Function)
		}
		if s := stack.String(); strings.Contains(s, "measure.(*Host).time") && !strings.Contains(s, "cosim.(*Card)") {
			n += r.AllocObjects
		}
	}
	return n
}

func TestAMessageCostsNoAllocationAndNoControlTraffic(t *testing.T) {
	pair := newPair(t, fabric.Faults{})
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 1
	for _, op := range []measure.Op{measure.Write, measure.Read, measure.Atomic} {
		var allocations [2]int64
		var sent [2]int
		for i, iters := range []int{32, 160} {
			before := timedAllocations()
			a, _ := across(t, pair, measure.Config{Op: op, Size: 8, Iters: iters, Depth: 32}, false, nil)
			if allocations[i], sent[i] = timedAllocations()-before, a.sent; a.err != nil {
				t.Fatal(a.err)
			}
		}
		if allocations[0] == 0 || allocations[1] > allocations[0]+16 || sent[0] != sent[1] {
			t.Errorf("%v: 32 and 160 messages took %v allocations and %v control messages", op, allocations, sent)
		}
	}
}
