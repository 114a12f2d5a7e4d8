package link

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

// The defaults and ranges of IEEE 802.1AB.
const (
	defaultInterval, maxInterval = 30 * time.Second, time.Hour

	hold         = 4 // intervals for which a frame holds
	fastFrames   = 4
	fastInterval = time.Second
	burst        = 5 // frames that may leave at once; each second earns another
)

// LLDPConfig says how the card describes itself over LLDP. Its zero value is the default.
type LLDPConfig struct {
	// Off makes the card neither advertise itself nor learn neighbours.
	Off bool
	// SystemName has up to 255 bytes. The default is the host's name.
	SystemName string
	// Interval is the time between frames: whole seconds up to an hour, and 30 by default.
	Interval time.Duration
}

func (c LLDPConfig) validate() error {
	switch {
	case len(c.SystemName) > maxText:
		return fmt.Errorf("the system's name has %d bytes; LLDP takes up to %d", len(c.SystemName), maxText)
	case c.Interval < 0 || c.Interval > maxInterval || c.Interval%time.Second != 0:
		return fmt.Errorf("LLDP's interval is %v; it must be whole seconds, from 1s to 3600s", c.Interval)
	}
	return nil
}

// An agent speaks LLDP for a port. It has no timer of its own, but acts when the Link looks at the port or has a frame for it.
type agent struct {
	table
	port        port
	mac         [6]byte
	self        identity
	description []byte
	interval    time.Duration
	can         abilities

	off, up bool
	due     time.Duration // the next frame
	fast    int           // frames of a fast start still to send
	repaid  time.Duration // when a whole burst may leave again
	told    bool          // a frame has left since the link came up
	offered offer         // in the last frame
}

func newAgent(p port, cfg LLDPConfig, ip netip.Addr, mac [6]byte) *agent {
	host, _ := os.Hostname() // the name is optional
	a := &agent{
		port: p, mac: mac, off: cfg.Off, interval: cmp.Or(cfg.Interval, defaultInterval),
		description: describe(cmp.Or(cfg.SystemName, host), ip),
	}
	a.self, _, _ = readLLDP(writeLLDP(mac, 0, nil))
	return a
}

// tick follows the state of the link, forgets neighbours that have expired, and sends what is due.
func (a *agent) tick(up bool) error {
	now := a.port.Now()
	switch was := a.up; {
	case a.off:
		return nil
	case was && !up:
		a.up, a.told, a.offered = false, false, offer{}
		a.remove(NeighbourUnplugged, func(*entry) bool { return true })
	case up && !was:
		a.up, a.due, a.fast = true, now, fastFrames
	}
	a.remove(NeighbourExpired, func(e *entry) bool { return now >= e.expires })
	return a.speak(now)
}

// hear reports whether the frame was of use.
func (a *agent) hear(frame []byte) (used bool, err error) {
	id, n, ok := readLLDP(frame)
	if !ok || !a.up || id == a.self {
		return false, nil
	}
	now := a.port.Now()
	switch known := a.find(id) != nil; {
	case n.TTL == 0:
		a.remove(NeighbourShutDown, func(e *entry) bool { return e.id == id })
	case !a.store(id, n, frame, now):
		return false, nil
	case !known:
		a.due, a.fast = now, cmp.Or(a.fast, fastFrames)
	}
	return true, a.speak(now)
}

// speak sends a frame if one is due or the offer has changed, as far as the rate allows.
func (a *agent) speak(now time.Duration) error {
	if !a.up {
		return nil
	}
	next, _ := a.negotiate()
	if now < a.due && next == a.offered || a.repaid-now > (burst-1)*time.Second {
		return nil
	}
	switch err := a.port.Send(writeLLDP(a.mac, hold*a.interval+time.Second, next.appendTo(slices.Clip(a.description)))); {
	case errors.Is(err, uet.ErrAgain):
		return nil // it stays due
	case err != nil:
		return err
	}
	a.told, a.offered, a.repaid = true, next, max(a.repaid, now)+time.Second
	a.due = now + a.interval
	if a.fast = max(a.fast-1, 0); a.fast > 0 {
		a.due = now + fastInterval
	}
	return nil
}

// leave tells the neighbours to forget the card. If that frame is lost, they do so when its TTL ends.
func (a *agent) leave() {
	if a.told {
		_ = a.port.Send(writeLLDP(a.mac, 0, nil))
	}
	a.off, a.up, a.told, a.entries = true, false, false, nil
}

// takeLLDP handles a frame for the nearest bridge.
func (l *Link) takeLLDP(frame []byte) error {
	if !l.up { // the neighbour may have seen the link come up first
		if err := l.look(); err != nil {
			return err
		}
	}
	used, err := l.lldp.hear(frame)
	if !used {
		l.stats.Ignored++
	}
	return err
}
