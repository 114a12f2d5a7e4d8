package bustest

import (
	"bytes"
	"math/rand/v2"
	"net/netip"
	"testing"

	"github.com/uetnic/uetnic/driver"
)

// counted is a Bus that counts its mappings.
type counted struct {
	driver.Bus
	mappings int
}

func (c *counted) Map(addr uint64, length int, rights driver.Rights) (uint64, error) {
	iova, err := c.Bus.Map(addr, length, rights)
	if err == nil {
		c.mappings++
	}
	return iova, err
}

func (c *counted) Unmap(addr uint64, length int) error {
	err := c.Bus.Unmap(addr, length)
	if err == nil {
		c.mappings--
	}
	return err
}

// A loop is an open card with a route to itself.
type loop struct {
	t     *testing.T
	bus   *counted
	card  *driver.Card
	queue *driver.Queue
	route *driver.Route
}

func newLoop(t *testing.T, bus driver.Bus) *loop {
	t.Helper()
	l := &loop{t: t, bus: &counted{Bus: bus}}
	cfg := driver.Config{IP: netip.MustParseAddr("192.0.2.1"), MAC: [6]byte{2, 5: 1}, Protection: driver.ProtectCRC, Timeout: patience}
	var err error
	l.card, err = driver.Open(l.bus, cfg)
	must(t, err)
	t.Cleanup(func() {
		if err := l.card.Close(); err != nil || l.bus.mappings != 0 {
			t.Errorf("closing the card gave %v, and left %d mappings", err, l.bus.mappings)
		}
	})
	l.queue, err = l.card.OpenQueue(driver.QueueConfig{JobID: 1, Depth: 4})
	must(t, err)
	destination, err := l.card.AddDestination(driver.Limits{Window: l.card.Timing().Window()})
	must(t, err)
	l.route, err = l.queue.AddRoute(driver.RouteConfig{IP: cfg.IP, MAC: cfg.MAC, PID: l.queue.PID(), Destination: destination})
	must(t, err)
	return l
}

// A target is memory that the loop's work may name.
type target struct {
	*driver.Region
	memory *driver.Memory
}

func (l *loop) expose(mem []byte, rights driver.Rights) target {
	l.t.Helper()
	memory, err := l.card.Map(mem, rights)
	must(l.t, err)
	region, err := l.queue.Expose(memory, mem, driver.Access{Read: rights&driver.DeviceRead != 0, Write: rights&driver.DeviceWrite != 0}, 0)
	must(l.t, err)
	return target{region, memory}
}

func (l *loop) withdraw(from target) {
	l.t.Helper()
	must(l.t, from.Close())
	must(l.t, from.memory.Close())
}

func (l *loop) post(w driver.Work) {
	l.t.Helper()
	w.Route = l.route
	_, err := l.queue.Post([]driver.Work{w})
	must(l.t, err)
}

// poll returns the outcome of the work in flight, if it has ended.
func (l *loop) poll() (driver.Outcome, bool) {
	l.t.Helper()
	var done [1]driver.Completion
	n, err := l.queue.Poll(done[:])
	must(l.t, err)
	return done[0].Outcome, n == 1
}

// await sleeps in the Bus's own Wait, and fails if only the deadline ended that.
func (l *loop) await() driver.Outcome {
	l.t.Helper()
	for deadline := l.bus.Now() + patience; l.bus.Now() < deadline; must(l.t, l.bus.Wait(deadline)) {
		if outcome, ended := l.poll(); ended {
			return outcome
		}
	}
	_, ended := l.poll()
	l.t.Fatalf("the wait for a completion took %v; there is one: %t", patience, ended)
	return 0
}

// move writes data to a region, or reads it from one, and expects success.
func (l *loop) move(op driver.Op, data []byte, remote target) {
	l.t.Helper()
	rights := driver.DeviceRead
	if op == driver.OpRead {
		rights = driver.DeviceWrite
	}
	memory, err := l.card.Map(data, rights)
	must(l.t, err)
	l.post(driver.Work{Op: op, Data: data, Memory: memory, RemoteKey: remote.Key()})
	if outcome := l.await(); outcome != driver.OutcomeOK {
		l.t.Fatalf("operation %d on %d bytes had outcome %d", op, len(data), outcome)
	}
	must(l.t, memory.Close())
}

// fill gives mem bytes that follow the seed, and none that is zero.
func fill(mem []byte, seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range mem {
		mem[i] = byte(1 + random.UintN(255))
	}
	return mem
}

func expectBytes(t *testing.T, what string, got, want []byte) {
	t.Helper()
	if !bytes.Equal(got, want) {
		at := 0
		for got[at] == want[at] {
			at++
		}
		t.Errorf("%s has %#x at byte %d of %d, want %#x", what, got[at], at, len(want), want[at])
	}
}
