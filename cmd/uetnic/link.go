package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/host/link"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/device"
	"github.com/uetnic/uetnic/internal/units"
)

// linkStep is the longest, by the card's clock, that the command leaves a signal unanswered.
const linkStep = 50 * time.Millisecond

type linkFlags struct {
	addressFlags
	device  string
	options device.Options
	network uet.Network
	timeout units.Duration
	lldp    lldpFlags
}

func newLinkCommand() *cobra.Command {
	f := linkFlags{timeout: units.Duration(10 * time.Second)}
	cmd := &cobra.Command{
		Use:   "link",
		Short: "Bring a card up on its network, and answer pings and LLDP until a signal comes",
		Example: `  uetnic link --ip 10.0.0.1/24 --gateway 10.0.0.254
  uetnic link --device serve:0 --ip fd00::1/64
  uetnic link --ip 10.0.0.1/24 --wait-neighbour 35s --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runLink(cmd, &f) },
	}
	f.register(cmd)
	f.lldp.register(cmd)
	set := cmd.Flags()
	set.StringVarP(&f.device, "device", "d", "pci", "the `CARD`: "+device.Names)
	set.BoolVar(&f.options.Interrupts, "interrupts", false, "sleep until a card on PCI interrupts, and do not poll it")
	set.IntVar(&f.network.VLAN, "vlan", 0, "tag frames with this VLAN `ID`, from 1 to 4094")
	set.Var(&f.timeout, "timeout", "wait so long for the link, and for the gateway")
	addJSONFlag(cmd)
	return cmd
}

// linkReport is what the command prints once the card is reachable.
type linkReport struct {
	Device     string `json:"device"`
	IP         string `json:"ip"`
	MAC        string `json:"mac"`
	GatewayMAC string `json:"gateway_mac,omitempty"`

	LLR        optionReport      `json:"llr"`
	CBFC       optionReport      `json:"cbfc"`
	Neighbours []neighbourReport `json:"neighbours,omitempty"` // only if they were waited for
}

func (r linkReport) print(w io.Writer) error {
	if r.GatewayMAC != "" {
		fmt.Fprintln(w, "The gateway is at", r.GatewayMAC)
	}
	fmt.Fprintf(w, "LLR is %v\nCBFC is %v\n", link.Option(r.LLR), link.Option(r.CBFC))
	for _, n := range r.Neighbours {
		fmt.Fprint(w, n.text(link.NeighbourFound))
	}
	_, err := fmt.Fprintf(w, "up: %s is %s at %s\n", r.Device, r.IP, r.MAC)
	return err
}

func runLink(cmd *cobra.Command, f *linkFlags) (err error) {
	place, err := f.read()
	if err = cmp.Or(err, f.lldp.read(cmd, &place.LLDP), device.Check(f.device, f.options), f.network.Validate()); err != nil {
		return misuse(err)
	}
	d, err := device.Open(f.device, f.options)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, d.Close()) }()
	// The card opens no endpoint, so it needs no key.
	opened, err := place.Start(d, uet.Config{Protection: uet.CRC, Network: f.network})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, opened.Close()) }()
	card, l := opened.Card, opened.Link

	out := linkReport{Device: d.Name, IP: card.IP().String(), MAC: net.HardwareAddr(place.MAC[:]).String()}
	// The link's waits know no context, but end with the bus.
	keepBus := context.AfterFunc(cmd.Context(), func() { _ = d.Close() })
	defer keepBus()
	if err := l.WaitUp(time.Duration(f.timeout)); err != nil {
		return err
	}
	if place.Gateway.IsValid() {
		router, err := l.Resolve(place.Gateway, time.Duration(f.timeout))
		if err != nil {
			return err
		}
		out.GatewayMAC = net.HardwareAddr(router[:]).String()
	}
	if !keepBus() {
		return cmd.Context().Err()
	}
	if f.lldp.wait > 0 {
		if out.Neighbours, err = awaitNeighbours(cmd.Context(), card, l, time.Duration(f.lldp.wait)); err != nil {
			return err
		}
	}
	options := l.Options()
	out.LLR, out.CBFC = optionReport(options.LLR), optionReport(options.CBFC)
	if err = report(cmd, out, out.print); err != nil || f.lldp.wait > 0 {
		return err
	}
	l.Watch(showNeighbours(cmd, card.Now))
	for up := true; err == nil && cmd.Context().Err() == nil; err = l.Wait(card.Now() + linkStep) {
		if was := up; card.LinkUp() != was {
			up = !was
			logrus.WithField("up", up).Warn("the link has changed")
		}
	}
	s := l.Stats()
	logrus.WithFields(logrus.Fields{"pings": s.Pings, "lookups": s.Answered}).Info("answered")
	return err
}
