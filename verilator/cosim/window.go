package cosim

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/uetnic/uetnic/fabric"
)

// The cards, the host and the network each have a clock. Nothing that the host
// or the network does reaches a card in less than a latency, so the cards run a
// window of up to that length alone, and the other two then catch up, event by
// event. The host may thus stop and act at any instant.
//
// Windows end on a fixed grid, or sooner for a frame that is still leaving a
// core. Neither idle skipping nor threads move them.

const (
	// minNotice is the least time between a frame's last beat leaving one core
	// and its first byte reaching another. It keeps windows from vanishing.
	minNotice = 8 * cycleTime
	// worthThreads is how much real time a window must take for waking other
	// threads to pay.
	worthThreads = 150 * time.Microsecond
)

var errStalled = errors.New("the host waits without a deadline, but every card is idle")

type stepper struct {
	edge  fabric.Time // the cards have run every cycle before this
	known fabric.Time // the network has every frame that leaves before this

	due     []*Card // those with work in this window
	claimed atomic.Int64
	workers sync.WaitGroup
}

// advance moves the host to its next event or to limit, whichever is first.
func (s *Sim) advance(limit fabric.Time) {
	for s.err == nil {
		next := min(limit, s.host.Next())
		if next < s.edge {
			s.net.RunUntil(min(next, s.known))
			s.host.RunUntil(next)
			return
		}
		s.runWindow(next)
	}
}

// runWindow runs the cards through the next window in which anything happens.
// The host has nothing to do before hostNext.
func (s *Sim) runWindow(hostNext fabric.Time) {
	s.net.RunUntil(s.known)
	next := min(hostNext, s.nextWork())
	if next >= endOfTime {
		s.fail(errStalled)
		return
	}

	latency := min(s.net.LookAhead(), fabric.TimeOf(s.cfg.PCIe.Latency))
	grid := floorTo(latency, cycleTime)
	if start := floorTo(next, grid); start > s.edge && !s.cfg.NoSkip {
		s.edge, s.known = start, start
	}
	// The network learns of a frame only when the core has sent all of it, which
	// may be up to cutThrough after its first byte left.
	notice := min(s.net.LookAhead(), endOfTime)
	cutThrough := max(notice-minNotice, 0)
	s.edge = min(floorTo(s.edge, grid)+grid, floorTo(s.known+notice, cycleTime))

	s.runCards()

	s.known = s.edge
	var failed *Card
	for _, c := range s.cards {
		c.pcie.flush()
		c.tx.flush(cutThrough)
		s.known = min(s.known, max(c.tx.openSince(), s.edge-cutThrough))
		if c.err != nil && c.bay == nil && (failed == nil || c.now < failed.now) {
			failed = c
		}
	}
	if failed != nil {
		s.net.RunUntil(min(s.known, failed.now)) // for the capture's sake
		s.fail(failed.err)
	}
}

// nextWork returns when the network or a card next has something to do.
func (s *Sim) nextWork() fabric.Time {
	next := s.net.Next()
	for _, c := range s.cards {
		next = min(next, c.nextWork())
	}
	return next
}

// runCards takes all cards to the edge. Real time decides only how many threads
// do it: within a window, cards share nothing.
func (s *Sim) runCards() {
	s.due = s.due[:0]
	var total, longest time.Duration
	for _, c := range s.cards {
		from := max(c.nextWork(), c.now)
		if s.cfg.NoSkip {
			from = c.now
		}
		if from < s.edge {
			s.due = append(s.due, c)
			cost := c.cycleCost * time.Duration((s.edge-from)/cycleTime)
			total, longest = total+cost, max(longest, cost)
		}
	}
	s.claimed.Store(0)
	if !s.cfg.Serial && total-longest >= worthThreads {
		for range min(len(s.due), runtime.GOMAXPROCS(0)) - 1 {
			s.workers.Go(s.work)
		}
	}
	s.work()
	s.workers.Wait()
}

func (s *Sim) work() {
	for {
		i := int(s.claimed.Add(1)) - 1
		if i >= len(s.due) {
			return
		}
		c := s.due[i]
		began, before := time.Now(), c.stats.Clocked
		c.runTo(s.edge)
		if n := c.stats.Clocked - before; n > 0 {
			c.cycleCost += (time.Since(began)/time.Duration(n) - c.cycleCost) / 4
		}
	}
}

func floorTo(t, unit fabric.Time) fabric.Time { return t - t%unit }

func ceilTo(t, unit fabric.Time) fabric.Time { return floorTo(t+unit-1, unit) }
