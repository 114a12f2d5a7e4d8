package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/device"
	"github.com/uetnic/uetnic/internal/stamp"
	"github.com/uetnic/uetnic/sim"
)

func newInfoCommand() *cobra.Command {
	var card deviceFlags
	cmd := &cobra.Command{
		Use:   "info",
		Short: "Show what a card says it is",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := card.check(); err != nil {
				return misuse(err)
			}
			read := card.readInfo
			if card.inProcess() {
				read = simulateInfo
			}
			info, err := read(cmd)
			if err != nil {
				return err
			}
			return report(cmd, info, info.print)
		},
	}
	card.register(cmd)
	addConfigFlag(cmd)
	addJSONFlag(cmd)
	return cmd
}

func simulateInfo(cmd *cobra.Command) (cardInfo, error) {
	core, err := readConfig(cmd)
	if err != nil {
		return cardInfo{}, err
	}
	pair, err := sim.NewPair(cmd.Context(), sim.Config{Core: core, Protection: uet.CRC, Progress: cmd.ErrOrStderr()})
	if err != nil {
		return cardInfo{}, err
	}
	info := newCardInfo(pair.A.Card, "sim", true)
	return info, pair.Close()
}

// readInfo opens the card under an address that is set aside for examples. It sends nothing.
func (f *deviceFlags) readInfo(cmd *cobra.Command) (cardInfo, error) {
	if cmd.Flags().Changed("config") {
		return cardInfo{}, misuse(errors.New("--config chooses the core of --device sim; for served cards, see 'uetnic sim serve --help'"))
	}
	d, err := device.Open(f.name, f.options)
	if err != nil {
		return cardInfo{}, err
	}
	card, err := uet.Open(d.Bus, uet.Config{IP: netip.MustParseAddr("192.0.2.1"), MAC: [6]byte{2, 0, 192, 0, 2, 1},
		Protection: uet.CRC, Timing: driver.Timing{LinkGbps: d.LinkGbps()}})
	if err != nil {
		return cardInfo{}, errors.Join(err, d.Close())
	}
	info := newCardInfo(card, d.Name, d.Simulated)
	if build, ok := stamp.Of(d.Bus); ok {
		info.Build = newBuildInfo(build)
	}
	return info, errors.Join(card.Close(), d.Close())
}

// cardInfo is the JSON of info. The sizes have the names of the generator's options.
type cardInfo struct {
	Device     string   `json:"device"`
	Simulated  bool     `json:"simulated"`
	ABIVersion uint32   `json:"abi_version"`
	Width      uint16   `json:"width"`
	ClockMHz   uint16   `json:"clock_mhz"`
	LinkGbps   float64  `json:"link_gbps"`
	TSS        bool     `json:"tss"`
	Atomics    bool     `json:"atomics"`
	RCCC       bool     `json:"rccc"`
	Push       bool     `json:"push"`
	Operations []string `json:"operations"`
	Modes      []string `json:"modes"`
	Features   []string `json:"features"`

	Build *buildInfo `json:"build,omitempty"` // of a bitstream from uetnic board

	Profiles []string            `json:"profiles"`      // those that are whole
	Lacks    map[string][]string `json:"profiles_lack"` // by the name of each other

	Algorithms      []string `json:"algorithms"`
	CC              string   `json:"cc"` // the one in force
	Spray           string   `json:"spray"`
	WindowBytes     int      `json:"window_bytes"`
	BaseRoundTripNS int64    `json:"base_round_trip_ns"`

	PDCs         uint32 `json:"pdcs"`
	Trackers     uint32 `json:"trackers"`
	PDCWindow    uint32 `json:"pdc_window"`
	Keys         uint32 `json:"keys"`
	Regions      uint32 `json:"regions"`
	Endpoints    uint32 `json:"endpoints"`
	WorkSlots    uint32 `json:"work_slots"`
	Routes       uint32 `json:"routes"`
	Destinations uint32 `json:"destinations"`
	Domains      uint32 `json:"domains"`
}

func newCardInfo(card *uet.Card, name string, simulated bool) cardInfo {
	i, timing, congestion := card.Info(), card.Timing(), card.Congestion()
	info := cardInfo{
		Device: name, Simulated: simulated, ABIVersion: i.Version, Width: i.Width, ClockMHz: i.ClockMHz, LinkGbps: timing.LinkGbps,
		TSS: i.CanTSS, Atomics: i.CanAtomics, RCCC: i.CanRCCC, Push: i.CanPush,
		Operations: present([]capability{{"write", i.CanWrite}, {"read", i.CanRead}, {"send", i.CanSend}, {"atomic", i.CanAtomics}}),
		Modes:      present([]capability{{"rud", i.CanWrite}, {"rod", i.CanROD}, {"rudi", i.CanRUDI}, {"uud", i.CanUUD}}),
		Features: present([]capability{
			{"compact-headers", i.CanCompact}, {"use-once", i.CanUseOnce}, {"raw-queue", i.CanRaw}, {"loopback", i.CanLoopback},
			{"interrupts", i.CanInterrupt}, {"push", i.CanPush}, {"trace", i.CanTrace},
		}),
		Profiles: []string{}, Lacks: map[string][]string{},
		CC: congestion.Algorithm.String(), Spray: congestion.Spraying.String(),
		WindowBytes: timing.Window(), BaseRoundTripNS: timing.BaseRoundTrip().Nanoseconds(),
		PDCs: i.PDCs, Trackers: i.Trackers, PDCWindow: i.PDCWindow, Keys: i.Keys, Regions: i.Regions, Endpoints: i.Endpoints,
		WorkSlots: i.WorkSlots, Routes: i.Routes, Destinations: i.Destinations, Domains: i.Domains,
	}
	for _, a := range driver.Algorithms(i) {
		info.Algorithms = append(info.Algorithms, a.String())
	}
	for _, p := range uet.Profiles(i) {
		if p.Whole() {
			info.Profiles = append(info.Profiles, p.Name)
		} else {
			info.Lacks[p.Name] = p.Lacks
		}
	}
	return info
}

type capability struct {
	name string
	has  bool
}

func present(all []capability) []string {
	names := []string{}
	for _, c := range all {
		if c.has {
			names = append(names, c.name)
		}
	}
	return names
}

func listed(names []string) string { return cmp.Or(strings.Join(names, ", "), "none") }

func (i cardInfo) print(w io.Writer) error {
	security := "none; packets carry a CRC-32C"
	if i.TSS {
		security = fmt.Sprintf("TSS with AES-256-GCM; %d domains, %d receive keys", i.Domains, i.Keys)
	}
	what := i.Device
	if i.Simulated {
		what += ", simulated"
	}
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(t, "device\t%s, register map version %d\n", what, i.ABIVersion)
	if i.Build != nil {
		fmt.Fprintf(t, "build\t%v\n", i.Build)
	}
	fmt.Fprintf(t, "datapath\t%d bits at %d MHz, on a link of %v Gb/s\n", i.Width, i.ClockMHz, i.LinkGbps)
	fmt.Fprintf(t, "operations\t%s\n", listed(i.Operations))
	fmt.Fprintf(t, "delivery modes\t%s\n", listed(i.Modes))
	fmt.Fprintf(t, "features\t%s\n", listed(i.Features))
	fmt.Fprintf(t, "security\t%s\n", security)
	fmt.Fprintf(t, "congestion control\t%s in force, of %s\n", i.CC, listed(i.Algorithms))
	fmt.Fprintf(t, "window\tup to %d bytes, for a base round trip of %d ns\n", i.WindowBytes, i.BaseRoundTripNS)
	fmt.Fprintf(t, "spraying\t%s\n", i.Spray)
	fmt.Fprintf(t, "UET profiles claimed\t%s\n", listed(i.Profiles))
	for _, name := range slices.Sorted(maps.Keys(i.Lacks)) {
		fmt.Fprintf(t, "  %s lacks\t%s\n", name, listed(i.Lacks[name]))
	}
	fmt.Fprintf(t, "PDCs\t%d\n", i.PDCs)
	fmt.Fprintf(t, "packets in flight\t%d, up to %d on one PDC\n", i.Trackers, i.PDCWindow)
	fmt.Fprintf(t, "endpoints\t%d, which share %d work slots\n", i.Endpoints, i.WorkSlots)
	fmt.Fprintf(t, "routes\t%d, to %d destinations\n", i.Routes, i.Destinations)
	fmt.Fprintf(t, "memory regions\t%d\n", i.Regions)
	return t.Flush()
}
