package main

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/host/link"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/units"
)

// changesPerSecond is enough for a whole table of neighbours to come and go. It keeps a flood from filling a disk.
const changesPerSecond = 64

type lldpFlags struct {
	state          choice
	name           string
	interval, wait units.Duration
}

func (f *lldpFlags) register(cmd *cobra.Command) {
	f.state, f.interval = oneOf("on", "off"), units.Duration(30*time.Second)
	set := cmd.Flags()
	set.Var(&f.state, "lldp", "advertise the card and show its neighbours")
	set.StringVar(&f.name, "lldp-name", "", "advertise this system `NAME` (default: the host's)")
	set.Var(&f.interval, "lldp-interval", "advertise so often, from 1s to 3600s")
	set.Var(&f.wait, "wait-neighbour", "wait so long for an LLDP neighbour, print it and exit")
}

func (f *lldpFlags) read(cmd *cobra.Command, cfg *link.LLDPConfig) error {
	*cfg = link.LLDPConfig{Off: f.state.value == "off", SystemName: f.name, Interval: time.Duration(f.interval)}
	for _, name := range []string{"lldp-name", "lldp-interval", "wait-neighbour"} {
		if cfg.Off && cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s makes no sense with --lldp off", name)
		}
	}
	if f.interval == 0 || f.wait == 0 && cmd.Flags().Changed("wait-neighbour") {
		return errors.New("--lldp-interval and --wait-neighbour must be more than 0")
	}
	return link.Config{LLDP: *cfg}.Validate(netip.Addr{})
}

type optionReport struct {
	On     bool   `json:"on"`
	Reason string `json:"reason"`
}

type neighbourReport struct {
	MAC               string       `json:"mac"`
	ChassisID         string       `json:"chassis_id"`
	PortID            string       `json:"port_id"`
	TTL               int          `json:"ttl_s"`
	SystemName        string       `json:"system_name"`
	SystemDescription string       `json:"system_description"`
	PortDescription   string       `json:"port_description"`
	Addresses         []netip.Addr `json:"addresses"`
	TLVs              []tlvReport  `json:"tlvs"`
}

type tlvReport struct {
	OUI     string `json:"oui"`
	Subtype uint8  `json:"subtype"`
	Info    string `json:"info"`
}

func reportNeighbour(n link.Neighbour) neighbourReport {
	r := neighbourReport{
		MAC: net.HardwareAddr(n.MAC[:]).String(), ChassisID: n.ChassisID, PortID: n.PortID, TTL: int(n.TTL / time.Second),
		SystemName: n.SystemName, SystemDescription: n.SystemDescription, PortDescription: n.PortDescription,
		Addresses: append([]netip.Addr{}, n.Addresses...), TLVs: []tlvReport{},
	}
	for _, t := range n.TLVs {
		r.TLVs = append(r.TLVs, tlvReport{net.HardwareAddr(t.OUI[:]).String(), t.Subtype, hex.EncodeToString(t.Info)})
	}
	return r
}

// text gives the details only of a neighbour that is still there.
func (r neighbourReport) text(change link.Change) string {
	var b strings.Builder
	fmt.Fprintf(&b, "neighbour %s: port %s of %s\n", change, r.PortID, r.ChassisID)
	line := func(label, value string) {
		if value != "" && (change == link.NeighbourFound || change == link.NeighbourChanged) {
			fmt.Fprintf(&b, "  %-8s %s\n", label, value)
		}
	}
	line("name", r.SystemName)
	line("system", r.SystemDescription)
	line("port", r.PortDescription)
	for _, ip := range r.Addresses {
		line("address", ip.String())
	}
	line("TTL", fmt.Sprint(r.TTL, "s"))
	for _, t := range r.TLVs {
		line("TLV", fmt.Sprintf("%s subtype %d: %s", t.OUI, t.Subtype, t.Info))
	}
	return b.String()
}

func awaitNeighbours(ctx context.Context, card *uet.Card, l *link.Link, timeout time.Duration) (found []neighbourReport, err error) {
	for start := card.Now(); len(l.Neighbours()) == 0; {
		left := timeout - (card.Now() - start)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case left <= 0 && !card.LinkUp():
			return nil, fmt.Errorf("no LLDP neighbour was heard in %v: %w", timeout, link.ErrDown)
		case left <= 0:
			return nil, fmt.Errorf("no LLDP neighbour was heard in %v: check that the switch has LLDP on; most send only every 30s", timeout)
		}
		if err := l.Wait(card.Now() + min(left, linkStep)); err != nil {
			return nil, err
		}
	}
	for _, n := range l.Neighbours() {
		found = append(found, reportNeighbour(n))
	}
	return found, nil
}

// showNeighbours prints changes, or logs them where standard output is for one JSON object.
func showNeighbours(cmd *cobra.Command, now func() time.Duration) func(link.Change, link.Neighbour) {
	asJSON, _ := cmd.Flags().GetBool("json")
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a reader that has seen enough must not take the card down
	shown, until := 0, time.Duration(0)
	return func(change link.Change, n link.Neighbour) {
		if now() >= until {
			shown, until = 0, now()+time.Second
		}
		switch shown++; {
		case shown == changesPerSecond+1:
			logrus.Warnf("neighbours changed more than %d times in a second; the rest of that second is not shown", changesPerSecond)
		case shown > changesPerSecond:
		case asJSON:
			logrus.WithFields(logrus.Fields{"change": change, "neighbour": reportNeighbour(n)}).Info("LLDP")
		default:
			_, _ = io.WriteString(cmd.OutOrStdout(), reportNeighbour(n).text(change))
		}
	}
}
