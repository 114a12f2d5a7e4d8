// Package fep reads the file that lists a host's fabric endpoints, each a card with its address, and opens them.
package fep

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/link"
	"github.com/uetnic/uetnic/host/uet"
)

// A FEP is a card and its place on a network.
type FEP struct {
	Device  string       // as package device takes it
	IP      netip.Prefix // the card's address, with the length of its subnet's prefix
	Gateway netip.Addr
	MAC     [6]byte // zero means link.DefaultMAC
	Plane   int
	LLDP    link.LLDPConfig // no file sets it
}

// A File is a host's FEPs, and the settings of their fabric.
type File struct {
	Protection uet.Protection // TSS or CRC
	Congestion uet.Congestion
	Network    uet.Network
	RoundTrip  time.Duration // of the unloaded network; 0 means that of one cable
	FEPs       []FEP
}

// ParseFlags reads the values of --ip, --gateway and --mac. The last two may be empty.
func ParseFlags(ip, gateway, mac string) (p FEP, err error) {
	if p.IP, err = parseIP("--ip", ip); err != nil {
		return p, err
	}
	if p.MAC = p.mac(); mac != "" {
		p.MAC, err = parseMAC("--mac", mac)
	}
	if err == nil && gateway != "" {
		p.Gateway, err = parseGateway("--gateway", gateway)
	}
	return p, cmp.Or(err, driver.CheckAddress(p.IP.Addr(), p.MAC), p.link().Validate(p.IP.Addr()))
}

func parseIP(name, text string) (netip.Prefix, error) {
	if addr, err := netip.ParseAddr(strings.TrimSpace(text)); err == nil && addr.Zone() == "" {
		return netip.PrefixFrom(addr, addr.BitLen()), nil
	}
	prefix, err := netip.ParsePrefix(strings.TrimSpace(text))
	if err != nil {
		return prefix, fmt.Errorf("%s is %.80q; it must be like 10.0.0.1, 10.0.0.1/24 or fd00::1/64", name, text)
	}
	return prefix, nil
}

func parseMAC(name, text string) (mac [6]byte, err error) {
	given, _ := net.ParseMAC(strings.TrimSpace(text))
	if len(given) != len(mac) {
		return mac, fmt.Errorf("%s is %.80q; it must be like 02:00:00:00:00:01", name, text)
	}
	return [6]byte(given), nil
}

func parseGateway(name, text string) (netip.Addr, error) {
	gateway, err := netip.ParseAddr(strings.TrimSpace(text))
	if err != nil {
		return gateway, fmt.Errorf("%s is %.80q; it must be an address, like 10.0.0.254", name, text)
	}
	return gateway, nil
}

func (p FEP) mac() [6]byte { return cmp.Or(p.MAC, link.DefaultMAC(p.IP.Addr())) }

func (p FEP) link() link.Config { return link.Config{Prefix: p.IP, Gateway: p.Gateway, LLDP: p.LLDP} }

// Planes returns the numbers of the planes that have a FEP, in order.
func (f File) Planes() (planes []int) {
	for _, p := range f.FEPs {
		planes = append(planes, p.Plane)
	}
	slices.Sort(planes)
	return slices.Compact(planes)
}

// OnPlane returns the FEPs of a plane, in the file's order.
func (f File) OnPlane(plane int) []FEP {
	return slices.DeleteFunc(slices.Clone(f.FEPs), func(p FEP) bool { return p.Plane != plane })
}

// OfLocalRank returns the k-th FEP of each plane, in the planes' order.
func (f File) OfLocalRank(k int) (feps []FEP, err error) {
	for _, plane := range f.Planes() {
		on := f.OnPlane(plane)
		if k < 0 || k >= len(on) {
			return nil, fmt.Errorf("local rank %d has no card on plane %d, where the FEP file lists %d: start no more ranks on a host than it has cards on each plane",
				k, plane, len(on))
		}
		feps = append(feps, on[k])
	}
	return feps, nil
}
