package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"strings"
	"time"

	"github.com/u-root/u-root/pkg/dhclient"
	"github.com/vishvananda/netlink"
)

const (
	netUsage = usage("[INTERFACE dhcp | INTERFACE ADDRESS/PREFIX [GATEWAY]]")

	linkTimeout = 30 * time.Second
	dhcpTimeout = 3 * time.Second // of the first try; each takes twice as long as the last
	dhcpTries   = 4
)

// network lists the kernel's interfaces, or brings one up.
func network(args []string) error {
	if len(args) == 0 {
		return listInterfaces()
	}
	if len(args) < 2 || len(args) > 3 || args[1] == "dhcp" && len(args) > 2 {
		return netUsage
	}
	link, err := netlink.LinkByName(args[0])
	if err != nil {
		return fmt.Errorf("%s: %w; `net` lists the interfaces, and `uetnic image --load` adds a NIC's driver", args[0], err)
	}
	if args[1] == "dhcp" {
		return lease(link)
	}
	address, err := netlink.ParseAddr(args[1])
	if err != nil {
		return netUsage
	}
	var gateway net.IP
	if len(args) == 3 {
		if gateway = net.ParseIP(args[2]); gateway == nil {
			return netUsage
		}
	}
	if err := errors.Join(netlink.LinkSetUp(link), netlink.AddrReplace(link, address)); err != nil || gateway == nil {
		return err
	}
	if err := netlink.RouteReplace(&netlink.Route{LinkIndex: link.Attrs().Index, Gw: gateway}); err != nil {
		return fmt.Errorf("route through %s: %w", gateway, err)
	}
	return nil
}

func lease(link netlink.Link) error {
	log.SetOutput(io.Discard) // the library prints whole packets
	config := dhclient.Config{Timeout: dhcpTimeout, Retries: dhcpTries}
	result, ok := <-dhclient.SendRequests(context.Background(), []netlink.Link{link}, true, false, config, linkTimeout)
	if !ok {
		return fmt.Errorf("%s has no link after %v: check its cable", link.Attrs().Name, linkTimeout)
	}
	if result.Err != nil {
		return fmt.Errorf("no DHCP server gave %s a lease: %w", link.Attrs().Name, result.Err)
	}
	fmt.Println(result.Lease)
	return result.Lease.Configure()
}

func listInterfaces() error {
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		words := []string{i.Name, i.Flags.String(), i.HardwareAddr.String()}
		addresses, failed := i.Addrs()
		for _, address := range addresses {
			words = append(words, address.String())
		}
		err = errors.Join(err, failed)
		fmt.Println(strings.Join(words, " "))
	}
	return err
}
