package main

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/units"
	"github.com/uetnic/uetnic/sim"
)

// A choice is a flag that takes one of a few words, in any case.
type choice struct {
	value string
	words []string
}

// oneOf returns a choice whose default is the first word.
func oneOf(words ...string) choice { return choice{value: words[0], words: words} }

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.words, "|") }

func (c *choice) Set(text string) error {
	word := strings.ToLower(strings.TrimSpace(text))
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("it must be %s", strings.Join(c.words, " or "))
	}
	c.value = word
	return nil
}

// cardFlags are those of every command that moves data between simulated cards.
type cardFlags struct {
	congestion     congestionFlags
	rate           float64
	tss, idleSkip  choice
	mtu            units.Size
	vlan, priority int
	ipv6, hostile  bool
	faults         fabric.Faults
	seed           uint64

	pcap, keylog, wave string
}

func (f *cardFlags) register(cmd *cobra.Command) {
	f.tss, f.idleSkip = oneOf("on", "off"), oneOf("on", "off")
	set := cmd.Flags()
	f.congestion.register(cmd)
	set.Float64Var(&f.rate, "rate", 0, "limit the payload from one card to another to `GBPS`")
	set.Var(&f.tss, "tss", "encrypt with AES-256-GCM; when off, packets carry a CRC")
	f.mtu = driver.DefaultMTU
	set.Var(&f.mtu, "mtu", "payload bytes in a full packet: 1024, 2048, 4096 or 8192")
	set.IntVar(&f.vlan, "vlan", 0, "tag frames with this VLAN `ID`, from 1 to 4094")
	set.IntVar(&f.priority, "priority", 0, "the priority in the VLAN tag, from 0 to 7")
	set.BoolVar(&f.ipv6, "ipv6", false, "use IPv6 in place of IPv4")

	addFaultFlags(cmd, &f.faults, &f.hostile)
	set.Uint64Var(&f.seed, "seed", 0, "seed the faults, content and keys (default: drawn and printed)")
	set.Var(&f.idleSkip, "idle-skip", "skip the cycles in which a card is idle; results are the same")

	set.StringVar(&f.pcap, "pcap", "", "capture every frame, before faults, to `FILE`")
	set.StringVar(&f.keylog, "keylog", "", "write the keys that decrypt the capture to `FILE`")
	set.StringVar(&f.wave, "wave", "", "write the cards' signals to VCD files, each named after `FILE`")
	addConfigFlag(cmd)
	addJSONFlag(cmd)
}

// addFaultFlags gives a command the flags that spoil links and shells.
func addFaultFlags(cmd *cobra.Command, faults *fabric.Faults, hostile *bool) {
	set := cmd.Flags()
	set.Float64Var(&faults.Loss, "loss", 0, "lose this `fraction` of frames")
	set.Float64Var(&faults.Corrupt, "corrupt", 0, "flip a bit in this `fraction` of frames; half keep a good FCS")
	set.Float64Var(&faults.Dup, "dup", 0, "duplicate this `fraction` of frames")
	set.Float64Var(&faults.Reorder, "reorder", 0, "make this `fraction` of frames up to 1us late")
	set.Float64Var(&faults.Trim, "trim", 0, "trim this `fraction` of data frames")
	set.Var((*units.Duration)(&faults.Delay), "delay", "add this to the link, one way")
	set.BoolVar(hostile, "hostile", false, "stall and reorder the cards' PCIe and MAC interfaces at random")
}

// check refuses flags that conflict, and zeros that the packages would take for defaults.
func (f *cardFlags) check(given func(string) bool) error {
	switch {
	case given("vlan") && f.vlan < 1:
		return fmt.Errorf("--vlan is %d; it must be at least 1", f.vlan)
	case given("rate") && !(f.rate > 0):
		return fmt.Errorf("--rate is %v, which could never send; leave it out for no limit", f.rate)
	case f.mtu == 0:
		return errors.New("--mtu is 0; it must be 1024, 2048, 4096 or 8192")
	case given("keylog") && f.tss.value == "off":
		return errors.New("--keylog needs --tss on: without TSS there are no keys")
	}
	return nil
}

// config turns the flags into what package sim takes, but for the files.
func (f *cardFlags) config(cmd *cobra.Command) (cfg sim.Config, err error) {
	given := cmd.Flags().Changed
	if err := f.check(given); err != nil {
		return cfg, err
	}
	cfg = sim.Config{Seed: f.seed, Faults: f.faults, Hostile: f.hostile, NoSkip: f.idleSkip.value == "off", Wave: f.wave}
	cfg.Network, cfg.IPv6 = uet.Network{MTU: int(min(f.mtu, math.MaxInt)), VLAN: f.vlan, Priority: f.priority}, f.ipv6
	if cfg.Congestion, err = f.congestion.read(); err != nil {
		return cfg, err
	}
	if cfg.Core, err = readConfig(cmd); err != nil {
		return cfg, err
	}
	if !given("seed") {
		cfg.Seed = uint64(rand.Uint32()) // short to type, and exact in any reader of JSON
	}
	cfg.Protection, err = protection(f.tss, cfg.Core)
	return cfg, err
}

// protection reads --tss.
func protection(tss choice, core hdlgen.Config) (uet.Protection, error) {
	if tss.value == "off" {
		return uet.CRC, nil
	}
	if !core.TSS {
		return uet.TSS, errors.New("the core of --config has no TSS: add --tss off to send in clear")
	}
	return uet.TSS, nil
}
