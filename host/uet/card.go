// Package uet moves data between hosts with Ultra Ethernet cards.
//
// [Open] a card and open an [Endpoint] on it. Give its [Address] to the other
// side, and have both sides [Endpoint.Connect]. Then post a [Send] for the other
// side's [Receive]; or have it register memory and pass on the key, and post a
// [Write], [Read] or [Atomic]. [Endpoint.Poll] gives a [Completion] for each.
// Package sim provides simulated cards.
//
// A Card, and all that is made from it, is not safe for concurrent use.
package uet

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"time"

	"github.com/uetnic/uetnic/driver"
)

// A Protection is what guards each packet. A whole fabric uses the same.
type Protection = driver.Protection

// The kinds of protection.
const (
	TSS         = driver.ProtectTSS  // AES-256-GCM; the default
	CRC         = driver.ProtectCRC  // CRC-32C, in clear
	Unprotected = driver.ProtectNone // only the Ethernet FCS
)

// A Network is what all the cards of a fabric must agree on, beside their protection.
type Network = driver.Network

// Classes are the DSCPs of a Network.
type Classes = driver.Classes

// Config is how to open a card.
type Config struct {
	IP         netip.Addr // IPv4 or IPv6; all peers must have the same kind
	MAC        [6]byte
	Protection Protection
	Domain     DomainConfig // the card's first secure domain: needed under TSS, and refused otherwise
	Network    Network

	// KeyLog, if set, gets a line for each key that the card seals with, before it does, as
	// wire.ReadKeyLog reads it. Whoever has that can read and forge the traffic.
	KeyLog io.Writer
	// OnAlarm gets the alarms that [Endpoint.Poll], [Endpoint.Wait] and [Card.Wait] find, from within
	// those calls, and may use the card. If it is nil, they go to logrus's standard logger as warnings.
	OnAlarm func(Alarm)
	// Rand is the source of start PSNs and memory keys; nil means crypto/rand. No domain key comes from it.
	Rand io.Reader

	Timing     driver.Timing
	Congestion Congestion
	Timeout    time.Duration // for the card to reset or to store a table entry; 0 means 100 ms
}

// A Card is an open card.
type Card struct {
	dev        *driver.Card
	info       driver.Info
	ip         netip.Addr
	mac        [6]byte
	protection Protection
	rand       io.Reader

	first   *Domain   // nil without TSS
	domains []*Domain // those that are open
	keyLog  io.Writer
	lookout

	links     map[linkName]*link
	remotes   map[netip.Addr]*remote
	macs      map[netip.Addr][6]byte // of each card's latest peer, even if that is closed
	met       map[netip.Addr]bool    // the cards that have been introduced
	endpoints []*Endpoint
	orphans   bool // an internal peer may lead to a card to which the caller has none
	lent      int  // regions that large sends hold
	lost      error
	exposed   error // why it may still reach memory, although it is lost or closed
}

// Open resets the card on bus and brings it up. The caller must Close it.
func Open(bus driver.Bus, cfg Config) (*Card, error) {
	if err := cfg.check(bus); err != nil {
		return nil, err
	}
	c := &Card{
		ip: cfg.IP, mac: cfg.MAC, protection: cfg.Protection, rand: cfg.Rand, keyLog: cfg.KeyLog,
		lookout: lookout{onAlarm: cfg.OnAlarm, nextLook: never, told: driver.Counters{}},
		links:   map[linkName]*link{}, remotes: map[netip.Addr]*remote{}, macs: map[netip.Addr][6]byte{}, met: map[netip.Addr]bool{},
	}
	if c.rand == nil {
		c.rand = rand.Reader
	}
	if c.onAlarm == nil {
		c.onAlarm = c.logAlarm
	}
	if cfg.Protection == TSS {
		c.first = c.newDomain(cfg.Domain)
	}
	random, err := c.random()
	if err != nil {
		return nil, err
	}
	c.dev, err = driver.Open(bus, driver.Config{
		IP: cfg.IP, MAC: cfg.MAC, Protection: cfg.Protection, Seed: func() (uint64, error) { return c.seed(random) },
		Network: cfg.Network, Timing: cfg.Timing, Congestion: cfg.Congestion, Timeout: cfg.Timeout,
	})
	if err != nil {
		return nil, err
	}
	if c.info = c.dev.Info(); c.first != nil {
		if err := c.first.join(); err != nil {
			return nil, errors.Join(err, c.Close())
		}
	}
	c.planLook()
	return c, nil
}

func (cfg Config) check(bus driver.Bus) error {
	switch d := cfg.Domain; {
	case bus == nil:
		return errors.New("a card needs a bus")
	case cfg.Protection == TSS:
		return d.check()
	case d.Key.valid() || d.SDI != 0 || d.Generation != 0 || d.PacketLimit != 0:
		return errors.New("a Domain is given, but the protection is not TSS, so nothing would be encrypted")
	}
	return nil
}

// seed gives the seed of the start PSNs. Under TSS that needs the first domain's epoch, which
// is taken only now, so that a configuration which the driver refuses uses none.
func (c *Card) seed(random uint64) (uint64, error) {
	if c.first == nil {
		return random, nil
	}
	if err := c.first.claim(); err != nil {
		return 0, err
	}
	return c.first.freshen(random), nil
}

func (c *Card) random() (uint64, error) {
	var b [8]byte
	if _, err := io.ReadFull(c.rand, b[:]); err != nil {
		return 0, fmt.Errorf("read the source of randomness: %w", err)
	}
	return binary.LittleEndian.Uint64(b[:]), nil
}

// Info returns what the card says it is.
func (c *Card) Info() driver.Info { return c.info }

// Timing returns the timing in force, defaults included.
func (c *Card) Timing() driver.Timing { return c.dev.Timing() }

// Network returns the network's settings in force, defaults included.
func (c *Card) Network() Network { return c.dev.Network() }

// IP returns the card's address.
func (c *Card) IP() netip.Addr { return c.ip }

// MAC returns the card's Ethernet address.
func (c *Card) MAC() [6]byte { return c.mac }

// IPv6 reports whether the card's frames are IPv6.
func (c *Card) IPv6() bool { return c.ip.Is6() }

// LinkUp reports whether the Ethernet link is up, as far as the card's Bus can tell.
func (c *Card) LinkUp() bool { return c.dev.LinkUp() }

// Protection returns what guards the card's packets.
func (c *Card) Protection() Protection { return c.protection }

// Counters reads the card's event counts. It takes about 100 us.
func (c *Card) Counters() (driver.Counters, error) { return c.dev.Counters() }

// Counter reads one of them.
func (c *Card) Counter(name string) (uint64, error) { return c.dev.Counter(name) }

// Now returns the time since an arbitrary start. For a simulated card it is simulated time.
func (c *Card) Now() time.Duration { return c.dev.Now() }

// Wait returns when the card may have written host memory, or when Now reaches
// deadline. A target that watches its memory calls it in a loop. Reaching the
// deadline is no error. It also returns after a look at the card's health and alarms.
func (c *Card) Wait(deadline time.Duration) error {
	if err := c.dev.Wait(min(deadline, c.nextLook)); err != nil {
		return err
	}
	return c.lookIfDue()
}

// Close resets the card and releases all its endpoints, peers and memory. Operations
// that have not completed are cancelled, as by [Endpoint.Close].
func (c *Card) Close() (err error) {
	defer func() { err = c.shut() }() // even if a buffer of the caller's faults meanwhile
	for _, e := range c.endpoints {
		e.linger()
	}
	return nil
}

func (c *Card) shut() error {
	err := c.dev.Close()
	c.isolate()
	for _, e := range c.endpoints {
		e.closed = true
		e.abandon(nil)
	}
	c.endpoints, c.domains = nil, nil
	return err
}
