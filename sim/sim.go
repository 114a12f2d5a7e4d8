// Package sim builds simulated cards, for tests and measurements. The cards are
// the generated RTL, and the real driver runs above them.
//
// The same [Config] gives the same run, down to the keys. Those follow the seed
// and so are no secret. Nothing here is safe for concurrent use.
package sim

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/pcap"
	"github.com/uetnic/uetnic/verilator"
	"github.com/uetnic/uetnic/verilator/cosim"
)

// A Pair is two open cards, back to back.
type Pair struct {
	A, B *Node
	Link *fabric.Link // its counts, filters and faults, and injected frames
	Sim  *cosim.Sim   // time, cycles and host tasks; leave its tap to [Config.Tap]

	cfg     Config
	random  io.Reader
	capture *pcap.Writer
}

// A Node is an open card and the shell around it.
type Node struct {
	*uet.Card
	Bus *cosim.Card // its registers, DMA counts, and hooks on host memory
	IP  netip.Addr  // 10.0.0.1 for A, 10.0.0.2 for B; over IPv6, fd00::1 and fd00::2
	MAC [6]byte     // 02:00:00:00:00:01 for A, and so on
}

// NewPair builds the core, unless it is in the user's cache, and opens two cards
// of it. ctx governs the build. The caller must Close the pair.
func NewPair(ctx context.Context, cfg Config) (*Pair, error) {
	cfg = cfg.withDefaults()
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	core, err := verilator.Build(ctx, cfg.Core, verilator.Options{Progress: cfg.Progress, Trace: cfg.Wave != ""})
	if err != nil {
		return nil, err
	}
	cards, err := cosim.NewPair(core, cfg.shell(), cfg.link())
	if err != nil {
		return nil, err
	}
	var seed [32]byte
	copy(seed[8:], "keys")
	binary.LittleEndian.PutUint64(seed[:], cfg.Seed)
	p := &Pair{A: newNode(cards.A, 1, cfg.IPv6), B: newNode(cards.B, 2, cfg.IPv6),
		Link: cards.Link, Sim: cards.Sim, cfg: cfg, random: rand.NewChaCha8(seed)}
	if err = p.observe(); err == nil {
		err = p.Reopen()
	}
	if err != nil {
		_ = p.Close() // it would only repeat err
		return nil, err
	}
	return p, nil
}

func newNode(bus *cosim.Card, number byte, ipv6 bool) *Node {
	ip := netip.AddrFrom4([4]byte{10, 0, 0, number})
	if ipv6 {
		ip = netip.AddrFrom16([16]byte{0xfd, 15: number})
	}
	return &Node{Bus: bus, IP: ip, MAC: [6]byte{2, 0, 0, 0, 0, number}}
}

func (p *Pair) nodes() [2]*Node { return [2]*Node{p.A, p.B} }

// observe attaches what watches the cards and the link.
func (p *Pair) observe() error {
	p.Link.AtoB.Filter, p.Link.BtoA.Filter = p.cfg.Filter, p.cfg.Filter
	if p.cfg.Pcap != nil {
		p.capture = pcap.NewWriter(p.cfg.Pcap)
	}
	if p.capture != nil || p.cfg.Tap != nil {
		p.Sim.Tap(func(at time.Duration, frame []byte) {
			if p.capture != nil {
				p.capture.Add(at, frame)
			}
			if p.cfg.Tap != nil {
				p.cfg.Tap(at, frame)
			}
		})
	}
	for i, path := range p.cfg.WaveFiles() {
		if err := p.nodes()[i].Bus.Wave(path); err != nil {
			return err
		}
	}
	return nil
}

// Reopen closes both cards and opens them again, under TSS with a new domain key.
// Their endpoints, peers and regions are gone.
func (p *Pair) Reopen() (err error) {
	// A simulated card never waits for anything slow, so one that takes longer has hung.
	const timeout = time.Millisecond
	if err := p.closeCards(); err != nil {
		return err
	}
	cfg := uet.Config{Protection: p.cfg.Protection, KeyLog: p.cfg.KeyLog, Rand: p.random,
		Network: p.cfg.Network, Timing: p.cfg.Timing, Timeout: timeout}
	if cfg.Protection == uet.TSS {
		if cfg.DomainKey, err = uet.NewDomainKey(p.random); err != nil {
			return err
		}
	}
	for _, n := range p.nodes() {
		cfg.IP, cfg.MAC = n.IP, n.MAC
		card, err := uet.Open(n.Bus, cfg)
		if err != nil {
			return fmt.Errorf("open the card at %v: %w", n.IP, err)
		}
		n.Card = card
	}
	return nil
}

// An End is an endpoint, and its peer on the other card.
type End struct {
	*uet.Endpoint
	Peer *uet.Peer
}

// Connect opens an endpoint on each card, ranks 0 and 1 of job 1, and connects
// each to the other. A depth of 0 means the default.
func (p *Pair) Connect(depth int, limits ...uet.Limit) (a, b End, err error) {
	if a.Endpoint, b.Endpoint, err = p.openEndpoints(depth); err != nil {
		return a, b, err
	}
	if a.Peer, err = a.Connect(b.Address(), limits...); err == nil {
		b.Peer, err = b.Connect(a.Address(), limits...)
	}
	return a, b, err
}

func (p *Pair) openEndpoints(depth int) (a, b *uet.Endpoint, err error) {
	const job = 1
	if a, err = p.A.OpenEndpoint(uet.EndpointConfig{JobID: job, Rank: 0, Depth: depth}); err != nil {
		return nil, nil, err
	}
	if b, err = p.B.OpenEndpoint(uet.EndpointConfig{JobID: job, Rank: 1, Depth: depth}); err != nil {
		return nil, nil, errors.Join(err, a.Close())
	}
	return a, b, nil
}

func (p *Pair) closeCards() (err error) {
	for _, n := range p.nodes() {
		if n.Card != nil {
			err = errors.Join(err, n.Close())
		}
	}
	return err
}

// Close closes the cards, ends the simulation, and finishes the capture and the
// waves. It returns any fault that stopped the simulation, such as a failed
// assertion in the RTL.
func (p *Pair) Close() error {
	err := p.closeCards()
	if fault := p.Sim.Close(); fault != nil {
		err = fault // the cause of whatever the cards reported
	}
	if p.capture != nil {
		err = errors.Join(err, p.capture.Flush())
	}
	return err
}
