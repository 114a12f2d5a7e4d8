package wire

import (
	"fmt"
	"slices"
)

// Trim returns the frame that a switch makes of f when it cuts the IP payload
// to at most keep bytes and marks it with dscp. The UDP length stays as it was.
func (f *Frame) Trim(keep int, dscp uint8) ([]byte, error) {
	whole, err := f.Marshal()
	if err != nil {
		return nil, err
	}
	_, at, err := f.marshal()
	if err != nil {
		return nil, err
	}
	if least := at.inner - at.udp; keep < least {
		return nil, fmt.Errorf("cannot trim to %d bytes: the headers before the PDS take %d", keep, least)
	}
	end := len(whole) - len(f.Padding)
	b := slices.Clip(whole[:at.udp+min(keep, end-at.udp)])
	cut := Frame{Trimmed: true}
	if f.IPv4 != nil {
		cut.IPv4 = new(*f.IPv4)
		cut.IPv4.DSCP = dscp
	} else {
		cut.IPv6 = new(*f.IPv6)
		cut.IPv6.DSCP = dscp
	}
	if err := cut.setLengths(b, at); err != nil {
		return nil, err
	}
	return b, nil
}
