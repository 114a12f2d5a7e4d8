package sim

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/rates"
	"github.com/uetnic/uetnic/verilator/cosim"
)

// MaxDelay is the most that a link may add each way. The cards' timers count no further.
const MaxDelay = 4 * time.Millisecond

const clockMHz = int(time.Microsecond / cosim.CycleTime)

// Config describes a [Pair] or a [Cluster]. Its zero value is the default core with TSS on, and faultless links.
type Config struct {
	Core       hdlgen.Config
	Seed       uint64 // of faults, the hostile shell, start PSNs and, without a Secret, all keys
	Protection uet.Protection
	Network    uet.Network    // of all cards; the links follow its classes
	Congestion uet.Congestion // of all cards
	IPv6       bool

	// Timing is given to all cards, and its rate to the links. By default a link runs at 25, 100 or
	// 400 Gb/s, by the core's width, and the round trip allows for the switch and Faults.Delay.
	Timing driver.Timing
	Faults fabric.Faults // met once on the way from any card to any other
	// Filter, if set, decides the fate of each frame. It is the filter of every [Node.In].
	Filter func(f *fabric.Frame) fabric.Verdict
	Switch fabric.SwitchConfig // of a cluster

	// Secret, if set, makes the keys come from a [uet.Agreement] and not from the seed.
	// Start PSNs follow the keys, so such a run does not repeat.
	Secret      uet.Secret
	PacketLimit uint32 // of each card's keys, as in [uet.DomainConfig]
	// OnAlarm is every card's [uet.Config.OnAlarm]. A pair's card A is node 0.
	OnAlarm func(node int, a uet.Alarm)

	// These are as in [cosim.Config].
	Hostile, NoSkip, Serial bool
	ReadErrors              float64

	// Tap, if set, sees each frame as its first byte leaves a card, before any
	// fault. It must not change or keep the frame.
	Tap      func(at time.Duration, frame []byte)
	Pcap     io.Writer // gets the same frames; whole after Close
	KeyLog   io.Writer // gets the keys that decrypt them
	Wave     string    // a VCD file; see [Config.WaveFiles] and [NewCluster]
	Progress io.Writer // is told of a build that takes more than a moment
}

func (c Config) withDefaults() Config {
	c.Core = cmp.Or(c.Core, hdlgen.DefaultConfig())
	c.Timing.LinkGbps = cmp.Or(c.Timing.LinkGbps, rates.Link(c.Core.Width, clockMHz))
	c.Timing.NetworkRoundTrip = cmp.Or(c.Timing.NetworkRoundTrip, driver.DefaultNetworkRoundTrip+2*c.Faults.Delay)
	return c
}

// Validate refuses what it can without building the core.
func (c Config) Validate() error {
	c = c.withDefaults()
	if err := cmp.Or(c.Core.Validate(), c.Faults.Validate(), c.Switch.Validate(), c.Network.Validate(), c.Congestion.Validate(), c.link().Classes.Validate()); err != nil {
		return err
	}
	switch {
	case c.Faults.Delay > MaxDelay:
		return fmt.Errorf("delay is %v; it must be at most %v", c.Faults.Delay, MaxDelay)
	case c.Protection == uet.TSS && !c.Core.TSS:
		return errors.New("TSS is on, but the core is configured without it: turn TSS off to send in clear")
	case c.Congestion.Algorithm.UsesCredit() && !c.Core.RCCC:
		return fmt.Errorf("the congestion control algorithm %q needs RCCC, but the core is configured without it: choose nscc or fixed", c.Congestion.Algorithm)
	case c.Protection != uet.TSS && c.KeyLog != nil:
		return errors.New("a key log needs TSS")
	case c.Protection != uet.TSS && c.PacketLimit != 0:
		return errors.New("a packet limit needs TSS")
	case c.Protection != uet.TSS && c.hasSecret():
		return errors.New("a secret needs TSS")
	}
	return nil
}

func (c Config) hasSecret() bool { return c.Secret.Fingerprint() != "" }

// WaveFiles returns the files of cards A and B, or nil without a Wave. For
// run.vcd they are run.vcd and run.b.vcd.
func (c Config) WaveFiles() []string {
	if c.Wave == "" {
		return nil
	}
	return []string{c.Wave, c.waveFile("b")}
}

// hostWaves returns the file of each host of a cluster, or nil without a Wave.
func (c Config) hostWaves(hosts []int) (files []string) {
	for i := 0; c.Wave != "" && i < len(hosts); i++ {
		files = append(files, c.waveFile(strconv.Itoa(hosts[i])))
	}
	return files
}

func (c Config) waveFile(card string) string {
	ext := filepath.Ext(c.Wave)
	return strings.TrimSuffix(c.Wave, ext) + "." + card + ext
}

func (c Config) link() fabric.LinkConfig {
	d := c.Network.Classes
	return fabric.LinkConfig{Gbps: c.Timing.LinkGbps, Faults: c.Faults,
		Classes: fabric.Classes{Data: uint8(d.Data), Resend: uint8(d.Resend), Control: uint8(d.Control),
			Trimmed: uint8(d.Trimmed), TrimmedLastHop: uint8(d.TrimmedLastHop)}}
}

func (c Config) shell() cosim.Config {
	return cosim.Config{Seed: c.Seed, Hostile: c.Hostile, ReadErrors: c.ReadErrors, NoSkip: c.NoSkip, Serial: c.Serial}
}

func (c Config) mtu() int64 { return int64(cmp.Or(c.Network.MTU, driver.DefaultMTU)) }

func (c Config) overheads() (write, ack int) {
	return perf.Overheads(c.Network, c.IPv6, c.Protection, c.Congestion.Algorithm)
}

// wireBytes is what a write of so many bytes takes on a link, with the headers and gaps of all its packets.
func (c Config) wireBytes(payload int64) int64 {
	overhead, _ := c.overheads()
	packets := (payload + c.mtu() - 1) / c.mtu()
	return payload + packets*int64(overhead)
}

// checkRate refuses a limit on the payload that the cards could not keep. 0 is no limit.
func (c Config) checkRate(gbps float64) error {
	if least := driver.MinRateGbps(clockMHz); gbps != 0 && !(gbps >= least && gbps <= c.Timing.LinkGbps) {
		return fmt.Errorf("rate is %v Gb/s; it must be from %v to the link's %v", gbps, least, c.Timing.LinkGbps)
	}
	return nil
}
