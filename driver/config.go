package driver

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"time"

	"github.com/uetnic/uetnic/hw/abi"
)

// A Protection is what guards each packet. A whole fabric uses the same.
type Protection uint8

// The kinds of protection.
const (
	ProtectTSS  Protection = iota // AES-256-GCM
	ProtectCRC                    // CRC-32C, in clear
	ProtectNone                   // only the Ethernet FCS
)

// Config is how to set a card up.
type Config struct {
	IP         netip.Addr // IPv4 or IPv6; all peers must have the same kind
	MAC        [6]byte
	Protection Protection
	Network    Network
	Timing     Timing
	Congestion Congestion
	Timeout    time.Duration // for a reset or a table store; 0 means 100 ms

	// Seed gives the seed of the start PSNs: fresh random bits for every Open. It is called once all
	// else has been accepted and the card is reset. Without it, every Open has the same starts.
	Seed func() (uint64, error)
}

// Timing describes the path between cards. The window, the timers and the
// parameters of congestion control follow from it. A field left at zero takes its default.
type Timing struct {
	LinkGbps         float64       // the board's, or else 25, 100 or 400 by the core's width
	NetworkRoundTrip time.Duration // from port to port, unloaded; DefaultNetworkRoundTrip
	CardDelay        time.Duration // what the two cards and their PCIe links add to that; 2.4 us, or below 100 Gb/s more, by the MTU that the card is opened with
	ReorderTime      time.Duration // a packet is lost once one sent this much later is acknowledged; 2 us, or about two network round trips
	MaxRetries       int           // timeouts in a row after which a PDC fails; 12
	IdleTime         time.Duration // without work, after which a PDC is closed; 512 base round trips
}

// DefaultNetworkRoundTrip suits two cards back to back.
const DefaultNetworkRoundTrip = 1200 * time.Nanosecond

const (
	defaultLinkGbps    = 100
	defaultCardDelay   = 2400 * time.Nanosecond
	defaultReorderTime = 2 * time.Microsecond
	defaultTimeout     = 100 * time.Millisecond

	// In base round trips.
	windowTrips = 1.5
	probeTrips  = 2
	retryTrips  = 7
	patrolTrips = 32
	idleTrips   = 512

	// What the card does, as abi.Settings describes it.
	probes            = 3
	backOffDouble     = 6
	leastReplayPeriod = 256 // cycles
)

func (t Timing) withDefaults() Timing {
	gbps := cmp.Or(t.LinkGbps, defaultLinkGbps)
	network := cmp.Or(t.NetworkRoundTrip, DefaultNetworkRoundTrip)
	t = Timing{
		LinkGbps:         gbps,
		NetworkRoundTrip: network,
		CardDelay:        cmp.Or(t.CardDelay, cardDelayAt(gbps, DefaultMTU)),
		ReorderTime:      cmp.Or(t.ReorderTime, reorderTimeAt(network)),
		MaxRetries:       cmp.Or(t.MaxRetries, int(abi.DefaultSettings().MaxRetries)),
		IdleTime:         t.IdleTime,
	}
	t.IdleTime = cmp.Or(t.IdleTime, idleTrips*(t.NetworkRoundTrip+t.CardDelay))
	return t
}

// cardDelayAt is the default CardDelay. The cards hold each packet whole and
// answer several with one ACK, which both take longer on a slower link.
func cardDelayAt(gbps float64, mtu int) time.Duration {
	heldBits := float64(5 * 8 * max(mtu, DefaultMTU))
	return defaultCardDelay + time.Duration(max(0, heldBits/gbps-heldBits/defaultLinkGbps))
}

// reorderTimeAt is the default ReorderTime. The queues of a fabric grow with its
// round trip, and a sprayed packet may meet two full ones that the next is spared.
func reorderTimeAt(network time.Duration) time.Duration {
	return defaultReorderTime + 2*max(0, network-DefaultNetworkRoundTrip)
}

// BaseRoundTrip is the time from sending a packet to hearing its ACK, without load.
func (t Timing) BaseRoundTrip() time.Duration {
	t = t.withDefaults()
	return t.NetworkRoundTrip + t.CardDelay
}

// Window is the default limit on the bytes in flight to one card: what the link
// carries in 1.5 base round trips, or else the most that a card can count.
func (t Timing) Window() int {
	bytes := windowTrips * t.withDefaults().LinkGbps / 8 * float64(t.BaseRoundTrip().Nanoseconds())
	return int(min(math.Ceil(bytes), float64(fieldMax[abi.Destination]("Window"))))
}

// GiveUpTime is about how long a card tries a silent peer before its work fails.
func (t Timing) GiveUpTime() time.Duration {
	// The first packet may wait in the card for as long as a probe does, and the first timeout comes in place of a further probe.
	trips := (1 + probes + 1) * probeTrips
	for retry := range t.withDefaults().MaxRetries {
		trips += retryTrips << min(retry, backOffDouble)
	}
	return time.Duration(trips) * t.BaseRoundTrip()
}

// PacketLifetime is the longest that the network may hold a packet. Without TSS, one
// that comes later could be executed again.
func (t Timing) PacketLifetime() time.Duration { return patrolTrips * t.BaseRoundTrip() }

// StaleTime is about how long a card keeps the PDC of a silent peer, and how long work waits for a PDC.
func (t Timing) StaleTime() time.Duration { return t.withDefaults().IdleTime + t.GiveUpTime()*3/2 }

// settings works out the registers, and refuses by name what the card could not do.
func (cfg Config) settings(info Info) (abi.Settings, error) {
	s := abi.DefaultSettings()
	if err := cmp.Or(CheckAddress(cfg.IP, cfg.MAC), cfg.Network.Validate()); err != nil {
		return s, err
	}
	network, timing := cfg.Network.withDefaults(), cfg.Timing.withDefaults()
	network.apply(&s)
	s.IPv6, s.IP, s.MAC = cfg.IP.Is6(), ipField(cfg.IP), cfg.MAC
	switch cfg.Protection {
	case ProtectTSS:
		if !info.CanTSS {
			return s, errors.New("this card was generated without TSS: choose CRC protection, or use a core that has TSS")
		}
		s.Protection, s.IgnoreTrimmed = abi.ProtectTSS, cfg.Congestion.NoTrim
	case ProtectCRC:
		s.Protection = abi.ProtectCRC
	case ProtectNone:
		s.Protection = abi.ProtectNone
	default:
		return s, fmt.Errorf("there is no Protection %d", cfg.Protection)
	}
	if cfg.Timeout < 0 {
		return s, fmt.Errorf("a Timeout of %v is negative", cfg.Timeout)
	}
	if err := cmp.Or(timing.apply(&s, info), cfg.Congestion.apply(&s, info)); err != nil {
		return s, err
	}
	tune(&s, timing, network, cfg.Congestion, info.ClockMHz)
	return s, nil
}

func (t Timing) apply(s *abi.Settings, info Info) error {
	ghz := float64(info.ClockMHz) / 1000
	rate, datapath := math.Round(256*t.LinkGbps/8/ghz), float64(info.Width)*ghz
	if !(rate >= 1 && t.LinkGbps <= datapath && rate <= float64(fieldMax[abi.Settings]("LinkRate"))) {
		return fmt.Errorf("LinkGbps is %v; this card serves %.2g to %v", t.LinkGbps, 8*ghz/256, datapath)
	}
	if most := int(fieldMax[abi.Settings]("MaxRetries")); t.MaxRetries < 1 || t.MaxRetries > most {
		return fmt.Errorf("MaxRetries is %d; it must be from 1 to %d", t.MaxRetries, most)
	}
	longest := time.Duration(float64(fieldMax[abi.Settings]("RetryTime")) / ghz)
	if most := longest / retryTrips; t.NetworkRoundTrip < 0 || t.CardDelay < 0 || t.NetworkRoundTrip > most-t.CardDelay {
		return fmt.Errorf("NetworkRoundTrip is %v and CardDelay %v; they must be positive and add up to at most %v",
			t.NetworkRoundTrip, t.CardDelay, most)
	}
	if t.ReorderTime < 0 || t.ReorderTime > longest {
		return fmt.Errorf("ReorderTime is %v; it must be positive and at most %v", t.ReorderTime, longest)
	}
	pause := t.PacketLifetime()
	if most := time.Duration(fieldMax[abi.Settings]("IdlePatrols")) * pause; t.IdleTime < 0 || t.IdleTime > most {
		return fmt.Errorf("IdleTime is %v; it must be positive and, with this round trip, at most %v", t.IdleTime, most)
	}
	patrols := func(d time.Duration) uint32 { return uint32((d + pause - 1) / pause) }
	cycles := func(d time.Duration) uint32 { return uint32(max(1, math.Round(float64(d.Nanoseconds())*ghz))) }
	trip := t.BaseRoundTrip()
	s.LinkRate, s.MaxRetries, s.ReorderTime = uint32(rate), uint8(t.MaxRetries), cycles(t.ReorderTime)
	s.ProbeTime, s.RetryTime, s.ShortageTime = cycles(probeTrips*trip), cycles(retryTrips*trip), cycles(trip)
	s.ResponseWindow = uint32(t.Window())
	s.PatrolTime, s.IdlePatrols, s.StalePatrols = cycles(pause), uint16(patrols(t.IdleTime)), patrols(t.StaleTime())
	s.ReplayPeriod = log2(int(math.Ceil(float64(pause.Nanoseconds()) * ghz / leastReplayPeriod)))
	return nil
}
