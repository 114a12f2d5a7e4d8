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
	"github.com/uetnic/uetnic/internal/mount"
	"github.com/uetnic/uetnic/internal/pcap"
	"github.com/uetnic/uetnic/verilator"
	"github.com/uetnic/uetnic/verilator/cosim"
)

// A Node is an open card and the shell around it.
type Node struct {
	*uet.Card
	Bus  *cosim.Card // its registers, DMA counts, and hooks on host memory
	Host int         // its place, from 0; in a Clos, by the topology's numbers
	IP   netip.Addr  // 10.0.0.1 for host 0, and so on; over IPv6, fd00::1
	MAC  [6]byte     // 02:00:00:00:00:01 for host 0

	// Out carries what the card sends, and In what it receives. Each has counts, a
	// filter and faults, and takes injected frames. In has those of the [Config].
	Out, In *fabric.Channel

	unplugged, failed bool
}

// A rack is the cards of a pair or a cluster, whatever joins them.
type rack struct {
	sim     *cosim.Sim
	nodes   []*Node
	cfg     Config
	random  io.Reader
	key     uet.DomainKey
	capture *pcap.Writer
	built   time.Time // when the core was ready

	unswitched []*uet.Domain // what is left of a rotation that failed
	together   bool          // the cards open at once, so that none has left its first reset and needs a second
}

// newRack builds the core and opens a card of it for each host, once cable has given each node its channels.
func newRack(ctx context.Context, hosts []int, cfg Config, waves []string, cable func(*rack) error) (*rack, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	core, err := verilator.Build(ctx, cfg.Core, verilator.Options{Progress: cfg.Progress, Trace: cfg.Wave != ""})
	if err != nil {
		return nil, err
	}
	var seed [32]byte
	copy(seed[8:], "keys")
	binary.LittleEndian.PutUint64(seed[:], cfg.Seed)
	r := &rack{cfg: cfg, random: rand.NewChaCha8(seed), built: time.Now()}
	shell := cfg.shell()
	shell.PCIe.Gbps = mount.From(ctx).PCIeGbps
	if r.sim, err = cosim.New(shell); err != nil {
		return nil, err
	}
	for err == nil && len(r.nodes) < len(hosts) {
		err = r.addNode(core, hosts[len(r.nodes)])
	}
	if err == nil {
		err = cable(r)
	}
	if err == nil {
		err = r.observe(waves)
	}
	if err == nil {
		err = r.reopen()
	}
	if err != nil {
		_ = r.close() // it would only repeat err
		return nil, err
	}
	return r, nil
}

func (r *rack) addNode(core *cosim.Core, host int) error {
	bus, err := r.sim.AddCard(core)
	if err != nil {
		return err
	}
	number := host + 1
	high, middle, low := byte(number>>16), byte(number>>8), byte(number)
	ip := netip.AddrFrom4([4]byte{10, high, middle, low})
	if r.cfg.IPv6 {
		ip = netip.AddrFrom16([16]byte{0xfd, 13: high, middle, low})
	}
	r.nodes = append(r.nodes, &Node{Bus: bus, Host: host, IP: ip, MAC: [6]byte{2, 0, 0, high, middle, low}})
	return nil
}

// observe attaches what watches the cards and the links.
func (r *rack) observe(waves []string) error {
	for _, n := range r.nodes {
		n.In.Filter = r.cfg.Filter
	}
	if r.cfg.Pcap != nil {
		r.capture = pcap.NewWriter(r.cfg.Pcap)
	}
	if r.capture != nil || r.cfg.Tap != nil {
		r.sim.Tap(func(at time.Duration, frame []byte) {
			if r.capture != nil {
				r.capture.Add(at, frame)
			}
			if r.cfg.Tap != nil {
				r.cfg.Tap(at, frame)
			}
		})
	}
	for i, path := range waves {
		if err := r.nodes[i].Bus.Wave(path); err != nil {
			return err
		}
	}
	return nil
}

func (r *rack) reopen() (err error) {
	if err := r.closeCards(); err != nil {
		return err
	}
	if r.cfg.Protection == uet.TSS {
		if r.key, err = r.newKey(); err != nil {
			return err
		}
	}
	r.unswitched = nil
	tasks := make([]func() error, len(r.nodes))
	for i := range tasks {
		tasks[i] = func() error { return r.open(i, 0) }
	}
	if r.together {
		return r.sim.Run(tasks...)
	}
	for _, open := range tasks {
		if err := open(); err != nil {
			return err
		}
	}
	return nil
}

func (r *rack) open(i int, generation uint64) error {
	// A simulated card never waits for anything slow, so one that takes longer has hung.
	const timeout = time.Millisecond
	n := r.nodes[i]
	cfg := uet.Config{
		IP: n.IP, MAC: n.MAC, Protection: r.cfg.Protection,
		Domain: uet.DomainConfig{Key: r.key, Generation: generation, PacketLimit: r.cfg.PacketLimit},
		KeyLog: r.cfg.KeyLog, Rand: r.random, Network: r.cfg.Network, Timing: r.cfg.Timing, Congestion: r.cfg.Congestion, Timeout: timeout,
	}
	if r.cfg.OnAlarm != nil {
		cfg.OnAlarm = func(a uet.Alarm) { r.cfg.OnAlarm(i, a) }
	}
	card, err := uet.Open(socket{n.Bus, n}, cfg)
	if err != nil {
		return fmt.Errorf("open the card at %v: %w", n.IP, err)
	}
	n.Card = card
	return nil
}

func (r *rack) restart(i int) error {
	if err := r.checkNode(i); err != nil {
		return err
	}
	n := r.nodes[i]
	if err := n.Close(); err != nil {
		return err
	}
	if err := r.open(i, r.generation()); err != nil || r.cfg.Protection != uet.TSS {
		return err
	}
	return r.exchangeEpochs(n)
}

func (r *rack) checkNode(i int) error {
	if i < 0 || i >= len(r.nodes) {
		return fmt.Errorf("there is no node %d among %d", i, len(r.nodes))
	}
	return nil
}

func (r *rack) closeCards() (err error) {
	for _, n := range r.nodes {
		if n.Card != nil {
			err = errors.Join(err, n.Close())
		}
	}
	return err
}

func (r *rack) close() error {
	err := r.closeCards()
	if fault := r.sim.Close(); fault != nil {
		err = fault // the cause of whatever the cards reported
	}
	if r.capture != nil {
		err = errors.Join(err, r.capture.Flush())
	}
	return err
}

// abandon is close without the cost of resetting each card: the simulation ends first.
func (r *rack) abandon() error {
	err := r.sim.Close()
	_ = r.closeCards() // they are gone, and this only frees their host memory
	if r.capture != nil {
		err = errors.Join(err, r.capture.Flush())
	}
	return err
}
