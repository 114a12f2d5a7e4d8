package node

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/internal/member"
	"github.com/uetnic/uetnic/host/link"
	"github.com/uetnic/uetnic/host/uet"
)

// Timeout is how long a card is greeted in vain before [Node.Reach] says so. Time between polls that are far apart does not count.
const Timeout = 30 * time.Second

const (
	// refusedTimeout takes its place once there is a cause, which may be forged or about to pass.
	refusedTimeout = time.Second
	// Greetings follow one another ever more slowly.
	firstPauseTrips, pauseGrowth, longestPause = 5, 4, 500 * time.Millisecond
	// maxPeers is more than any card has room for.
	maxPeers = 1 << 16
)

// A peer is a card that the program has asked for, or that has answered a challenge. No other is remembered.
type peer struct {
	ip  netip.Addr
	mac [6]byte

	round  uint64 // of the challenge; it moves on whenever earlier answers must no longer count
	proven bool   // it has answered one since it was last doubted

	// Its keys in this card.
	life     member.Life // zero if there are none
	held     step
	noRoom   error         // why the card could not take them
	retireAt time.Duration // the generation before held's; never if that is gone

	// This card's keys in it.
	holds     bool
	holdsStep step

	// The timer of its greetings.
	wanted        bool          // until it is ready, or has been given up
	waited        time.Duration // since it is wanted
	pause, sendAt time.Duration
	seeking, busy bool
	refused       error
}

func (n *Node) add(ip netip.Addr) *peer {
	p := &peer{ip: ip, retireAt: never, sendAt: never}
	n.peers[ip], n.known = p, append(n.known, p)
	return p
}

func (p *peer) admitted() bool { return p.life != member.Life{} }

// ready reports whether packets get through in both directions.
func (n *Node) ready(p *peer) bool {
	return p.proven && p.admitted() && p.holds && p.holdsStep.covers(n.step)
}

// behind reports whether p is a member that has yet to take this card's latest step.
func (n *Node) behind(p *peer) bool { return p.admitted() && (!p.holds || p.holdsStep < n.step) }

// Reach reports whether this card and the one at ip hold each other's keys, and if so returns the MAC address for
// its [uet.Address]. If not, it starts an introduction, which Poll carries on. It never waits, and is cheap enough
// to call for each operation. It fails after [Timeout] without an answer, or sooner if it learns why; a later call tries again.
func (n *Node) Reach(ip netip.Addr) (mac [6]byte, ready bool, err error) {
	p := n.peers[ip]
	switch {
	case n.closed:
		return mac, false, fmt.Errorf("cannot reach %v: the card is %w", ip, uet.ErrClosed)
	case p != nil && n.ready(p):
		return p.mac, true, nil
	case p != nil:
	case len(n.peers) >= maxPeers:
		return mac, false, fmt.Errorf("cannot reach %v: %w: a card meets at most %d others", ip, uet.ErrFull, maxPeers)
	default:
		if _, _, err := n.port.NextHop(ip, false); err != nil {
			return mac, false, err
		}
		p = n.add(ip)
	}
	if !p.wanted {
		n.want(p)
		return mac, false, n.tend(p, n.card.Now())
	}
	if err = n.failure(p); err != nil {
		p.wanted = false
		return mac, false, fmt.Errorf("cannot reach %v from %v: %w", ip, n.card.IP(), err)
	}
	return mac, false, nil
}

// failure says why p is given up, or is nil while there is hope.
func (n *Node) failure(p *peer) error {
	switch cause := errors.Join(p.noRoom, p.refused); {
	case cause != nil && p.waited >= refusedTimeout:
		return cause
	case p.waited < Timeout:
		return nil
	case !n.card.LinkUp():
		return fmt.Errorf("%w in %v: %w", link.ErrNoAnswer, Timeout, link.ErrDown)
	case p.seeking:
		return fmt.Errorf("%w in %v, not even with a MAC address: check that its program runs, on the same plane, subnet and VLAN, and that any gateway is up", link.ErrNoAnswer, Timeout)
	}
	return fmt.Errorf("%w in %v: check that its program still runs, and that the network carries UDP port %d", link.ErrNoAnswer, Timeout, udpPort)
}

// Forget has the next Reach introduce the cards afresh, which finds one that has restarted. Call it after
// [uet.ErrUnreachable]. The keys stay until there are new ones, so traffic with a card that is well goes on.
func (n *Node) Forget(ip netip.Addr) {
	if p := n.peers[ip]; p != nil && p != n.self && p.proven {
		p.proven = false
		p.round++
	}
}

func (n *Node) want(p *peer) {
	p.wanted, p.waited, p.refused = true, 0, nil
	n.hurry(p)
}

// hurry has the next Poll greet p.
func (n *Node) hurry(p *peer) {
	p.pause, p.sendAt = 0, 0
	n.watch(p)
}

// watch has Poll see to p's timers.
func (n *Node) watch(p *peer) {
	if n.nextDue = min(n.nextDue, p.sendAt, p.retireAt); !p.busy {
		p.busy, n.busy = true, append(n.busy, p)
	}
}

func (n *Node) tendAll(now time.Duration) (err error) {
	n.nextDue, n.seeking = never, false
	n.busy = slices.DeleteFunc(n.busy, func(p *peer) bool {
		if err == nil {
			err = n.tend(p, now)
		}
		due := min(p.sendAt, p.retireAt)
		n.nextDue, p.busy = min(n.nextDue, due), due != never
		return !p.busy
	})
	return err
}

// tend does what is due for p.
func (n *Node) tend(p *peer, now time.Duration) (err error) {
	if now >= p.retireAt {
		p.retireAt = never
		if err := n.ring.Admit(n.card.Domain(), p.ip, p.life, p.held.sealing()); err != nil {
			return err
		}
	}
	// One that nobody asks about is greeted for as long as Reach would report its silence, so that the report is true.
	if p.wanted = p.wanted && !n.ready(p) && p.waited < 2*Timeout; !p.wanted && !n.behind(p) {
		p.sendAt, p.seeking = never, false
		return nil
	}
	due := now >= p.sendAt
	if due {
		p.waited += p.pause
		p.pause = min(max(pauseGrowth*p.pause, firstPauseTrips*n.card.Timing().BaseRoundTrip()), longestPause)
		p.sendAt = now + p.pause
	} else if !p.seeking {
		return nil
	}
	mac, known := p.mac, p.proven
	if !known {
		// A member outside the subnet can have come by a router that this card does not know.
		if mac, known, err = n.port.NextHop(p.ip, due); errors.Is(err, link.ErrNoRoute) {
			mac, known, err = p.mac, true, nil
		}
	}
	if p.seeking = !known; p.seeking {
		n.seeking = n.seeking || p.wanted
		return err
	}
	return n.greet(p.ip, mac, nonce{}, mostReplies)
}
