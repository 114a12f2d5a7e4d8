package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/twohost"
	"github.com/uetnic/uetnic/internal/units"
)

const (
	defaultPerfPort  = 18515
	defaultSweepSize = 8 * units.MiB
	leastTimeout     = 3 * time.Second // heartbeats are up to a second apart
)

// These flags belong to one way of running perf.
var (
	onlyForHosts  = []string{"ip", "gateway", "mac", "port", "listen", "timeout", "all", "link-rate", "round-trip"}
	onlyInProcess = []string{"payload", "save", "rotate", "bulk", "breakdown"}
	ofSimulation  = []string{"loss", "corrupt", "dup", "reorder", "trim", "delay", "hostile", "idle-skip", "pcap", "wave", "config"}
)

// hostFlags are those of perf between two hosts.
type hostFlags struct {
	addressFlags
	listen             string
	port               uint16
	all                bool
	linkGbps           float64
	timeout, roundTrip units.Duration
}

func (f *hostFlags) register(cmd *cobra.Command, op perf.Op) {
	set := cmd.Flags()
	f.timeout = units.Duration(time.Minute)
	f.addressFlags.register(cmd)
	set.Uint16VarP(&f.port, "port", "p", defaultPerfPort, "the server's TCP port; with 0 it takes a free one")
	set.StringVar(&f.listen, "listen", "", "the host's `ADDRESS` on which the server listens (default: all)")
	set.Var(&f.timeout, "timeout", "give the other host up after so long a silence on TCP")
	set.BoolVarP(&f.all, "all", "a", false, "between two hosts, run each power of two from 2 bytes to --size, by default 8M")
	set.Float64Var(&f.linkGbps, "link-rate", 0, "the rate of the card's link in `GBPS` (default: the board's, or 25, 100 or 400 by the core's width)")
	set.Var(&f.roundTrip, "round-trip", "of the unloaded network between two hosts' cards (default: 1.2us, for one cable)")
	set.Lookup("all").Hidden = op == perf.Atomic
}

// checkPlace refuses the flags and arguments that belong to the other way of running.
func (f *perfFlags) checkPlace(given func(string) bool, args []string) error {
	if err := f.device.check(); err != nil {
		return err
	}
	if f.device.inProcess() {
		const cure = "is for a run between two hosts: name this host's card with --device"
		if len(args) > 0 {
			return fmt.Errorf("a server, here %q, %s", args[0], cure)
		}
		if i := slices.IndexFunc(onlyForHosts, given); i >= 0 {
			return fmt.Errorf("--%s %s", onlyForHosts[i], cure)
		}
		return nil
	}
	if i := slices.IndexFunc(ofSimulation, given); i >= 0 {
		return fmt.Errorf("--%s shapes a simulation in this process, so it needs --device sim; for served cards, see 'uetnic sim serve --help'", ofSimulation[i])
	}
	if i := slices.IndexFunc(onlyInProcess, given); i >= 0 {
		return fmt.Errorf("--%s needs both cards in this process, with --device sim", onlyInProcess[i])
	}
	return nil
}

// hostConfig turns the flags into what package twohost takes, and refuses all that it can without a card.
func (f *perfFlags) hostConfig(cmd *cobra.Command, args []string) (cfg twohost.Config, err error) {
	given, h := cmd.Flags().Changed, &f.hosts
	if err := cmp.Or(f.check(given), f.cardFlags.check(given)); err != nil {
		return cfg, err
	}
	cfg = twohost.Config{Params: f.params(given), Client: len(args) > 0, Timeout: time.Duration(h.timeout),
		VLAN: f.vlan, Priority: f.priority, LinkGbps: h.linkGbps, PacketLimit: uint32(f.keyLimit)}
	cmd.Flags().Visit(func(flag *pflag.Flag) { cfg.Given = append(cfg.Given, flag.Name) })
	if err := cmp.Or(h.readAddresses(&cfg), h.readServer(&cfg, given, args), cfg.Params.Validate(), uet.Network{VLAN: f.vlan, Priority: f.priority}.Validate()); err != nil {
		return cfg, err
	}
	switch {
	case f.ipv6 && !cfg.Prefix.Addr().Is6():
		return cfg, errors.New("--ipv6 needs an IPv6 address in --ip, which alone is enough")
	case cfg.Timeout < leastTimeout:
		return cfg, fmt.Errorf("--timeout is %v; it must be at least %v", cfg.Timeout, leastTimeout)
	case given("link-rate") && !(h.linkGbps > 0), math.IsInf(h.linkGbps+f.rate, 0):
		return cfg, errors.New("--link-rate and --rate must be more than 0, and finite")
	case given("round-trip") && h.roundTrip <= 0:
		return cfg, errors.New("--round-trip must be more than 0")
	case f.tss.value == "off":
		return cfg, nil
	case !given("secret"):
		return cfg, errors.New(`TSS is on, so both hosts need the same secret. Make one and copy it:
  uetnic secret new perf.secret
  scp -p perf.secret OTHER-HOST:
Then add --secret perf.secret on both hosts. To send in clear, add --tss off on both instead`)
	}
	if err := checkPaths(cmd, []string{"secret"}, "save", nil); err != nil {
		return cfg, err
	}
	cfg.Secret, err = uet.ReadSecret(f.secret)
	return cfg, err
}

func (f *perfFlags) params(given func(string) bool) twohost.Params {
	p := twohost.Params{
		Operation: f.op.String(), TSS: f.tss.value, Size: int(min(f.size, math.MaxInt)), All: f.hosts.all, Iters: f.iters, Depth: f.depth,
		PDCs: f.pdcs, Lat: f.lat, Bidir: f.bidir, Mode: f.mode.value, Offset: int(min(f.offset, math.MaxInt)), Rate: f.rate, Seed: f.seed,
		MTU: int(min(f.mtu, math.MaxInt)), CC: f.congestion.algorithm.value, Spray: f.congestion.spraying.value, RoundTrip: time.Duration(f.hosts.roundTrip),
	}
	switch {
	case given("size"):
	case p.All:
		p.Size = defaultSweepSize
	case f.lat:
		p.Size = defaultLatSize
	}
	if f.lat {
		p.Depth = 1
	}
	if !given("seed") {
		p.Seed = uint64(rand.Uint32())
	}
	return p
}

func (f *hostFlags) readAddresses(cfg *twohost.Config) error {
	place, err := f.read()
	cfg.Prefix, cfg.Gateway, cfg.MAC = place.IP, place.Gateway, place.MAC
	return err
}

// readServer finds the server's address on TCP.
func (f *hostFlags) readServer(cfg *twohost.Config, given func(string) bool, args []string) error {
	host := f.listen
	if cfg.Client {
		host = args[0]
	}
	host = strings.TrimSpace(host)
	_, _, splitErr := net.SplitHostPort(host)
	switch {
	case cfg.Client && given("listen"):
		return errors.New("--listen is for the server, which is the host that names no other")
	case cfg.Client && f.port == 0:
		return errors.New("--port is 0; give the client the port that the server printed")
	case host == "" && (cfg.Client || given("listen")):
		return errors.New("the server's address is empty")
	case splitErr == nil:
		return fmt.Errorf("the server's address %q has a port: give that with --port", host)
	}
	cfg.Address = net.JoinHostPort(strings.Trim(host, "[]"), strconv.Itoa(int(f.port)))
	return nil
}
