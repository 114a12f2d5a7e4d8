package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/internal/fep"
)

// addressFlags give a card its place on a network.
type addressFlags struct{ ip, gateway, mac string }

func (f *addressFlags) register(cmd *cobra.Command) {
	set := cmd.Flags()
	set.StringVar(&f.ip, "ip", "", "the card's `ADDRESS[/PREFIX]`; needed with a card on PCI or a served one")
	set.StringVar(&f.gateway, "gateway", "", "the `ADDRESS` of the router to a card outside that prefix")
	set.StringVar(&f.mac, "mac", "", "the card's MAC `ADDRESS` (default: a local one that follows from --ip)")
}

// read returns a FEP without a device.
func (f *addressFlags) read() (fep.FEP, error) {
	if strings.TrimSpace(f.ip) == "" {
		return fep.FEP{}, errors.New("a card has no address of its own: give it one that is free on its network, as in --ip 10.0.0.1/24")
	}
	return fep.ParseFlags(f.ip, f.gateway, f.mac)
}
