// Package link makes a card a good neighbour on its Ethernet. It answers ARP, IPv6 neighbour
// solicitations and pings, finds the MAC address of the next hop to a peer, and speaks LLDP.
//
// It runs no goroutine: the loop that polls the card's endpoints calls [Link.Poll] too.
// Like its card, a Link is not safe for concurrent use.
package link

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/uetnic/uetnic/host/uet"
)

// Errors that calls wrap.
var (
	ErrDown     = errors.New("the link is down")
	ErrNoAnswer = errors.New("no answer came")
	ErrNoRoute  = errors.New("there is no route")
)

const (
	// framesPerPoll keeps a flood from starving the caller's other work.
	framesPerPoll = 64
	// portInterval is how often the state of the link is read, which takes a trip over PCIe.
	portInterval = 100 * time.Millisecond
)

// Config says where the card is. Its zero value takes every address for a neighbour's.
type Config struct {
	// Prefix is the card's subnet. Without one, or with one that holds only the card, all peers are
	// behind the Gateway if there is one, and neighbours otherwise.
	Prefix netip.Prefix
	// Gateway is the router to all other addresses.
	Gateway netip.Addr
	// LLDP is on by default.
	LLDP LLDPConfig
}

// Validate refuses what does not suit a card at ip.
func (c Config) Validate(ip netip.Addr) error {
	switch g := c.Gateway; {
	case c.Prefix.IsValid() && !c.Prefix.Contains(ip):
		return fmt.Errorf("the subnet %v does not hold the card's address, %v", c.Prefix.Masked(), ip)
	case !g.IsValid():
	case !isUnicast(g) || g.Is4() != ip.Is4() || g == ip:
		return fmt.Errorf("the gateway is %v; it must be another unicast address of the same kind as %v, without a zone", g, ip)
	case c.hasSubnet() && !c.Prefix.Contains(g) && !g.IsLinkLocalUnicast():
		return fmt.Errorf("the gateway %v is outside the subnet %v", g, c.Prefix.Masked())
	}
	return c.LLDP.validate()
}

func (c Config) hasSubnet() bool { return c.Prefix.IsValid() && !c.Prefix.IsSingleIP() }

// Stats count what a Link has seen and done.
type Stats struct {
	Answered  uint64 // ARP requests and neighbour solicitations
	Pings     uint64 // answered
	Asked     uint64 // requests and solicitations sent
	Ignored   uint64 // frames that were damaged, or of no concern to the card
	Dropped   uint64 // frames for which the card had no room, or whose DMA failed
	Conflicts uint64 // frames in which another station claimed the card's address
}

// port is what a Link needs of a card and its raw queue.
type port interface {
	Now() time.Duration
	Wait(deadline time.Duration) error
	LinkUp() bool
	Send(frame []byte) error
	Receive(buf []byte) (int, error)
	Close() error
}

type cardPort struct {
	*uet.Card
	*uet.RawQueue
}

func (p cardPort) Close() error { return p.RawQueue.Close() }

// A Link speaks for one card.
type Link struct {
	port port
	cfg  Config
	station
	in         []byte
	neighbours map[netip.Addr]*neighbour
	stats      Stats
	lldp       *agent

	up       bool
	nextLook time.Duration
}

// Open takes the card's raw queue, and announces the card's address as soon as the link is up.
func Open(card *uet.Card, cfg Config) (*Link, error) {
	if err := cfg.Validate(card.IP()); err != nil {
		return nil, err
	}
	queue, err := card.OpenRaw(uet.RawConfig{})
	if err != nil {
		return nil, err
	}
	l := newLink(cardPort{card, queue}, cfg, card.IP(), card.MAC(), card.Network())
	if err := l.Poll(); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func newLink(p port, cfg Config, ip netip.Addr, mac [6]byte, network uet.Network) *Link {
	return &Link{port: p, cfg: cfg, station: newStation(ip, mac, network), in: make([]byte, uet.MaxFrame), neighbours: map[netip.Addr]*neighbour{},
		lldp: newAgent(p, cfg.LLDP, ip, mac)}
}

// DefaultMAC is a locally administered address that follows from ip: 02:00 and an IPv4 address,
// or 06 and five bytes of the SHA-256 of an IPv6 one.
func DefaultMAC(ip netip.Addr) [6]byte {
	if ip.Is4() {
		return [6]byte(append([]byte{2, 0}, ip.AsSlice()...))
	}
	sum := sha256.Sum256(ip.AsSlice())
	return [6]byte(append([]byte{6}, sum[:5]...))
}

// Poll answers what has come, up to 64 frames. It does not wait, and its error is about the card, such as [uet.ErrLost].
func (l *Link) Poll() error {
	_, err := l.poll()
	return err
}

// poll reports whether more frames may be waiting.
func (l *Link) poll() (more bool, err error) {
	if now := l.port.Now(); now >= l.nextLook {
		l.nextLook = now + portInterval
		if err := l.look(); err != nil {
			return false, err
		}
	}
	for range framesPerPoll {
		n, err := l.port.Receive(l.in)
		switch {
		case errors.Is(err, uet.ErrFrameLost):
			l.stats.Dropped++
		case err != nil || n == 0:
			return false, err
		default:
			if err := l.take(l.in[:n]); err != nil {
				return false, err
			}
		}
	}
	return true, nil
}

// look announces the card on a link that has come up. Its neighbours may be others by then.
func (l *Link) look() error {
	was := l.up
	l.up = l.port.LinkUp()
	if err := l.lldp.tick(l.up); err != nil || !l.up || was {
		return err
	}
	for _, n := range l.neighbours {
		n.expires = 0
	}
	return l.send(l.announcement())
}

func (l *Link) take(frame []byte) error {
	if lldpPayload(frame) != nil {
		return l.takeLLDP(frame)
	}
	heard := l.read(frame)
	switch {
	case heard.datagram.IP.IsValid():
		return l.udp.take(heard.datagram)
	case heard.ip == l.ip: // even with this card's MAC address, which by default follows from that
		if l.stats.Conflicts++; l.stats.Conflicts&(l.stats.Conflicts-1) == 0 {
			logrus.WithField("card", l.ip.String()).Warnf("the station at %v has this address too, unless the network loops; give one of them another", net.HardwareAddr(heard.mac[:]))
		}
		return nil
	case heard.ip.IsValid():
		l.learn(heard)
	case heard.reply == nil:
		l.stats.Ignored++
	}
	switch {
	case heard.reply == nil:
		return nil
	case heard.ping:
		l.stats.Pings++
	default:
		l.stats.Answered++
	}
	return l.send(heard.reply)
}

func (l *Link) send(frame []byte) error {
	err := l.port.Send(frame)
	if errors.Is(err, uet.ErrAgain) {
		l.stats.Dropped++
		return nil
	}
	return err
}

// Wait polls until the card's clock reaches deadline. It is for a program with nothing else to do.
func (l *Link) Wait(deadline time.Duration) error {
	_, err := l.until(deadline, func() bool { return false })
	return err
}

// until polls until done, and reports whether that was in time.
func (l *Link) until(deadline time.Duration, done func() bool) (bool, error) {
	for {
		late := l.port.Now() >= deadline
		more, err := l.poll()
		if finished := done(); finished || late || err != nil {
			return finished, err
		}
		wake := min(deadline, l.nextLook)
		if more {
			wake = l.port.Now()
		}
		if err := l.port.Wait(wake); err != nil {
			return false, err
		}
	}
}

func (l *Link) after(timeout time.Duration) time.Duration {
	now := l.port.Now()
	return now + min(timeout, math.MaxInt64-now)
}

// WaitUp returns once the link is up, or else [ErrDown] after timeout, by the card's clock.
func (l *Link) WaitUp(timeout time.Duration) error {
	l.nextLook = 0
	up, err := l.until(l.after(timeout), func() bool { return l.up })
	if up {
		return err
	}
	return cmp.Or(err, fmt.Errorf("%w after %v: check the cable, and that the other end has the same speed and FEC, which at 100 Gb/s is RS-FEC", ErrDown, timeout))
}

// Stats returns the counts so far.
func (l *Link) Stats() Stats { return l.stats }

// Close tells LLDP's neighbours to forget the card, and gives the raw queue back. Closing the card does only the latter.
func (l *Link) Close() error {
	l.lldp.leave()
	return l.port.Close()
}
