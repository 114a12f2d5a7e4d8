package serve

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/uetnic/uetnic/hw/abi"
)

// patience is by the wall clock.
const patience = 3 * time.Minute

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for began := time.Now(); !done(); time.Sleep(time.Millisecond) {
		if time.Since(began) > patience {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func newRack(t *testing.T, cfg Config) *Rack {
	t.Helper()
	r, err := New(t.Context(), cfg)
	must(t, err)
	t.Cleanup(func() { must(t, r.Close()) })
	return r
}

// A counter is a Host that counts DMA writes.
type counter struct{ writes atomic.Int64 }

func (*counter) ReadDMA(uint64, []byte) bool { return false }

func (c *counter) WriteDMA(uint64, []byte) bool { return c.writes.Add(1) > 0 }

func claim(t *testing.T, r *Rack, card int, host Host) *Slot {
	t.Helper()
	s, err := r.Claim(card, host)
	must(t, err)
	await(t, "the card to be ready", func() bool { return s.Read32(abi.StatusOffset) == 1 })
	return s
}

func TestReleaseEndsDMAAndLeavesNothingForTheNextHost(t *testing.T) {
	const scratch, armNow = abi.SettingsOffset + 64, 3
	r, host := newRack(t, Config{Cards: 1}), new(counter)
	r.Start()
	s := claim(t, r, 0, host)
	if _, err := r.Claim(0, host); !errors.Is(err, ErrClaimed) {
		t.Errorf("a second claim gave %v", err)
	}
	if s.Write32(scratch, 7); s.Read32(scratch) != 7 || s.Read32(2) != math.MaxUint32 || s.Read32(1<<24) != math.MaxUint32 {
		t.Error("a register lost its value, or one that cannot exist has one")
	}
	s.Write32(abi.InterruptOffset, 0x1000)
	for range 2 * postedAccesses {
		s.Write32(abi.ArmOffset, armNow)
	}
	await(t, "an interrupt", func() bool { return host.writes.Load() > 0 })
	s.Release()
	seen := host.writes.Load()

	next := new(counter)
	if got := claim(t, r, 0, next).Read32(scratch); got != 0 || next.writes.Load() != 0 || host.writes.Load() != seen {
		t.Errorf("the next host reads %#x and saw %d writes; the last saw %d more", got, next.writes.Load(), host.writes.Load()-seen)
	}
	if s.Read32(abi.InfoOffset) != math.MaxUint32 || !errors.Is(s.Err(), ErrReleased) || s.LinkUp() {
		t.Errorf("a released slot still works; its error is %v", s.Err())
	}
}

func TestCloseEndsClaims(t *testing.T) {
	r := newRack(t, Config{Cards: 1})
	s, err := r.Claim(0, new(counter))
	must(t, err)
	if _, err := r.Claim(1, new(counter)); err == nil {
		t.Error("a card that does not exist was claimed")
	}
	read := make(chan uint32)
	go func() { read <- s.Read32(abi.InfoOffset) }() // it waits, since the rack has not started
	must(t, r.Close())
	_, err = r.Claim(0, new(counter))
	if got := <-read; got != math.MaxUint32 || !errors.Is(s.Err(), ErrStopped) || !errors.Is(err, ErrStopped) {
		t.Errorf("a read gave %#x, the slot %v and a new claim %v", got, s.Err(), err)
	}
}

func frame(to, from byte, length int) []byte {
	f := bytes.Repeat([]byte{0xaa}, length)
	copy(f, []byte{2, 0, 0, 0, 0, to, 2, 0, 0, 0, 0, from})
	return f
}

func TestOutsidePortsShareTheSwitch(t *testing.T) {
	r := newRack(t, Config{Cards: 1})
	var ports [3]*Port
	var got [3]chan []byte
	for i := range ports {
		got[i] = make(chan []byte, 2*portQueue)
		var err error
		ports[i], err = r.AddPort(func(f []byte) { got[i] <- slices.Clone(f) })
		must(t, err)
	}
	expect := func(port int, want []byte) {
		t.Helper()
		await(t, "a frame", func() bool { return len(got[port]) > 0 })
		if f := <-got[port]; !bytes.Equal(f, want) {
			t.Fatalf("port %d got %x, want %x", port, f, want)
		}
	}
	for range portQueue {
		must(t, ports[0].Send(frame(1, 0, 42)))
	}
	if full, short, long := ports[0].Send(frame(1, 0, 42)), ports[1].Send(make([]byte, 13)), ports[1].Send(make([]byte, 9215)); !errors.Is(full, ErrPortFull) || short == nil || long == nil {
		t.Errorf("a full queue gave %v, a short frame %v and a long one %v", full, short, long)
	}
	r.Start()
	for range portQueue {
		padded := append(frame(1, 0, 42), make([]byte, 18)...)
		expect(1, padded)
		expect(2, padded)
	}
	must(t, ports[1].Send(frame(0, 1, MaxFrame)))
	must(t, ports[1].Send(frame(2, 1, 60)))
	expect(0, frame(0, 1, MaxFrame))
	expect(2, frame(2, 1, 60)) // and not the first, whose address the switch knew
	if _, err := r.AddPort(func([]byte) {}); err == nil {
		t.Error("a port was added to a running rack")
	}
}

func TestFramesReachACardOnlyThroughAnOpenPortAndACable(t *testing.T) {
	r := newRack(t, Config{Cards: 1})
	port, err := r.AddPort(func([]byte) {})
	must(t, err)
	r.Start()
	s := claim(t, r, 0, new(counter))
	rxFrames := slices.IndexFunc(abi.Counters(), func(c abi.Counter) bool { return c.Name == "rx_frames" })
	for _, c := range []struct {
		rx, cable bool
		frames    uint32
	}{{true, true, 1}, {false, true, 1}, {true, false, 1}, {true, true, 2}} {
		s.SetPort(true, c.rx)
		must(t, r.SetLink(0, c.cable))
		s.Read32(abi.InfoOffset)
		must(t, port.Send(frame(1, 0, 60)))
		for range 5 { // each takes longer than a link does
			s.Read32(abi.InfoOffset)
		}
		if got := s.Read32(abi.CountersOffset + 8*uint32(rxFrames)); got != c.frames || s.LinkUp() != c.cable {
			t.Errorf("%+v: the card has had %d frames, and LinkUp is %t", c, got, s.LinkUp())
		}
	}
}

func TestRenewResetsTheCardAndKeepsOthersOut(t *testing.T) {
	const scratch = abi.SettingsOffset + 64
	r, host := newRack(t, Config{Cards: 1}), new(counter)
	r.Start()
	old := claim(t, r, 0, host)
	if old.Write32(scratch, 7); old.Read32(scratch) != 7 {
		t.Fatal("a register lost its value")
	}
	s, err := old.Renew(host)
	must(t, err)
	if got := s.Read32(scratch); got != 0 {
		t.Errorf("a register still holds %#x", got)
	}
	if _, err := old.Renew(host); !errors.Is(err, ErrReleased) {
		t.Errorf("renewing the old claim again gave %v", err)
	}
	if _, err := r.Claim(0, host); !errors.Is(err, ErrClaimed) {
		t.Errorf("another claim gave %v", err)
	}
}
