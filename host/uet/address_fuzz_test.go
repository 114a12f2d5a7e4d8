package uet_test

import (
	"testing"

	"github.com/uetnic/uetnic/host/uet"
)

// FuzzAddress checks that an accepted address is whole and is read again as printed, and that a refusal changes nothing.
func FuzzAddress(f *testing.F) {
	for _, seed := range []string{
		"10.0.0.1/02:00:00:00:00:01/0", " fd00::1/02-00-00-00-00-01/4095\n", "fe80::1%eth0/0200.0000.0001/7",
		"10.0.0.1/02:00:00:00:00:01/4096", "10.0.0.1/02:00:00:00:00:00:00:01/0", "//",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var a, again uet.Address
		if a.UnmarshalText(text) != nil {
			if a != (uet.Address{}) {
				t.Errorf("%q was refused, but left %v", text, a)
			}
			return
		}
		if err := again.UnmarshalText([]byte(a.String())); err != nil || again != a || !a.IP.IsValid() || a.PID >= 1<<12 {
			t.Errorf("%q was read as %v, and again as %v, %v", text, a, again, err)
		}
	})
}
