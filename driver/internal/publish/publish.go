// Package publish decides what a Bus shows of its card through package monitor, and reads it.
package publish

import (
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/monitor"
	"github.com/uetnic/uetnic/internal/register"
)

// A Card is a Bus without the means to change anything. It must be safe for concurrent use.
type Card interface {
	Read32(offset uint32) uint32
	LinkUp() bool
}

// A Publisher shows one card from Start to Stop. It is safe for concurrent use.
type Publisher struct {
	server atomic.Pointer[monitor.Server]
	resets atomic.Uint64 // twice their number, and odd while one is being written
}

// Start shows the card at path. The card works without that, so a failure is only logged.
func (p *Publisher) Start(path string, card Card, simulated bool) {
	session := rand.Text()
	server, err := monitor.Serve(path, func() (monitor.Snapshot, error) {
		s, resets, err := p.readBetweenResets(card)
		s.Epoch, s.Simulated = fmt.Sprintf("%s.%d", session, resets), simulated
		return s, err
	})
	if err != nil {
		logrus.WithError(err).Warn("`uetnic stats` and `uetnic doctor` will not see this card")
		return
	}
	logrus.WithField("socket", path).Debug("showing the card's counters")
	p.server.Store(server)
}

// Stop never waits, and does no harm before Start or a second time.
func (p *Publisher) Stop() {
	if server := p.server.Load(); server != nil {
		_ = server.Close() // at worst a dead socket stays, which the next owner replaces
	}
}

// BeginReset and EndReset go around a write of abi.Control, so that readers can tell a reset from a wrap.
func (p *Publisher) BeginReset() { p.resets.Add(1) }

// EndReset follows BeginReset.
func (p *Publisher) EndReset() { p.resets.Add(1) }

func (p *Publisher) readBetweenResets(card Card) (s monitor.Snapshot, resets uint64, err error) {
	for range 10 {
		if before := p.resets.Load(); before%2 == 0 {
			if s, err = read(card); p.resets.Load() == before {
				return s, before / 2, err
			}
		}
		time.Sleep(20 * time.Millisecond)
	}
	return s, 0, errors.New("the card is reset too often to be read")
}

var errSilent = errors.New("the card's registers read as all ones")

func read(card Card) (monitor.Snapshot, error) {
	info := register.Read[abi.Info](card.Read32, abi.InfoOffset, "Magic", "Version", "Width", "ClockMHz")
	s := monitor.Snapshot{Time: time.Now(), LinkUp: card.LinkUp(),
		Info: monitor.Info{ABIVersion: info.Version, Width: info.Width, ClockMHz: info.ClockMHz}}
	if info.Magic != abi.Magic {
		return s, fmt.Errorf("the card's first register reads as %#08x", info.Magic)
	}
	if info.Version != abi.Version {
		return s, nil // a secret could be anywhere
	}
	if s.Ready = register.Read[abi.Status](card.Read32, abi.StatusOffset, "Ready").Ready; s.Ready {
		s.Settings = settings(card)
	}
	s.Counters = map[string]uint64{}
	for i, c := range abi.Counters() {
		s.Counters[c.Name] = 0 // during a reset, which is about to clear it
		if s.Ready {
			s.Counters[c.Name] = counter(card, abi.CountersOffset+8*uint32(i))
		}
	}
	if card.Read32(abi.InfoOffset) == math.MaxUint32 {
		return s, errSilent
	}
	return s, nil
}

// settings never reads Seed, from which the start PSNs follow.
func settings(card Card) *monitor.Settings {
	if !register.Read[abi.Settings](card.Read32, abi.SettingsOffset, "Enable").Enable { // which is set last
		return nil
	}
	s := register.Read[abi.Settings](card.Read32, abi.SettingsOffset, "Protection", "MTU", "IPv6", "MAC", "UDPPort", "VLAN", "IP", "NSCC", "RCCC")
	ip := netip.AddrFrom4([4]byte(s.IP[:4]))
	if s.IPv6 {
		ip = netip.AddrFrom16(s.IP)
	}
	return &monitor.Settings{
		IP: ip, MAC: net.HardwareAddr(s.MAC[:]).String(), UDPPort: s.UDPPort, VLAN: s.VLAN, MTU: abi.MinMTU << s.MTU, NSCC: s.NSCC, RCCC: s.RCCC,
		Protection: map[abi.Protection]string{abi.ProtectCRC: "crc", abi.ProtectTSS: "tss", abi.ProtectNone: "none"}[s.Protection],
	}
}

// counter reads the halves until no carry has come between them. Most counts are small, and take two reads.
func counter(card Card, offset uint32) uint64 {
	var low, high uint32
	for range 4 {
		before := high
		if low, high = card.Read32(offset), card.Read32(offset+4); high == before {
			break
		}
	}
	return uint64(high)<<32 | uint64(low)
}
