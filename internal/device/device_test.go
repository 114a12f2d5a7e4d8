package device

import (
	"reflect"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/driver/vfio"
)

func TestNames(t *testing.T) {
	for name, want := range map[string]place{
		"PCI":          {onlyCard: true},
		"0A:00.0":      {address: "0000:0a:00.0"},
		"0001:02:03.4": {address: "0001:02:03.4"},
		"Serve:12":     {served: new(12)},
		"/run/Card":    {socket: "/run/Card"},
		"card0.sock":   {socket: "card0.sock"},
	} {
		if got, err := parse(name, Options{}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", name, got, err)
		}
		if err := Check(name, Options{Interrupts: true}); (err == nil) != (want.onlyCard || want.address != "") {
			t.Errorf("%q with interrupts: got %v", name, err)
		}
	}
	for _, name := range []string{"", "eth0", "serve:", "serve:-1", "01:00"} {
		if Check(name, Options{}) == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}

func TestPCIAloneNeedsExactlyOneCard(t *testing.T) {
	cards := []vfio.Device{{Address: "0000:01:00.0"}, {Address: "0000:02:00.0"}}
	for n, want := range []string{"no card", "", "0000:01:00.0, 0000:02:00.0"} {
		address, err := only(cards[:n])
		if n == 1 && (err != nil || address != cards[0].Address) || n != 1 && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%d cards: got %q, %v", n, address, err)
		}
	}
}
