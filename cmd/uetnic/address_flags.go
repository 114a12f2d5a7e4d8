package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/link"
)

// addressFlags give a card its place on a network.
type addressFlags struct{ ip, gateway, mac string }

func (f *addressFlags) register(cmd *cobra.Command) {
	set := cmd.Flags()
	set.StringVar(&f.ip, "ip", "", "the card's `ADDRESS[/PREFIX]`; needed with a card on PCI or a served one")
	set.StringVar(&f.gateway, "gateway", "", "the `ADDRESS` of the router to a card outside that prefix")
	set.StringVar(&f.mac, "mac", "", "the card's MAC `ADDRESS` (default: a local one that follows from --ip)")
}

// read returns the card's MAC address, and a Prefix that has its IP address.
func (f *addressFlags) read() (cfg link.Config, mac [6]byte, err error) {
	ip := strings.TrimSpace(f.ip)
	if ip == "" {
		return cfg, mac, errors.New("a card has no address of its own: give it one that is free on its network, as in --ip 10.0.0.1/24")
	}
	if addr, addrErr := netip.ParseAddr(ip); addrErr == nil && addr.Zone() == "" {
		cfg.Prefix = netip.PrefixFrom(addr, addr.BitLen())
	} else if cfg.Prefix, err = netip.ParsePrefix(ip); err != nil {
		return cfg, mac, fmt.Errorf("--ip is %q; it must be like 10.0.0.1, 10.0.0.1/24 or fd00::1/64", f.ip)
	}
	mac = link.DefaultMAC(cfg.Prefix.Addr())
	if f.mac != "" {
		given, _ := net.ParseMAC(strings.TrimSpace(f.mac))
		if len(given) != len(mac) {
			return cfg, mac, fmt.Errorf("--mac is %q; it must be like 02:00:00:00:00:01", f.mac)
		}
		mac = [6]byte(given)
	}
	if f.gateway != "" {
		if cfg.Gateway, err = netip.ParseAddr(strings.TrimSpace(f.gateway)); err != nil {
			return cfg, mac, fmt.Errorf("--gateway is %q; it must be an address, like 10.0.0.254", f.gateway)
		}
	}
	return cfg, mac, cmp.Or(driver.CheckAddress(cfg.Prefix.Addr(), mac), cfg.Validate(cfg.Prefix.Addr()))
}
