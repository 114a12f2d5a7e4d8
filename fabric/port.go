package fabric

import (
	"fmt"
	"net"
)

// A Port is the cable between a station and a switch.
type Port struct {
	Up   *Channel // from the station
	Down *Channel // to the station; [Network.Tap] does not see these frames again

	// Manages makes the station stand for the processor of a [Switch]. Frames for the addresses that no
	// switch forwards, such as LLDP's, then pass between it and each other port.
	Manages bool

	learns bool // see [Switch.Attach]
}

func (n *Network) newPort(station, ingress Receiver, cfg LinkConfig) (*Port, error) {
	link, err := n.Connect(station, ingress, cfg)
	if err != nil {
		return nil, err
	}
	link.BtoA.relays = true
	return &Port{Up: link.AtoB, Down: link.BtoA}, nil
}

func checkAddress(mac [6]byte, taken bool) error {
	if isGroup(mac) || taken {
		return fmt.Errorf("a port needs a unicast address that no other has, not %v", net.HardwareAddr(mac[:]))
	}
	return nil
}

func isGroup(mac [6]byte) bool { return mac[0]&1 != 0 }

// isReserved reports whether mac is one of the 16 group addresses that IEEE 802.1Q keeps from crossing a switch.
func isReserved(mac [6]byte) bool {
	return [5]byte(mac[:]) == [5]byte{0x01, 0x80, 0xc2} && mac[5] < 16
}

// destination returns the address that the frame is for, if it is long enough to have one.
func (f *Frame) destination() (mac [6]byte, whole bool) {
	whole = copy(mac[:], f.Bytes) == len(mac)
	return mac, whole
}
