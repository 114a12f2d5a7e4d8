package main

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/host/link"
)

func TestLinkRefusesBadLLDPFlags(t *testing.T) {
	for flags, want := range map[string]string{
		"--lldp off --wait-neighbour 1s":          "--wait-neighbour makes no sense with --lldp off",
		"--wait-neighbour 0s":                     "more than 0",
		"--lldp-interval 0s":                      "more than 0",
		"--lldp-interval 1500ms":                  "whole seconds",
		"--lldp-name " + strings.Repeat("x", 256): "up to 255",
	} {
		if code, _, stderr := commandLine(t, "link -d serve:0 --ip 10.0.0.1 "+flags); code != 2 || !strings.Contains(stderr, want) {
			t.Errorf("%s: exited with %d: %s", flags, code, stderr)
		}
	}
}

func TestNeighboursAreShownAtABoundedRate(t *testing.T) {
	var out strings.Builder
	var now time.Duration
	cmd := newLinkCommand()
	cmd.SetOut(&out)
	show := showNeighbours(cmd, func() time.Duration { return now })
	n := link.Neighbour{
		ChassisID: "c", PortID: "p", TTL: 2 * time.Minute, SystemName: "leaf1", Addresses: []netip.Addr{netip.MustParseAddr("10.0.0.9")},
		TLVs: []link.OrgTLV{{OUI: [3]byte{0, 0x80, 0xc2}, Subtype: 1, Info: []byte{0, 100}}},
	}
	for range 1000 {
		show(link.NeighbourExpired, n)
	}
	now = time.Second
	show(link.NeighbourFound, n)
	want := strings.Repeat("neighbour expired: port p of c\n", 64) + `neighbour found: port p of c
  name     leaf1
  address  10.0.0.9
  TTL      120s
  TLV      00:80:c2 subtype 1: 0064
`
	if out.String() != want {
		t.Errorf("it printed\n%s", &out)
	}
}
