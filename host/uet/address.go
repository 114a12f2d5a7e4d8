package uet

import (
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
)

// An Address names an endpoint. It holds no secret, and its text form is
// IP/MAC/PID, as in 10.0.0.1/02:00:00:00:00:01/0 or fd00::1/02:00:00:00:00:01/0.
type Address struct {
	IP  netip.Addr // of the card
	MAC [6]byte    // of the card, or else of the router that leads to it
	PID uint16     // the endpoint's number on the card
}

// String returns the text form.
func (a Address) String() string {
	return fmt.Sprintf("%v/%v/%d", a.IP, net.HardwareAddr(a.MAC[:]), a.PID)
}

// MarshalText implements encoding.TextMarshaler.
func (a Address) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (a *Address) UnmarshalText(text []byte) error {
	if parts := strings.Split(strings.TrimSpace(string(text)), "/"); len(parts) == 3 {
		ip, ipErr := netip.ParseAddr(parts[0])
		mac, _ := net.ParseMAC(parts[1])
		pid, pidErr := strconv.ParseUint(parts[2], 10, 12)
		if ipErr == nil && len(mac) == len(a.MAC) && pidErr == nil {
			*a = Address{IP: ip, MAC: [6]byte(mac), PID: uint16(pid)}
			return nil
		}
	}
	return fmt.Errorf("%.80q is not an endpoint's address, such as 10.0.0.1/02:00:00:00:00:01/0", text)
}
