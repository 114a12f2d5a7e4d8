package ib

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/rc"
)

// A queue pair's timeout is a power of two of the unit, and its count of retries has 3 bits.
const (
	timeoutUnit  = 4096 * engine.Nanosecond
	shortTimeout = timeoutUnit << 8
	maxTimeout   = timeoutUnit << 20 // NCCL's default
	maxRetries   = 7
)

func (s *subnet) readRetry(set param.Scope) rc.Retry {
	return rc.Retry{
		Timeout: set.Time("timeout", s.bestTimeout(), timeoutUnit, maxTimeout, param.Assumed,
			"without progress, before a sender goes back: NCCL's 4.3s without faults, else the least from 1ms whose retries outlast a sweep"),
		Retries: set.Int("retries", maxRetries, 0, maxRetries, param.Recalled, "timeouts in a row before a queue pair fails"),
	}
}

// bestTimeout returns what an administrator would set for a run's faults. Without any, a short timeout could only fire
// wrongly, on packets that credits hold back. With some, a longer one than sweeps demand only slows recovery.
func (s *subnet) bestTimeout() engine.Time {
	n := s.net
	outages := outages(n)
	if outages == 0 && n.Loss == 0 && n.BitErrors == 0 {
		return maxTimeout
	}
	const mostInARow = 3 // each can make the manager begin its sweep again
	timeout, outage := shortTimeout, float64(min(outages, mostInARow))*s.manager.longestOutage()
	for timeout < maxTimeout && float64(maxRetries*timeout) < outage {
		timeout *= 2
	}
	return timeout
}

// explain returns why a queue pair has run out of retries, if the subnet knows.
func (s *subnet) explain(from, to int) error {
	for _, host := range []int{from, to} {
		if s.net.Hosts[host].Uplinks[0].Speed() == 0 {
			return fmt.Errorf("the link of host %d is dead", host)
		}
	}
	if m := s.manager; m.due || m.inFlight > 0 {
		return errors.New("the subnet manager has yet to end its sweep; raise ib.timeout")
	}
	leaf := s.net.Hosts[from].Uplinks[0].Peer.Node
	if s.deviceAt(leaf).table.lookUp(s.hosts[to].lid) == noRoute {
		return fmt.Errorf("%v has no route to host %d that goes up and then down", leaf.End, to)
	}
	return nil
}

// outages returns at how many times during the run links may go down or come up.
func outages(n *engine.Network) int {
	var times []time.Duration
	dies := false
	for _, c := range n.Changes {
		if dies = dies || c.Speed == 0; c.At > 0 && !slices.Contains(times, c.At) {
			times = append(times, c.At)
		}
	}
	if !dies {
		return 0
	}
	return len(times)
}

// longestOutage estimates, from above and in picoseconds, how long after a link's change all tables are right again.
func (m *manager) longestOutage() float64 {
	n := m.subnet.net
	smps := float64(3*len(n.Ports)/2 + len(n.Switches)*(2+blocksFor(lidCount(n))))
	each := float64(n.RoundTrip(smpBytes, smpBytes) + m.answer + 2*n.Endpoint.Receive)
	outage := float64(m.delay) + smps*each/float64(m.window)
	if chance := 2*n.Loss + float64(4*len(n.Topology.Tiers)*8*smpBytes)*n.BitErrors; chance > 0 {
		const unlucky = 3 // a trap, and the last SMP of discovery and of writing
		outage += float64(m.timeout) * (unlucky + smps*chance/float64(m.window))
	}
	return outage
}
