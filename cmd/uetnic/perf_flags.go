package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/units"
	"github.com/uetnic/uetnic/sim"
)

const (
	defaultPerfDepth  = 512
	defaultLatSize    = 8
	defaultAtomicSize = 8
)

var perfModes = map[string]uet.Mode{"rud": uet.RUD, "rod": uet.ROD, "rudi": uet.RUDI}

// notForAtomics are the flags that perf atomic refuses, and leaves out of its help.
var notForAtomics = []string{"rate", "payload", "save"}

// perfFlags are the flags of a perf command.
type perfFlags struct {
	op perf.Op

	size, offset, mtu   units.Size
	iters, depth, pdcs  int
	lat, bidir, hostile bool
	vlan, priority      int
	ipv6                bool
	rate                float64
	mode, tss, idleSkip choice
	congestion          congestionFlags
	faults              fabric.Faults
	seed                uint64

	payload, save, pcap, keylog, wave string
}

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

// addDeviceFlag gives a command the --device flag, which checkDevice checks.
func addDeviceFlag(cmd *cobra.Command) {
	cmd.Flags().String("device", "sim", "the card to use; only `sim`, a simulated one, is supported")
}

func checkDevice(cmd *cobra.Command) error {
	if device := cmd.Flags().Lookup("device").Value.String(); !strings.EqualFold(device, "sim") {
		return misuse(fmt.Errorf("--device %q: this version drives only simulated cards; use --device sim", device))
	}
	return nil
}

func (f *perfFlags) register(cmd *cobra.Command) {
	f.size, f.tss, f.idleSkip = units.MiB, oneOf("on", "off"), oneOf("on", "off")
	set := cmd.Flags()
	set.SortFlags = false
	f.mode = oneOf("rud", "rod", "rudi")
	sizeUsage := "bytes in a message; 8 under --lat, and the whole file under --payload"
	if f.op == perf.Atomic {
		f.size, sizeUsage = defaultAtomicSize, "bytes in the word: 4 or 8"
	}
	set.Var(&f.size, "size", sizeUsage)
	set.IntVar(&f.iters, "iters", 0, "messages each way (default: 16 MiB of them at line rate, and at most 8000)")
	set.IntVar(&f.depth, "depth", defaultPerfDepth, "messages in flight")
	set.IntVar(&f.pdcs, "pdcs", 1, "packet delivery contexts that the messages take in turn")
	set.BoolVar(&f.lat, "lat", false, "measure latency, with one message in flight")
	set.BoolVar(&f.bidir, "bidir", false, "start messages from both cards at once")
	set.Var(&f.mode, "mode", "delivery mode; rudi is only for write and read")
	f.congestion.register(cmd)
	set.Float64Var(&f.rate, "rate", 0, "limit the payload to `GBPS` each way")
	set.Var(&f.tss, "tss", "encrypt with AES-256-GCM; when off, packets carry a CRC")
	f.mtu = driver.DefaultMTU
	set.Var(&f.mtu, "mtu", "payload bytes in a full packet: 1024, 2048, 4096 or 8192")
	set.IntVar(&f.vlan, "vlan", 0, "tag frames with this VLAN `ID`, from 1 to 4094")
	set.IntVar(&f.priority, "priority", 0, "the priority in the VLAN tag, from 0 to 7")
	set.BoolVar(&f.ipv6, "ipv6", false, "use IPv6 in place of IPv4")
	set.Var(&f.offset, "offset", "misalign both buffers by this many bytes, below 4096")
	set.StringVar(&f.payload, "payload", "", "move the bytes of `FILE` once")
	set.StringVar(&f.save, "save", "", "save the payload that arrived to `FILE`, if verified")

	set.Float64Var(&f.faults.Loss, "loss", 0, "lose this `fraction` of frames")
	set.Float64Var(&f.faults.Corrupt, "corrupt", 0, "flip a bit in this `fraction` of frames; half keep a good FCS")
	set.Float64Var(&f.faults.Dup, "dup", 0, "duplicate this `fraction` of frames")
	set.Float64Var(&f.faults.Reorder, "reorder", 0, "make this `fraction` of frames up to 1us late")
	set.Float64Var(&f.faults.Trim, "trim", 0, "trim this `fraction` of data frames")
	set.Var((*units.Duration)(&f.faults.Delay), "delay", "add this to the link, one way")
	set.BoolVar(&f.hostile, "hostile", false, "stall and reorder the cards' PCIe and MAC interfaces at random")
	set.Uint64Var(&f.seed, "seed", 0, "seed the faults, content and keys (default: drawn and printed)")
	set.Var(&f.idleSkip, "idle-skip", "skip the cycles in which a card is idle; results are the same")

	set.StringVar(&f.pcap, "pcap", "", "capture every frame, before faults, to `FILE`")
	set.StringVar(&f.keylog, "keylog", "", "write the keys that decrypt the capture to `FILE`")
	set.StringVar(&f.wave, "wave", "", "write the first card's signals to the VCD `FILE`, and the other card's beside it")
	addDeviceFlag(cmd)
	addConfigFlag(cmd)
	addJSONFlag(cmd)
	for _, name := range notForAtomics {
		set.Lookup(name).Hidden = f.op == perf.Atomic
	}
}

// check refuses flags that conflict, and zeros that the packages would take for defaults.
func (f *perfFlags) check(given func(string) bool) error {
	for _, name := range []struct {
		flag  string
		value int
	}{{"iters", f.iters}, {"depth", f.depth}, {"pdcs", f.pdcs}, {"vlan", f.vlan}} {
		if given(name.flag) && name.value < 1 {
			return fmt.Errorf("--%s is %d; it must be at least 1", name.flag, name.value)
		}
	}
	if i := slices.IndexFunc(notForAtomics, given); i >= 0 && f.op == perf.Atomic {
		return fmt.Errorf("an atomic adds to one word and has no payload, so it cannot go with --%s", notForAtomics[i])
	}
	switch {
	case given("rate") && !(f.rate > 0):
		return fmt.Errorf("--rate is %v, which could never send; leave it out for no limit", f.rate)
	case f.mtu == 0:
		return errors.New("--mtu is 0; it must be 1024, 2048, 4096 or 8192")
	case f.lat && f.bidir:
		return errors.New("--lat times one message at a time, so it cannot go with --bidir")
	case f.lat && given("depth") && f.depth != 1:
		return errors.New("--lat times one message at a time, so it cannot go with --depth")
	case given("payload") && given("iters"):
		return errors.New("--payload moves the file once, so it cannot go with --iters")
	case given("payload") && given("size") && f.size == 0:
		return errors.New("--payload cannot be cut into messages of --size 0")
	case given("save") && !given("payload"):
		return errors.New("--save needs --payload")
	case given("keylog") && f.tss.value == "off":
		return errors.New("--keylog needs --tss on: without TSS there are no keys")
	}
	return nil
}

// configs turns the flags into what package sim takes, and refuses all that it can before a build.
func (f *perfFlags) configs(cmd *cobra.Command) (pair sim.Config, run perf.Config, err error) {
	given := cmd.Flags().Changed
	if err := cmp.Or(checkDevice(cmd), f.check(given)); err != nil {
		return pair, run, err
	}
	pair = sim.Config{Seed: f.seed, Faults: f.faults, Hostile: f.hostile, NoSkip: f.idleSkip.value == "off", Wave: f.wave}
	pair.Network, pair.IPv6 = uet.Network{MTU: int(min(f.mtu, math.MaxInt)), VLAN: f.vlan, Priority: f.priority}, f.ipv6
	if pair.Congestion, err = f.congestion.read(); err != nil {
		return pair, run, err
	}
	if pair.Core, err = readConfig(cmd); err != nil {
		return pair, run, err
	}
	if !given("seed") {
		pair.Seed = uint64(rand.Uint32()) // short to type, and exact in any reader of JSON
	}
	if f.tss.value == "off" {
		pair.Protection = uet.CRC
	} else if !pair.Core.TSS {
		return pair, run, errors.New("the core of --config has no TSS: add --tss off to send in clear")
	}
	run = perf.Config{
		Op: f.op, Mode: perfModes[f.mode.value],
		Size: int(min(f.size, math.MaxInt)), Iters: f.iters, Depth: f.depth, PDCs: f.pdcs,
		Bidir: f.bidir, RateGbps: f.rate, Offset: int(min(f.offset, math.MaxInt)), Seed: pair.Seed,
	}
	switch {
	case given("size"):
	case given("payload"):
		run.Size = 0
	case f.lat:
		run.Size = defaultLatSize
	}
	if f.lat {
		run.Depth = 1
	} else if !given("depth") {
		run.Depth = min(run.Depth, pair.Core.WorkSlots)
	}
	if err := cmp.Or(pair.ValidatePerf(run), checkPerfPaths(cmd, pair)); err != nil {
		return pair, run, err
	}
	if given("payload") {
		run.Payload, err = readPayload(cmd.Context(), f.payload)
	}
	return pair, run, err
}
