package link

import (
	"fmt"
	"net/netip"
	"time"
)

const (
	// lifetime is how long an answer holds.
	lifetime = time.Minute
	// Questions follow one another ever more slowly.
	firstPause, longestPause = 10 * time.Millisecond, time.Second
	// maxNeighbours is more than a card has destinations. Past it, all are forgotten and asked again.
	maxNeighbours = 1 << 17
)

// A neighbour is an address that Resolve has asked for. No other is remembered, so no frame can fill the table.
type neighbour struct {
	mac     [6]byte
	expires time.Duration
}

func (l *Link) learn(h hearing) {
	now := l.port.Now()
	if n := l.neighbours[h.ip]; n != nil && (!h.modest || now >= n.expires || n.mac == h.mac) {
		n.mac, n.expires = h.mac, now+lifetime
	}
}

// nextHop returns the neighbour that leads to ip.
func (l *Link) nextHop(ip netip.Addr) (netip.Addr, error) {
	switch c := l.cfg; {
	case !isUnicast(ip) || ip.Is4() != l.ip.Is4():
		return ip, fmt.Errorf("%w to %v: the card at %v reaches only unicast addresses of its own kind, without a zone", ErrNoRoute, ip, l.ip)
	case ip == l.ip, ip == c.Gateway, ip.IsLinkLocalUnicast(), c.Prefix.Contains(ip):
		return ip, nil
	case c.Gateway.IsValid():
		return c.Gateway, nil
	case c.hasSubnet():
		return ip, fmt.Errorf("%w to %v: it is outside the subnet %v, and there is no gateway", ErrNoRoute, ip, c.Prefix.Masked())
	}
	return ip, nil
}

// Resolve returns the MAC address that belongs in the [uet.Address] of a peer at ip: its own, or the gateway's.
// Unless it knows that from the last minute it asks, and polls for up to timeout, by the card's clock.
func (l *Link) Resolve(ip netip.Addr, timeout time.Duration) (mac [6]byte, err error) {
	hop, err := l.nextHop(ip)
	switch {
	case err != nil:
		return mac, err
	case hop == l.ip:
		return l.mac, nil
	}
	n := l.neighbour(hop)
	known := func() bool { return l.port.Now() < n.expires }
	deadline := l.after(timeout)
	for pause := firstPause; !known(); pause = min(2*pause, longestPause) {
		l.stats.Asked++
		if err := l.send(l.question(hop)); err != nil {
			return mac, err
		}
		switch found, err := l.until(min(deadline, l.after(pause)), known); {
		case err != nil:
			return mac, err
		case !found && l.port.Now() >= deadline:
			delete(l.neighbours, hop)
			return mac, l.silence(hop, timeout)
		}
	}
	return n.mac, nil
}

func (l *Link) neighbour(ip netip.Addr) *neighbour {
	if l.neighbours[ip] == nil {
		if len(l.neighbours) >= maxNeighbours {
			clear(l.neighbours)
		}
		l.neighbours[ip] = new(neighbour)
	}
	return l.neighbours[ip]
}

func (l *Link) silence(hop netip.Addr, timeout time.Duration) error {
	who := hop.String()
	if hop == l.cfg.Gateway {
		who = "the gateway " + who
	}
	if !l.port.LinkUp() {
		return fmt.Errorf("%w from %s in %v: %w", ErrNoAnswer, who, timeout, ErrDown)
	}
	return fmt.Errorf("%w from %s in %v: check that it is up, and on the same subnet and VLAN", ErrNoAnswer, who, timeout)
}
